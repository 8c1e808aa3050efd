"""Puts schedules back when the host's clock has jumped ahead and then been set right."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.client import Bondkeeper
from bot.commands.context import Context
from bot.messages.cards import Call
from data import schedules
from rules.table.schedule import Schedule, rewound
from rules.table.sessions import Reminder

EVERY = timedelta(hours=6)


async def rewind_schedules(bot: Bondkeeper, now: datetime) -> datetime:
    """Returns when to look again."""
    for campaign in await schedules.with_a_leap(bot.database):
        async with bot.campaigns.hold(campaign) as held:
            await bot.runner.commit(held, Context(bot.runner, held, Call(f"{Schedule.__name__} timer")), _rewind)
    return now + EVERY


def _rewind(ctx: Context) -> None:
    moved = ctx.draft.find(Schedule)
    if not (moved and moved.leap and (schedule := rewound(moved, ctx.now))):
        return
    ctx.draft.put(schedule)
    ctx.draft.drop(*(reminder for reminder in ctx.draft.all(Reminder) if reminder.at > moved.leap.noticed))
    if ctx.session.since > ctx.now:  # Or every start until then would be taken for this session's.
        ctx.draft.put(replace(ctx.session, since=ctx.now, until=None))
    ctx.record("The host's clock had been wrong, so the schedule was put back.")
