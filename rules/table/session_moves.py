"""Starting, ending, cancelling and reopening a session, and marking who missed it.

`wrapped_up` says whether the table has done something that belongs to the end of the current session.
`channel` is where the reminder to close the session will be posted.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from rules.core.fields import Person
from rules.core.ledger import Ledger
from rules.core.refusal import Refusal
from rules.table.campaign import Campaign, Pace, Player
from rules.table.draft import Draft
from rules.table.schedule import ScheduledStart, waiting_start
from rules.table.sessions import (
    SNOOZE,
    USUAL_LENGTH,
    Absence,
    Reminder,
    Session,
    first_session,
    is_absent,
    looks_out_of_date,
)
from rules.table.times import read_length


class Ended(NamedTuple):
    number: int
    waiting: ScheduledStart | None  # The scheduled session that this one was holding up.
    overran: bool  # The table may have played another since, and no schedule will open it.


class Cancelled(NamedTuple):
    number: int
    waiting: ScheduledStart | None


class NextIsRunning(Refusal):
    """A session cannot be reopened while the one after it runs."""

    def __init__(self, last: int) -> None:
        super().__init__(f"Session {last + 1} is running. Reopening {last} drops it, uncounted.")


class WhichSession(Refusal):
    """The session count may have been forgotten, so "this session" could be either of two."""

    def __init__(self, number: int) -> None:
        super().__init__(f"Session {number} was a while ago, and {number + 1} has not begun. Which do you mean?")
        self.numbers = (number, number + 1)


def length_of(ledger: Ledger, typed: str | None) -> timedelta | None:
    """The length that was typed, or else the usual one for the campaign's pace."""
    if typed:
        return read_length(typed)
    return USUAL_LENGTH if ledger.get(Campaign).pace is Pace.LIVE else None


def can_begin(ledger: Ledger, *, wrapped_up: bool) -> bool:
    """Whether a session can start without another being ended."""
    session = ledger.get(Session)
    return not session.running or not (session.started or wrapped_up)


def start(draft: Draft, length: timedelta | None, channel: str, *, wrapped_up: bool) -> Session:
    """Start the next session now."""
    if not can_begin(draft, wrapped_up=wrapped_up):
        raise Refusal(f"Session {draft.get(Session).number} is still running.")
    return _begin(draft, draft.now, length, channel, scheduled=False)


def start_scheduled(draft: Draft, planned: ScheduledStart, channel: str) -> Session:
    """Start the next session as of the time that the schedule gave it."""
    return _begin(draft, planned.at, planned.length, channel, scheduled=True)


def start_after(draft: Draft, ended: Ended, typed_length: str | None, channel: str) -> Session:
    """Go straight on to the next session. It is the scheduled one that was waiting, unless its length differs."""
    length = length_of(draft, typed_length)
    if ended.waiting and (not typed_length or length == ended.waiting.length):
        return start_scheduled(draft, ended.waiting, channel)
    return _begin(draft, draft.now, length, channel, scheduled=False)


def _begin(draft: Draft, at: datetime, length: timedelta | None, channel: str, *, scheduled: bool) -> Session:
    until = at + length if length else None
    _clear_reminder(draft)
    if until:
        draft.put(Reminder(until, channel))
    return draft.put(Session(draft.get(Session).next_to_end, at, until=until, scheduled=scheduled))


def end(draft: Draft) -> Ended:
    """End the running session."""
    session = draft.get(Session)
    if not session.running:
        raise Refusal(f"Session {session.number} has already ended, and no other was started.")
    return count_as_played(draft)


def count_as_played(draft: Draft) -> Ended:
    """End the running session, or else one that was played without being started."""
    waiting = waiting_start(draft, draft.now)
    ended = Ended(draft.get(Session).next_to_end, waiting, _has_overrun(draft) and not waiting)
    draft.put(Session(ended.number, draft.now, running=False))
    _clear_reminder(draft)
    return ended


def cancel(draft: Draft, *, wrapped_up: bool) -> Cancelled:
    """Drop the running session, because the table did not play."""
    if can_begin(draft, wrapped_up=wrapped_up):
        raise Refusal("No session is running, so there is none to drop. To take back an end, use `/session reopen`.")
    waiting = waiting_start(draft, draft.now)
    return Cancelled(drop_running(draft), waiting)


def drop_running(draft: Draft) -> int:
    """Go back to before the running session, and return the number that it had."""
    session = draft.get(Session)
    last = session.last_ended
    draft.put(Session(last, draft.now, running=False) if last else first_session(draft.now))
    _clear_reminder(draft)
    draft.drop(*(absence for absence in draft.all(Absence) if absence.session == session.number))
    return session.number


def reopen(draft: Draft) -> Session:
    """Take back the last session's end."""
    session = draft.get(Session)
    if not session.last_ended:
        raise Refusal("No session has ended yet.")
    if session.running:
        raise NextIsRunning(session.last_ended)
    return draft.put(Session(session.last_ended, draft.now))


def snooze(draft: Draft, channel: str) -> Reminder:
    return draft.put(Reminder(draft.now + SNOOZE, channel))


def toggle_absence(draft: Draft, player: Person) -> bool:
    """Mark a player absent from this session, or present again. Returns whether they are now absent."""
    if not draft.find(Player, player.id):
        raise Refusal(f"{player.name} has no character in this campaign.")
    session = draft.get(Session)
    if _has_overrun(draft) or (not session.running and looks_out_of_date(session, draft.now)):
        raise WhichSession(session.number)
    away = not is_absent(draft, session.number, player.id)
    set_absence(draft, player, session.number, away=away)
    return away


def set_absence(draft: Draft, player: Person, number: int, *, away: bool) -> None:
    """Mark a player absent from, or present for, this session or the next."""
    current = draft.get(Session).number
    if number not in (current, current + 1) or not draft.find(Player, player.id):
        raise Refusal("That button is from earlier. Use `/session absent` again.")
    if is_absent(draft, number, player.id) == away:
        raise Refusal(f"{player.name} is already marked {'absent from' if away else 'present for'} session {number}.")
    if away:
        draft.put(Absence(number, player.id))
    else:
        draft.drop(Absence(number, player.id))


def check_still(ledger: Ledger, number: int, since: int | None, *, running: bool) -> None:
    """Refuse unless the session is the one that a button was made for."""
    session = ledger.get(Session)
    if (session.number, session.running) != (number, running) or since not in (None, session.timestamp):
        state = "is running" if session.running else "has ended"
        raise Refusal(f"That button is from earlier. Session {session.number} {state} now.")


def check_out_of_date(draft: Draft) -> None:
    if not looks_out_of_date(draft.get(Session), draft.now):
        raise Refusal("The session count is up to date now. Try again.")


def _has_overrun(draft: Draft) -> bool:
    """Whether a live session was left running so long that the table may be at the next."""
    session = draft.get(Session)
    return session.running and draft.get(Campaign).pace is Pace.LIVE and looks_out_of_date(session, draft.now)


def _clear_reminder(draft: Draft) -> None:
    draft.drop(*draft.all(Reminder))
