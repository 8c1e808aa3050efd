"""The /session command, to which each of the other modules adds its subcommands."""

from bot.commands.action import Group

session = Group("session", "Start, end and schedule sessions")
