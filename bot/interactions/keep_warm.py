"""Keeps a connection to Discord open while a table is playing, so that no answer waits for a new one."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta

import discord

from bot.commands.context import Context
from bot.delivery.alarm import Alarm
from bot.interactions.pool import Pool
from bot.messages.wire import NetworkError
from data.database import Database
from data.playing import is_any_table_playing
from rules.table.campaign import Campaign
from rules.table.sessions import Session

REFRESH_SECONDS = 90.0  # Well inside the time that the pool keeps a connection.
_PATIENCE_SECONDS = 5


class KeepWarm:
    def __init__(self, client: discord.Client, pool: Pool, database: Database) -> None:
        self._client, self._pool, self._database = client, pool, database
        self.alarm = Alarm(self._refresh)

    def after_commit(self, ctx: Context) -> None:
        if any(kind in (Session, Campaign) for kind, _ in ctx.draft.changes):
            self.alarm.set(ctx.now + timedelta(seconds=REFRESH_SECONDS))

    async def _refresh(self, now: datetime) -> datetime | None:
        if not await is_any_table_playing(self._database, now):
            return None
        if (left := REFRESH_SECONDS - self._pool.quiet_seconds) > 0:
            return now + timedelta(seconds=left)
        if not await self._ask_something():
            self._pool.close_idle()
            await self._ask_something()
        return now + timedelta(seconds=REFRESH_SECONDS)

    async def _ask_something(self) -> bool:
        """Any small request will do. Returns whether it was answered."""
        assert self._client.user
        with suppress(*NetworkError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._client.fetch_user(self._client.user.id)
            return True
        return False
