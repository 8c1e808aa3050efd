"""The /bond group."""

from bot.commands.action import Group

bond = Group("bond", "The five bonds that matter most to a character")
