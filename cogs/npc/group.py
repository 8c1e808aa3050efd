"""The /npc command, to which each subcommand adds itself."""

from bot.commands.action import Group

npc_group = Group("npc", "The NPCs, factions and organisations in your campaign")
