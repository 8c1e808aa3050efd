"""The GM's call for a roll, at a table that rolls neither as a session starts nor as it ends."""

from operator import attrgetter
from typing import Annotated

from msgspec import Meta

from rules.core.fields import SessionNumber
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC
from rules.relationships.house_rules import RollAt, dice_rules
from rules.table.draft import Draft
from rules.table.sessions import Session, is_at


class RollCall(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("session",)
    session: SessionNumber
    entry: Annotated[int, Meta(ge=1)]  # In the journal. It puts the calls of overlapping sessions in order.


class NotCalled(Refusal):
    def __init__(self, session: int) -> None:
        super().__init__(f"This table rolls when the GM calls for it, and there has been no call in session {session}.")
        self.session = session


def awaits_call(ledger: Ledger, session: int) -> bool:
    """Whether nobody can roll for a session until a GM calls for it."""
    return dice_rules(ledger).roll_at is RollAt.CALL and not ledger.find(RollCall, session)


def call_roll(draft: Draft, session: Session) -> RollCall:
    """Call a session's roll. It ends the dice that those who are there hold from an earlier call."""
    if (roll_at := dice_rules(draft).roll_at) is not RollAt.CALL:
        raise Refusal(
            f"This table rolls at each session's {roll_at}. `/campaign settings` can change that, with roll_at."
        )
    if not session.running:
        raise Refusal(f"Session {session.number} has ended. Call the roll once the next has begun.")
    if draft.find(RollCall, session.number):
        raise Refusal(f"The roll is called at most once a session, and session {session.number} has had its call.")
    return draft.put(RollCall(session.number, draft.number))


def next_call(ledger: Ledger, after: RollCall, player: str | None) -> RollCall | None:
    """The first call after this one that a player was there for."""
    later = (call for call in ledger.all(RollCall) if call.entry > after.entry and call.session != after.session)
    heard = (call for call in later if ledger.find(Session, call.session) and is_at(ledger, call.session, player))
    return min(heard, key=attrgetter("entry"), default=None)
