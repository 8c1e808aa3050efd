"""The table's cog."""

import discord
from discord.ext import commands

from bot.cog import Cog
from cogs.table import schedule  # noqa: F401  (It adds to /session.)
from cogs.table.campaign import campaign
from cogs.table.characters import character
from cogs.table.guards import GUARDS
from cogs.table.sessions import session
from cogs.table.welcome import greet


class Table(Cog):
    slash = (campaign, character, session)
    guards = GUARDS

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await greet(guild, self.bot.command_ids)
