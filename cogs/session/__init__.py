"""/session"""

import asyncio
from functools import partial

from bot.cog import Cog
from bot.commands.context import Context
from bot.delivery.alarm import Alarm
from cogs.session import lifecycle, prep, schedule
from cogs.session.guards import GUARDS
from cogs.session.wrong_clock import rewind_schedules


class SessionCog(Cog, name="Session"):
    modules = (
        lifecycle,
        schedule,
        prep,
    )
    guards = GUARDS

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.chores.append(Alarm(partial(rewind_schedules, self.bot)))
        self._finishing: set[asyncio.Task[None]] = set()

    async def cog_unload(self) -> None:
        await super().cog_unload()
        await asyncio.gather(*self._finishing)

    def session_began(self, ctx: Context) -> None:
        if finishing := prep.send(ctx):
            self._finishing.add(finishing)
            finishing.add_done_callback(self._finishing.discard)
