"""The /reliance command."""

from bot.commands.action import Group

reliance = Group("reliance", "Place Reliance Points on your motivations, and spend them")
