"""Puts schedules back when the host's clock has jumped ahead and then been set right."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from bot.actions.act import Act
from bot.actions.pipeline import unprompted
from bot.client import Bondkeeper
from data import schedules
from rules.table.schedule import Schedule, rewound
from rules.table.sessions import Reminder

EVERY = timedelta(hours=6)


async def rewind_schedules(bot: Bondkeeper, now: datetime) -> datetime:
    """Returns when to look again."""
    for campaign in await schedules.with_a_leap(bot.database):
        async with bot.campaigns.hold(campaign) as held:
            await unprompted(bot, held, "Schedule timer", _rewind)
    return now + EVERY


def _rewind(act: Act) -> None:
    moved = act.ledger.find(Schedule)
    if not (moved and moved.leap and (schedule := rewound(moved, act.now))):
        return
    act.put(schedule)
    act.drop(*(reminder for reminder in act.ledger.all(Reminder) if reminder.at > moved.leap.noticed))
    if act.session.since > act.now:  # Or every start until then would be taken for this session's.
        act.put(replace(act.session, since=act.now, until=None))
    act.record("The host's clock had been wrong, so the schedule was put back.")
