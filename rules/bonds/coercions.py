"""Coercion: a check on a bond that makes its target comply or face a stress check."""

from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from rules.bonds import MECHANIC
from rules.bonds.checks import BondCheck, check
from rules.core.fields import CastId, Note, PcId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure, figure
from rules.table.draft import Draft

BASE_RANK = 1
MAX_RANK = 10


class Coercion(Record, frozen=True):
    """A successful coercion whose target has yet to choose."""

    belongs_to = MECHANIC
    keyed_by = ("pc", "target")
    id: int
    pc: PcId
    target: CastId
    demand: Note = ""
    rank: Annotated[int, Meta(ge=BASE_RANK, le=MAX_RANK)] = BASE_RANK


def open_coercion(ledger: Ledger, wanted: int) -> Coercion | None:
    return next((each for each in ledger.all(Coercion) if each.id == wanted), None)


class CoercionAttempt(NamedTuple):
    check: BondCheck
    coercion: Coercion | None  # None if the check failed.


class PendingChoice(NamedTuple):
    """A coercion, with the two people in it."""

    coercion: Coercion
    pc: Character
    target: Figure


class RankChanged(Refusal):
    """The target chose on a rank that the GM has since changed."""

    def __init__(self, coercion: Coercion) -> None:
        super().__init__(f"The GM has made that stress check rank {coercion.rank}. Choose again.")
        self.coercion = coercion


def pending_choice(ledger: Ledger, wanted: int) -> PendingChoice:
    if (coercion := open_coercion(ledger, wanted)) and (target := figure(ledger, coercion.target)):
        return PendingChoice(coercion, ledger.get(Character, coercion.pc), target)
    raise Refusal("That coercion has been answered, or overtaken by events.")


def coerce(
    draft: Draft, pc: Character, target: Figure, demand: str = "", shift: int = 0, rolled: str | None = None
) -> CoercionAttempt:
    """Check a bond. A success replaces any coercion of the same target that still waits."""
    made = check(draft, pc, target, shift, rolled)
    if not made.result.succeeds:
        return CoercionAttempt(made, None)
    return CoercionAttempt(made, draft.put(Coercion(draft.new_id(), pc.id, target.id, demand)))


def set_rank(draft: Draft, coercion: Coercion, rank: int) -> Coercion:
    if rank == coercion.rank:
        raise Refusal(f"That stress check is already rank {rank}.")
    return draft.put(replace(coercion, rank=rank))


def answer(draft: Draft, wanted: int, rank_shown: int, *, user: str, by_gm: bool) -> PendingChoice:
    """Close a coercion with its target's choice, which their player or a GM makes."""
    coercion, _, target = choice = pending_choice(draft, wanted)
    if not (by_gm or (isinstance(target, Character) and target.player == user)):
        chooser = f"{target.name}'s player" if isinstance(target, Character) else "a GM"
        raise Refusal(f"That is {target.name}'s choice, so {chooser} makes it.")
    if rank_shown != coercion.rank:
        raise RankChanged(coercion)
    draft.drop(coercion)
    return choice
