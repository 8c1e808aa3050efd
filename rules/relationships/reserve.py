"""A withheld die's life: it wakes when its session ends, and is gone when the next one does."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.core.ledger import Ledger
from rules.core.refusal import Refusal
from rules.relationships.rolls import Die, Roll
from rules.table.draft import Draft
from rules.table.sessions import Session, is_absent

SESSIONS_KEPT = 3  # Older rolls live on in the journal alone.


class Reserved(NamedTuple):
    die: Die
    last_session: int  # It is gone when this one ends.


def last_session(ledger: Ledger, roll: Roll) -> int:
    session = roll.session + 1
    while is_absent(ledger, session, roll.player):
        session += 1
    return session


def unspent(ledger: Ledger) -> list[Reserved]:
    """The withheld dice that were never spent, oldest first, expired ones included."""
    kept = ((roll, roll.kept) for roll in ledger.all(Roll) if roll.kept is not None and not roll.spent)
    return [Reserved(roll.boons[place], last_session(ledger, roll)) for roll, place in kept]


def reserve(ledger: Ledger) -> list[Reserved]:
    ended = ledger.get(Session).last_ended
    return [each for each in unspent(ledger) if each.last_session > ended]


def reserve_of(ledger: Ledger, player: str | None) -> list[Reserved]:
    return [each for each in reserve(ledger) if each.die.roll.player == player]


def oldest(ledger: Ledger, player: str) -> Reserved:
    if held := reserve_of(ledger, player):
        return held[0]
    if expired := [each for each in unspent(ledger) if each.die.roll.player == player]:
        raise Refusal(f"Your withheld {expired[-1].die.face} expired when session {expired[-1].last_session} ended.")
    raise Refusal("You hold no die. You can withhold a 5 or 6 when you `/roll-relationships`.")


def is_spendable(held: Reserved, session: Session) -> bool:
    return held.die.roll.session <= session.last_ended


def spend(draft: Draft, held: Reserved) -> Roll:
    roll = held.die.roll
    if not is_spendable(held, draft.get(Session)):
        raise Refusal(f"Your {held.die.face} is for next session. You can spend it once session {roll.session} ends.")
    return draft.put(replace(roll, spent=True))


def spent_die(ledger: Ledger, session: int, pc: int) -> Die:
    """The die that was withheld from a roll and has been spent."""
    roll = ledger.find(Roll, session, pc)
    if not roll or not roll.spent or roll.kept is None:
        raise Refusal("That die is too long ago, or its spending was undone.")
    return roll.boons[roll.kept]


def is_history(ledger: Ledger, roll: Roll) -> bool:
    """Whether a roll can no longer matter. This never depends on a die being kept, which may be a secret."""
    ended = ledger.get(Session).last_ended
    return roll.session <= ended - SESSIONS_KEPT and last_session(ledger, roll) < ended and not roll.pending
