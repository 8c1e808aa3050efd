"""Keeping, moving and deleting what a table has stored."""

import discord
from discord.ext import commands

from bot.client import Bondkeeper
from bot.cog import Cog
from bot.messages.failures import report
from cogs.keeping import archiving, dms, exporting, importing  # noqa: F401  (They declare actions.)
from cogs.keeping.forgetting import forget_me
from cogs.keeping.retention import Retention
from data.database import StorageError
from data.scrubbing import scrub_at_start


class Keeping(Cog):
    slash = (forget_me,)

    def __init__(self, bot: Bondkeeper) -> None:
        super().__init__(bot)
        self._retention = Retention(bot)

    async def cog_load(self) -> None:
        await super().cog_load()
        try:
            await scrub_at_start(self.bot.database)
        except StorageError as error:  # A full disk must not keep the bot from starting.
            report(error, "rewriting the database")

    async def cog_unload(self) -> None:
        await self._retention.alarm.stop()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        self._retention.begin_roll_call(shard)

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._retention.present(guild.id)

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        await self._retention.end_roll_call(shard)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._retention.removed([guild.id])

    @commands.Cog.listener()
    async def on_erasure_unfinished(self) -> None:
        self._retention.alarm.set(discord.utils.utcnow())
