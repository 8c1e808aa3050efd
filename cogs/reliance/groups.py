"""The slash commands whose subcommands are spread over several files."""

from bot.commands.action import Group

reliance = Group("reliance", "Place Reliance Points on your motivations, and spend them")
strain = Group("strain", "The Strain Score, strain damage and severances")
