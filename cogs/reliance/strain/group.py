"""The /strain command."""

from bot.commands.action import Group

strain = Group("strain", "The Strain Score, strain damage and severances")
