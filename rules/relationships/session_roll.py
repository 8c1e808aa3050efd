"""The roll that each character makes once a session: a d6 for each point of each relationship."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from rules.core.dice import Throw, thrown, typed_in
from rules.core.ledger import Ledger
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC, rolls
from rules.relationships.rolls import SIDES, Roll
from rules.relationships.scores import Relationship, UnplacedPoints, points_left, relationships_of
from rules.table.campaign import Campaign, Secrecy
from rules.table.cast import Character
from rules.table.creation import creation_finished, in_creation
from rules.table.draft import Draft
from rules.table.roster import join_by_playing
from rules.table.sessions import Joined, Session, has_moved_on, is_at, is_open


class NewRoll(NamedTuple):
    roll: Roll
    throws: Sequence[Throw]  # One for each of its results.


class NoRelationships(Refusal):
    def __init__(self, pc: Character) -> None:
        super().__init__(f"{pc.name} has no relationships to roll yet.")


def open_for_rolls(draft: Draft, number: int | None) -> Session:
    """The session that a roll is for: the one named, which must be running or just ended, or else the roller's own."""
    if number is None:
        return draft.settle_session()
    if not is_open(draft, number):
        raise Refusal(f"Session {number} is not open for rolls. This is session {draft.session.number}.")
    session = draft.get(Session, number)
    return draft.turn_to(session) if session.sign_up else session


def next_to_roll(ledger: Ledger, pcs: Sequence[Character], session: int) -> Character:
    """The first of some PCs who can still roll, or else the first of all."""
    able = (pc for pc in pcs if ledger.of(Relationship, pc.id) and not ledger.find(Roll, session, pc.id))
    return next(able, pcs[0])


def roll_for(draft: Draft, pc: Character, session: int, typed: str | None = None, *, by_gm: bool) -> NewRoll:
    """Roll for a PC who has not yet rolled for a session."""
    if not draft.of(Relationship, pc.id):
        raise NoRelationships(pc)
    played = draft.get(Session, session)
    if not by_gm:
        _check_took_part(draft, pc, played)
    if by_gm and pc.player and played.sign_up:
        draft.put(Joined(session, pc.player))
    join_by_playing(draft, pc.player, played)
    if played.sign_up and not is_at(draft, session, pc.player):
        raise Refusal(f"{pc.name} is not at session {session}. Roll in its channel, or press Join on its opening post.")
    return _roll(draft, pc, session, typed, rolls.open_withholders(draft, session))


def _check_took_part(ledger: Ledger, pc: Character, session: Session) -> None:
    if not rolls.had_joined(ledger, pc, session.number):
        raise Refusal(f"{pc.name} joined after session {session.number} ended. Their first roll is for the next one.")
    if (
        pc.player
        and has_moved_on(ledger, session.number, pc.player)
        and not rolls.was_in_play(ledger, pc, session.number)
    ):
        raise Refusal(f"{pc.name} had no relationships in session {session.number}, so only a GM can roll for it.")


def roll_for_everyone(draft: Draft, session: int) -> list[NewRoll]:
    """Roll for each PC who is present and has not rolled."""
    waiting = rolls.still_to_roll(draft, session)
    if not waiting:
        raise Refusal(f"Nobody present has a roll left for session {session}.")
    withholders = rolls.open_withholders(draft, session)
    return [_roll(draft, pc, session, None, withholders) for pc in waiting]


def _roll(draft: Draft, pc: Character, session: int, typed: str | None, withholders: set[str | None]) -> NewRoll:
    campaign, relationships = draft.get(Campaign), relationships_of(draft, pc.id)
    count = sum([each.score for each in relationships])
    whole = typed_in(typed, count, SIDES) if typed else thrown(draft.chance, count, SIDES)
    results = rolls.results_of(draft, relationships, whole.faces)
    throws = [Throw(SIDES, result.faces, whole.typed) for result in results]
    for throw in throws:
        draft.note_throw(throw)
    hidden = campaign.dice is Secrecy.HIDDEN and bool(pc.player)
    deadline = draft.now + timedelta(minutes=campaign.withhold_minutes)
    roll = Roll(session, pc.id, pc.player, results, draft.now, hidden=hidden)
    roll = draft.put(rolls.awaiting_choice(roll, withholders, deadline))
    if in_creation(draft, pc.id, MECHANIC):
        creation = draft.put(creation_finished(draft, pc.id, MECHANIC))
        if left := points_left(relationships):  # They stay for as long as creation would have lasted.
            draft.put(UnplacedPoints(pc.id, left, creation.ends_with))
    return NewRoll(roll, throws)
