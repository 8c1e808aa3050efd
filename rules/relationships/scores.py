"""Relationships: the starting budget, and growth."""

from enum import StrEnum
from operator import attrgetter
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.core.fields import Note, NpcId, PcId, SessionNumber
from rules.core.ledger import Ledger
from rules.core.records import Limit, Record, Tie, Tone
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC
from rules.table.cast import Character, Npc
from rules.table.creation import creation_entered, in_creation, last_played
from rules.table.draft import Draft
from rules.table.sessions import attended

MAX_SCORE = 3
STARTING_POINTS = 3
MAX_RELATIONSHIPS = 20


class Type(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    COMPLICATED = "complicated"


_TONES = {Type.POSITIVE: Tone.WARM, Type.NEGATIVE: Tone.HOSTILE, Type.COMPLICATED: Tone.MIXED}


class Relationship(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("pc", "npc")
    limit = Limit(MAX_RELATIONSHIPS, "relationships", per_pc=True, remedy="End one with `/relationship remove`.")
    pc: PcId
    npc: NpcId
    type: Type
    score: Annotated[int, Meta(ge=1, le=MAX_SCORE)]
    order: int  # Rolls go in the order that relationships were added.
    note: Note = ""
    moved: Annotated[int, Meta(ge=-1, le=1)] = 0  # The player's net change in session `moved_in`.
    moved_in: int = 0

    def tie(self) -> Tie:
        label = f"{self.type} relationship {self.score}"
        return Tie(self.pc, self.npc, label, _TONES[self.type], self.score / MAX_SCORE, note=self.note)


class UnplacedPoints(Record, frozen=True):
    """The starting points that a PC had left at their first roll."""

    belongs_to = MECHANIC
    keyed_by = ("pc",)
    pc: PcId
    left: Annotated[int, Meta(ge=0, le=STARTING_POINTS)]
    session: SessionNumber  # They lapse with this one, or the first after it that the player is at.

    def has_lapsed(self, ledger: Ledger) -> bool:
        return self.session <= last_played(ledger, self.pc)


class WouldEnd(Refusal):
    """A score of 1 cannot be lowered. The relationship can be ended instead."""

    def __init__(self, npc: Npc) -> None:
        super().__init__(f"The relationship with {npc.name} is at 1. Any lower, and it is over.")


def unplaced(ledger: Ledger, pc: int) -> UnplacedPoints | None:
    points = ledger.find(UnplacedPoints, pc)
    return points if points and points.left and not points.has_lapsed(ledger) else None


def _placed(points: UnplacedPoints, wanted: Relationship, held: list[Relationship]) -> UnplacedPoints | None:
    """The points after paying for a new or higher relationship, or None if starting points cannot buy it."""
    before = next((each for each in held if each.npc == wanted.npc), None)
    cost = wanted.score - (before.score if before else 0)
    type_taken = not before and any(each.type == wanted.type for each in held)
    return replace(points, left=points.left - cost) if 0 < cost <= points.left and not type_taken else None


def relationships_of(ledger: Ledger, pc: int) -> list[Relationship]:
    return sorted(ledger.of(Relationship, pc), key=attrgetter("order"))


def points_left(held: list[Relationship]) -> int:
    return max(STARTING_POINTS - sum(each.score for each in held), 0)


def is_new(ledger: Ledger, pc: int) -> bool:
    """Whether a PC is still choosing their starting relationships."""
    return in_creation(ledger, pc, MECHANIC)


def add(draft: Draft, pc: Character, npc: Npc, type: Type, score: int, note: str = "", *, by_gm: bool) -> Relationship:
    """Form a relationship. Starting points buy its score, and one formed in play starts at 1."""
    if draft.find(Relationship, pc.id, npc.id):
        raise Refusal(f"{pc.name} already has a relationship with {npc.name}. See `/relationship edit`.")
    order = max((each.order for each in draft.of(Relationship, pc.id)), default=-1) + 1
    made = Relationship(pc.id, npc.id, type, score, order, note)
    if not (_pay_with_points(draft, made) or by_gm or is_new(draft, pc.id)):
        _check_later(made, unplaced(draft, pc.id))
    return _keep(draft, made, by_gm=by_gm)


def adjust(draft: Draft, before: Relationship, change: int, *, by_gm: bool) -> Relationship:
    """Raise or lower a score by a point."""
    if not change:
        raise Refusal("The change is 1 to raise a score, or -1 to lower it.")
    if before.score + change < 1:
        raise WouldEnd(draft.get(Npc, before.npc))
    after = _adjusted(before, change)
    if not (_pay_with_points(draft, after) or by_gm or is_new(draft, before.pc)):
        sessions = attended(draft, draft.get(Character, before.pc).player)
        after = _grown(before, change, sessions[-1].number if sessions else 0)
    return _keep(draft, after, by_gm=by_gm)


def edit(draft: Draft, before: Relationship, type: Type, note: str, *, by_gm: bool) -> Relationship:
    after = replace(before, type=type, note=note)
    if after == before:
        raise Refusal("That would change nothing. Give a new type or note.")
    return _keep(draft, after, by_gm=by_gm)


def _pay_with_points(draft: Draft, wanted: Relationship) -> bool:
    """Pay for a relationship with starting points that outlasted the first roll, if they can buy it."""
    points = unplaced(draft, wanted.pc)
    if after := points and _placed(points, wanted, draft.of(Relationship, wanted.pc)):
        draft.put(after)
    return bool(after)


def _keep(draft: Draft, kept: Relationship, *, by_gm: bool) -> Relationship:
    if is_new(draft, kept.pc):
        if not by_gm:
            _check_starting(kept, draft.of(Relationship, kept.pc))
        # A GM may have reopened creation, which counts the points afresh.
        draft.drop(*draft.of(UnplacedPoints, kept.pc))
    draft.put(creation_entered(draft, kept.pc, MECHANIC))
    return draft.put(kept)


def _check_starting(wanted: Relationship, held: list[Relationship]) -> None:
    """One of each type, and three points in all. What a GM has granted beyond that may stay."""
    others = [each for each in held if each.npc != wanted.npc]
    before = next((each for each in held if each.npc == wanted.npc), None)
    if (not before or wanted.type != before.type) and any(each.type == wanted.type for each in others):
        raise Refusal(f"A new character has one relationship of each type, and the {wanted.type} one is taken.")
    if wanted.score > max(points_left(others), before.score if before else 0):
        raise Refusal(
            f"A new character has {STARTING_POINTS} points of relationships, and that would make "
            f"{sum(each.score for each in others) + wanted.score}. Lower one with `/relationship adjust`."
        )


def _check_later(wanted: Relationship, points: UnplacedPoints | None) -> None:
    if wanted.score != 1 and points:
        raise Refusal(
            f"The starting points that are left ({points.left}) can raise a score, or buy a relationship of a type "
            "that the character lacks. Any other new relationship starts at 1."
        )
    if wanted.score != 1:
        raise Refusal("A relationship formed in play starts at 1, and can grow by a point a session.")


def _adjusted(relationship: Relationship, change: int) -> Relationship:
    if relationship.score + change > MAX_SCORE:
        raise Refusal(f"That relationship is already at {MAX_SCORE}, the top.")
    return replace(relationship, score=relationship.score + change)


def _grown(relationship: Relationship, change: int, session: int) -> Relationship:
    """A player's own adjustment: a net point in each session that they are at. 0 is before their first."""
    after = _adjusted(relationship, change)
    moved = change + (relationship.moved if relationship.moved_in == session else 0)
    if abs(moved) > 1:
        when = f" in session {session}" if session else ""
        raise Refusal(f"A score moves by one point a session, and this one has already moved{when}.")
    return replace(after, moved=moved, moved_in=session)
