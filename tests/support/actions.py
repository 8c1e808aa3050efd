"""Every action that the bot has, by name."""

from bot.delivery.nudge import nudge_action
from bot.interactions.recent_forms import RecentForms
from cogs import COGS

_OF_NO_COG = (RecentForms().reopen, nudge_action({}))
ACTIONS = {action.name: action for action in (*(each for cog in COGS for each in cog.actions()), *_OF_NO_COG)}
