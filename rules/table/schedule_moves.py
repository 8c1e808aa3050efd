"""Changing the schedule, and what happens when a scheduled start or a reminder comes due."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.ledger import Ledger
from rules.core.refusal import Refusal
from rules.table.draft import Draft
from rules.table.schedule import Schedule, ScheduledStart, following, latest, rewound
from rules.table.session_moves import can_begin, drop_running, start_scheduled
from rules.table.sessions import OUT_OF_DATE, Reminder, Session


class Skipped(NamedTuple):
    before: Schedule
    after: Schedule


class GameTime(NamedTuple):
    """What a scheduled start did. If nothing began or was held up, the GM had already started that session."""

    dropped: int | None = None  # The last scheduled session, if nobody came to it.
    begun: Session | None = None
    held_up: ScheduledStart | None = None  # It waits for the running session to end.


def skip(draft: Draft) -> Skipped:
    schedule = _schedule_of(draft)
    return Skipped(schedule, draft.put(following(schedule)))


def unschedule(draft: Draft) -> None:
    draft.drop(_schedule_of(draft))


def is_game_time(draft: Draft) -> bool:
    schedule = draft.find(Schedule)
    return bool(schedule and schedule.due <= draft.now)


def open_session(draft: Draft, last_acted: datetime | None, channel: str, *, wrapped_up: bool) -> GameTime:
    """Move the schedule on, and start the session that is due. `last_acted` is when a person last did anything."""
    schedule, session = latest(draft.get(Schedule), draft.now), draft.get(Session)
    planned = ScheduledStart(schedule.due, schedule.length)
    moved_on = draft.put(following(schedule))
    dropped = drop_running(draft) if _was_not_played(session, planned, last_acted) else None
    if can_begin(draft, wrapped_up=wrapped_up):
        return GameTime(dropped, begun=start_scheduled(draft, planned, channel))
    if planned.at - session.since < OUT_OF_DATE:  # The GM has started this very session by hand.
        return GameTime(dropped)
    draft.put(replace(moved_on, held_up=planned.at))
    if planned.length and not draft.find(Reminder):
        draft.put(Reminder(planned.at + planned.length, channel))
    return GameTime(dropped, held_up=planned)


def take_due_reminder(draft: Draft) -> Reminder | None:
    """Remove the reminder and return it, if its time has come."""
    reminder = draft.find(Reminder)
    if not reminder or reminder.at > draft.now:
        return None
    draft.drop(reminder)
    return reminder


def rewind(draft: Draft) -> bool:
    """Put the schedule back if the host's clock jumped ahead and has been set right. Returns whether it did."""
    moved = draft.find(Schedule)
    if not (moved and moved.leap and (schedule := rewound(moved, draft.now))):
        return False
    draft.put(schedule)
    draft.drop(*(reminder for reminder in draft.all(Reminder) if reminder.at > moved.leap.noticed))
    session = draft.get(Session)
    if session.since > draft.now:  # Or every start until then would be taken for this session's.
        draft.put(replace(session, since=draft.now, until=None))
    return True


def _was_not_played(session: Session, following_start: ScheduledStart, last_acted: datetime | None) -> bool:
    # A session as long as the gap between two has had no time for its closing rolls.
    just_over = session.until and following_start.at - session.until < OUT_OF_DATE
    anyone_came = last_acted and last_acted >= session.since
    return session.running and session.scheduled and not just_over and not anyone_came


def _schedule_of(ledger: Ledger) -> Schedule:
    if found := ledger.find(Schedule):
        return found
    raise Refusal("This campaign has no schedule. Set one with `/session schedule`.")
