"""Every action that the bot has, by name."""

from bot.interactions.recent_forms import RecentForms
from cogs import COGS

ACTIONS = {action.name: action for cog in COGS for action in cog.actions()} | {"form.reopen": RecentForms().reopen}
