"""The table's cog."""

from functools import partial

import discord
from discord.ext import commands

from bot.cog import Cog
from bot.delivery.alarm import Alarm
from cogs.table import schedule  # noqa: F401  (It adds to /session.)
from cogs.table.campaign import campaign
from cogs.table.characters import character
from cogs.table.guards import GUARDS
from cogs.table.rewinding import rewind_schedules
from cogs.table.sessions import session
from cogs.table.welcome import greet


class Table(Cog):
    slash = (campaign, character, session)
    guards = GUARDS

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.chores.append(Alarm(partial(rewind_schedules, self.bot)))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await greet(guild, self.bot.command_ids)
