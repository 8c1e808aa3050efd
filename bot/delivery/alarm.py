"""Runs a job when it is next due, and costs nothing until then."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

import discord

from bot.messages.failures import report

RETRY = timedelta(minutes=1)
_MARGIN = 0.002  # A sleep can end a little early.


class Alarm:
    def __init__(self, job: Callable[[datetime], Awaitable[datetime | None]]) -> None:
        """`job` is given the time, and returns when it is next due."""
        self._job = job
        self._due: datetime | None = None
        self._task: asyncio.Task[None] | None = None
        self._asleep = self._stopped = False

    def set(self, due: datetime) -> None:
        """Run the job no later than this."""
        if self._stopped:
            return
        earlier, self._due = self._due, min(due, self._due or due)
        # A sleep stands still while the host is suspended, so it can overrun its time.
        if self._task and self._asleep and (self._due != earlier or self._due <= discord.utils.utcnow()):
            self._task.cancel()
            self._task, self._asleep = None, False
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())

    async def stop(self) -> None:
        """Let a job that has begun finish."""
        self._stopped, self._due = True, None
        if self._task:
            if self._asleep:
                self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> None:
        while self._due:
            if (wait := (self._due - discord.utils.utcnow()).total_seconds()) > 0:
                self._asleep = True
                await asyncio.sleep(wait + _MARGIN)
            self._due, self._asleep = None, False
            now = discord.utils.utcnow()
            try:
                following = await self._job(now)
            except Exception as error:
                report(error, self._job.__qualname__)
                following = now + RETRY
            if following:
                self.set(following)
