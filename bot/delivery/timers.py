"""Fires the records whose due time has come."""

from __future__ import annotations

import asyncio
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from bot.commands.action import TIMERS
from bot.commands.context import Context
from bot.delivery.alarm import RETRY, Alarm
from bot.messages.failures import report
from bot.messages.pages import chunks
from bot.runner.pipeline import unprompted
from data import timers
from rules.core.records import Record

if TYPE_CHECKING:
    from bot.client import Bondkeeper

AT_ONCE = 20  # Enough to share commits, and few enough to leave commands their turn.


class Timers:
    def __init__(self, bot: Bondkeeper) -> None:
        self._bot = bot
        self.alarm = Alarm(self._fire_all)

    async def _fire_all(self, now: datetime) -> datetime | None:
        shards = self._bot.shards.values()
        if shards and all(shard.is_closed() for shard in shards):
            return now + RETRY  # To be cut off is to be down: what is missed comes as one message, not a pile.
        succeeded: list[bool] = []
        for campaigns in chunks(await timers.due_campaigns(self._bot.database, now), AT_ONCE):
            succeeded += await asyncio.gather(*(self._fire(campaign, now) for campaign in campaigns))
        if not all(succeeded):
            self.alarm.set(now + RETRY)
        return await timers.next_due(self._bot.database, now)

    async def _fire(self, campaign: int, now: datetime) -> bool:
        try:
            ledger = (await self._bot.campaigns.peek(campaign)).ledger
            due = [record for kind in TIMERS for record in ledger.all(kind) if record.due and record.due <= now]
        except Exception as error:
            report(error, "loading a campaign for its timers")
            return False
        return all([await self._fire_one(campaign, record) for record in due])

    async def _fire_one(self, campaign: int, record: Record) -> bool:
        kind = type(record)
        try:
            async with self._bot.campaigns.hold(campaign) as held:
                if held.ledger.find(kind, *record.key) == record:  # Or something has dealt with it meanwhile.
                    await unprompted(self._bot, held, f"{kind.__name__} timer", partial(_ring, record))
        except Exception as error:
            report(error, f"a {kind.__name__} timer")
            return False
        return True


def _ring(record: Record, ctx: Context) -> object:
    return TIMERS[type(record)](ctx, record)
