"""/session"""

from functools import partial

from bot.cog import Cog
from bot.delivery.alarm import Alarm
from cogs.session import absent, cancel, catch_up, end, prep, reopen, report, schedule, start, timers
from cogs.session.guards import GUARDS
from cogs.session.wrong_clock import rewind_schedules


class SessionCog(Cog, name="Session"):
    modules = (start, end, cancel, reopen, absent, schedule, prep, report, catch_up, timers)
    guards = GUARDS

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.chores.append(Alarm(partial(rewind_schedules, self.bot)))
