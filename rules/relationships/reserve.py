"""A withheld die's life: it wakes when its session ends, and is gone with the next that its player is at."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.ledger import Ledger
from rules.core.refusal import Refusal
from rules.relationships.grant import GrantedDie, granted_behind
from rules.relationships.rolls import Die, Roll
from rules.table.draft import Draft
from rules.table.roster import join_by_playing
from rules.table.sessions import ended_after, first_attended_after, has_ended, is_open

SESSIONS_KEPT = 3  # Older rolls live on in the journal alone.


class Term(NamedTuple):
    """When a die from some roll can be spent. It is the same whether or not one was kept, which may be a secret."""

    awake: bool
    last_session: int | None  # The die is gone when this one ends. None is the next that its player joins.
    expired: bool


class Reserved(NamedTuple):
    die: Die
    term: Term


def held_from(ledger: Ledger, roll: Roll) -> int:
    """The session at whose end a roll's die wakes."""
    granted = granted_behind(ledger, roll)
    return granted.after if granted else roll.session


def rolls_and_grants(ledger: Ledger) -> list[Roll]:
    """Every roll, and one that stands for each granted die, oldest first."""
    rolls = [*ledger.all(Roll), *(each.as_roll(ledger) for each in ledger.all(GrantedDie))]
    return sorted(rolls, key=lambda roll: held_from(ledger, roll)) if ledger.count(GrantedDie) else rolls


def held_as(ledger: Ledger, granted: GrantedDie) -> Reserved:
    roll = granted.as_roll(ledger)
    return Reserved(roll.boons[0], term_of(ledger, roll))


def term_of(ledger: Ledger, roll: Roll) -> Term:
    """The one rule for how long a die lasts."""
    session = held_from(ledger, roll)
    last = first_attended_after(ledger, session, roll.player)
    return Term(has_ended(ledger, session), last, expired=last is not None and has_ended(ledger, last))


def _unspent(ledger: Ledger, rolls: Iterable[Roll]) -> list[Reserved]:
    """The withheld dice that were never spent, oldest first, expired ones included."""
    kept = ((roll, roll.kept) for roll in rolls if roll.kept is not None and not roll.spent)
    return [Reserved(roll.boons[place], term_of(ledger, roll)) for roll, place in kept]


def _unspent_of(ledger: Ledger, player: str | None) -> list[Reserved]:
    return _unspent(ledger, (roll for roll in rolls_and_grants(ledger) if roll.player == player))


def reserve(ledger: Ledger) -> list[Reserved]:
    return [each for each in _unspent(ledger, rolls_and_grants(ledger)) if not each.term.expired]


def reserve_of(ledger: Ledger, player: str | None) -> list[Reserved]:
    return [each for each in _unspent_of(ledger, player) if not each.term.expired]


def oldest(ledger: Ledger, player: str) -> Reserved:
    if held := reserve_of(ledger, player):
        return held[0]
    if expired := _unspent_of(ledger, player):
        raise Refusal(
            f"Your withheld {expired[-1].die.face} expired when session {expired[-1].term.last_session} ended."
        )
    raise Refusal("You hold no die. You can withhold a 5 or 6 when you `/roll-relationships`.")


def spend(draft: Draft, held: Reserved) -> Roll:
    roll = held.die.roll
    if not held.term.awake:
        before = held_from(draft, roll)
        raise Refusal(f"Your {held.die.face} is for next session. You can spend it once session {before} ends.")
    session = draft.settle_session()
    if session.running:
        join_by_playing(draft, roll.player, session)
    return _put_spent(draft, roll, session.number)


def _put_spent(draft: Draft, roll: Roll, session: int | None) -> Roll:
    """Mark a roll's die as spent in a session, or with None, as not spent."""
    if granted := granted_behind(draft, roll):
        return draft.put(replace(granted, spent_in=session)).as_roll(draft)
    return draft.put(replace(roll, spent=session is not None, spent_in=session))


def spent_during(ledger: Ledger, session: int) -> list[Roll]:
    """The rolls whose die was spent in a session. One that does not say when was spent in its last."""
    spent = (roll for roll in rolls_and_grants(ledger) if roll.spent)
    return [roll for roll in spent if (roll.spent_in or term_of(ledger, roll).last_session) == session]


def give_back(draft: Draft, session: int) -> list[Roll]:
    """Return the dice that were spent in a session that is being dropped."""
    return [_put_spent(draft, roll, None) for roll in spent_during(draft, session)]


def spent_die(ledger: Ledger, session: int, pc: int) -> Die:
    """The die that was withheld from a roll and has been spent."""
    roll = next((each for each in rolls_and_grants(ledger) if each.key == (session, pc)), None)
    if not roll or not roll.spent or roll.kept is None:
        raise Refusal("That die is too long ago, or its spending was undone.")
    return roll.boons[roll.kept]


def is_history(ledger: Ledger, roll: Roll) -> bool:
    """Whether a roll can no longer matter. This never depends on a die being kept, which may be a secret."""
    if roll.pending or len(ended_after(ledger, held_from(ledger, roll))) < SESSIONS_KEPT:
        return False
    term = term_of(ledger, roll)
    return term.expired and not (term.last_session and is_open(ledger, term.last_session))
