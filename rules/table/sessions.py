"""The session count, the closing reminder, and absences.

Whatever lapses with a session is worked out from its number rather than stored,
so cancelling or reopening one, or marking an absence late, has nothing to put back.
"""

from datetime import datetime, timedelta

from msgspec.structs import replace

from rules.core.fields import Moment, PlaceId, SessionNumber, UserId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.table.cast import Character, party

USUAL_LENGTH = timedelta(hours=4)
SNOOZE = timedelta(minutes=30)
OUT_OF_DATE = timedelta(hours=12)


class Session(Record, frozen=True):
    """The running session, or else the last one ended."""

    number: SessionNumber
    since: Moment
    running: bool = True
    started: bool = True  # A new campaign is in session 1 before anyone says so.
    until: Moment | None = None
    scheduled: bool = False

    @property
    def last_ended(self) -> int:
        return self.number - 1 if self.running else self.number

    @property
    def next_to_end(self) -> int:
        return self.last_ended + 1

    @property
    def timestamp(self) -> int:
        """`since` in whole seconds, as a button carries it."""
        return int(self.since.timestamp())


class Reminder(Record, frozen=True):
    at: Moment
    channel: PlaceId

    @property
    def due(self) -> datetime:
        return self.at

    def woken(self, home: str, now: datetime) -> "Reminder | None":
        return replace(self, channel=home) if self.due > now else None


class Absence(Record, frozen=True):
    keyed_by = ("session", "player")
    session: SessionNumber
    player: UserId


def first_session(now: datetime) -> Session:
    return Session(1, now, started=False)


def looks_out_of_date(session: Session, now: datetime) -> bool:
    return now - (session.until or session.since) >= OUT_OF_DATE


def is_early(session: Session, now: datetime) -> bool:
    """Whether a session is running, and is in its first half or has no set length."""
    return session.running and (not session.until or now - session.since < session.until - now)


def is_absent(ledger: Ledger, session: int, player: str | None) -> bool:
    return ledger.find(Absence, session, player) is not None


def present(ledger: Ledger, session: int) -> list[Character]:
    return [pc for pc in party(ledger) if not is_absent(ledger, session, pc.player)]
