"""The session's roll, and the choice of a die to withhold.

A roll only marks which of its dice was kept, so each 5 or 6 is either withheld or released: never both, never neither.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.core.dice import Faces
from rules.core.fields import Mention, Moment, Note, PcId, SessionNumber, UserId, Value
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC
from rules.relationships.scores import MAX_RELATIONSHIPS, MAX_SCORE, Relationship, Type
from rules.table.campaign import Campaign
from rules.table.cast import Character, Npc, mention
from rules.table.creation import Creation
from rules.table.draft import Draft
from rules.table.sessions import Session, is_at, is_early, just_ended, present, was_made_before_end

SIDES = 6
MEANINGS = {6: "aid", 5: "aid with a complication"}


class Result(Value, frozen=True):
    """A relationship as it was when rolled, so that a die outlives any later change to it."""

    npc: Mention
    type: Type
    faces: Annotated[tuple[Annotated[int, Meta(ge=1, le=SIDES)], ...], Meta(min_length=1, max_length=MAX_SCORE)]
    note: Note = ""


class Roll(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("session", "pc")
    session: SessionNumber
    pc: PcId
    player: UserId | None
    results: Annotated[tuple[Result, ...], Meta(max_length=MAX_RELATIONSHIPS)]
    at: Moment  # When the choice was made, or until then when it lapses.
    pending: bool = False
    hidden: bool = False
    kept: int | None = None
    spent: bool = False
    spent_in: SessionNumber | None = None

    @property
    def due(self) -> datetime | None:
        return self.at if self.pending else None

    def given_time_again(self, ledger: Ledger, now: datetime) -> "Roll":
        deadline = now + timedelta(minutes=ledger.get(Campaign).withhold_minutes)
        return replace(self, at=deadline) if self.pending else self

    @property
    def faces(self) -> Faces:
        return sum([result.faces for result in self.results], ())

    @property
    def boons(self) -> list["Die"]:
        """Its 5s and 6s, in roll order."""
        faces = [(result, face) for result in self.results for face in result.faces if face in MEANINGS]
        return [Die(self, place, result, face) for place, (result, face) in enumerate(faces)]

    @property
    def released(self) -> list["Die"]:
        return [] if self.pending else [die for die in self.boons if die.place != self.kept]

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.kept is None:
            if self.spent:
                yield "a die was spent that was never withheld"
        elif self.pending or not 0 <= self.kept < len(self.boons):
            yield "a withheld die is not one of its roll's 5s and 6s"

    @classmethod
    def joint_faults(cls, ledger: Ledger) -> Iterator[str]:
        kept = [(roll.session, roll.player) for roll in ledger.all(Roll) if roll.player and roll.kept is not None]
        if len(set(kept)) < len(kept):
            yield "a player withheld two dice in one session"


class Die(Struct, frozen=True, gc=False):
    roll: Roll
    place: int
    result: Result
    face: int

    @property
    def key(self) -> tuple[int, int, int]:
        return self.roll.session, self.roll.pc, self.place


class Woven(Record, frozen=True):
    """A released die that the GM has used in the story."""

    belongs_to = MECHANIC
    keyed_by = ("session", "pc", "place")
    session: SessionNumber
    pc: PcId
    place: int

    def faults(self, ledger: Ledger) -> Iterator[str]:
        roll = ledger.find(Roll, self.session, self.pc)
        if not roll or all(die.place != self.place for die in roll.released):
            yield "a die is ticked off that the GM was never given"


def results_of(ledger: Ledger, relationships: Sequence[Relationship], faces: Faces) -> tuple[Result, ...]:
    results = []
    for each in relationships:
        results.append(Result(mention(ledger.get(Npc, each.npc)), each.type, faces[: each.score], each.note))
        faces = faces[each.score :]
    return tuple(results)


def awaiting_choice(roll: Roll, withholders: set[str | None], deadline: datetime) -> Roll:
    """The roll, made to wait until a deadline if its player has a choice.

    A hidden roll always waits, or its timing would tell the table whether there was anything to keep.
    """
    if not roll.player:
        return roll
    has_boon = not MEANINGS.keys().isdisjoint(roll.faces)
    if roll.hidden or (has_boon and roll.player not in withholders):
        return replace(roll, pending=True, at=deadline)
    return roll


def _withheld_in(ledger: Ledger, session: int) -> list[Roll]:
    return [roll for roll in ledger.all(Roll) if roll.kept is not None and roll.session == session]


def open_withholders(ledger: Ledger, session: int) -> set[str | None]:
    """The players who are known to have kept their die from a session."""
    return {roll.player for roll in _withheld_in(ledger, session) if not roll.hidden}


def own_roll(ledger: Ledger, player: str, session: int, pc: int) -> Roll:
    """A roll that only its own player may see or settle."""
    roll = ledger.find(Roll, session, pc)
    if not roll:
        raise Refusal(f"That roll, from session {session}, is over or was undone.")
    if roll.player != player:
        raise Refusal(f"Those dice are for {ledger.get(Character, pc).name}'s player alone.")
    return roll


def pending_roll(ledger: Ledger, player: str, pc: Character | None = None) -> Roll:
    """A player's latest roll that waits for a choice."""
    for roll in reversed(ledger.all(Roll)):
        if roll.pending and roll.player == player and (not pc or roll.pc == pc.id):
            return roll
    raise Refusal("You have no roll waiting for a choice. The chance to withhold comes with `/roll-relationships`.")


def withhold(draft: Draft, roll: Roll, place: int) -> Roll:
    """Keep one of a roll's 5s and 6s, and give the GM the rest."""
    if roll.player and any(each.player == roll.player for each in _withheld_in(draft, roll.session)):
        raise Refusal(f"You have already withheld a die from session {roll.session}, and each player keeps only one.")
    return draft.put(replace(roll, pending=False, at=draft.now, kept=place))


def give_all(draft: Draft, roll: Roll) -> Roll:
    """Give the GM every 5 and 6 of a roll."""
    return draft.put(replace(roll, pending=False, at=draft.now))


def still_to_roll(ledger: Ledger, session: int) -> list[Character]:
    unrolled = (pc for pc in present(ledger, session) if not ledger.find(Roll, session, pc.id))
    return [pc for pc in unrolled if ledger.of(Relationship, pc.id) and had_joined(ledger, pc, session)]


def was_in_play(ledger: Ledger, pc: Character, session: int) -> bool:
    """Whether a PC had taken up relationships by the end of a session."""
    creation = ledger.find(Creation, pc.id, MECHANIC)
    return bool(creation and creation.ends_with <= session)


def had_joined(ledger: Ledger, pc: Character, session: int) -> bool:
    """Whether a PC was in the campaign by the end of a session."""
    found = ledger.find(Session, session)
    return bool(found and was_made_before_end(pc, found)) or was_in_play(ledger, pc, session)


def missed_roll(ledger: Ledger, pc: Character, session: Session, now: datetime) -> int | None:
    """The last session, if a PC skipped its roll and it is too soon for this session's."""
    theirs = [each.number for each in just_ended(ledger) if is_at(ledger, each.number, pc.player)]
    if not (theirs and is_early(session, now)):
        return None
    last = theirs[-1]
    return last if was_in_play(ledger, pc, last) and not ledger.find(Roll, last, pc.id) else None


def chance_of_any(count: int, faces: set[int]) -> Fraction:
    return 1 - Fraction(SIDES - len(faces), SIDES) ** count
