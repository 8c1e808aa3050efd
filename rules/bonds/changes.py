"""What happens to a bond in play: it is nourished, weakened, reworded or ended."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.bonds.coercions import Coercion
from rules.bonds.slots import MAX_VALUE, Bond, moved
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure
from rules.table.draft import Draft


class BondChange(NamedTuple):
    before: Bond
    after: Bond


class EndedBond(NamedTuple):
    bond: Bond
    coercion: Coercion | None  # One that still waited for an answer, and ended with the bond.


def nourish(draft: Draft, pc: Character, target: Figure, amount: int) -> BondChange:
    before = draft.get(Bond, pc.id, target.id)
    if before.value == MAX_VALUE:
        raise Refusal(f"This bond is already at {MAX_VALUE}%, as strong as it gets.")
    return BondChange(before, draft.put(moved(before, amount)))


def weaken(draft: Draft, pc: Character, target: Figure, amount: int) -> BondChange:
    """Lower a bond, for neglect or for abuse."""
    before = draft.get(Bond, pc.id, target.id)
    if before.value == 0:
        raise Refusal("This bond is already at 0%, with nothing left to lose.")
    return BondChange(before, draft.put(moved(before, -amount)))


def describe(draft: Draft, pc: Character, target: Figure, description: str) -> Bond:
    before = draft.get(Bond, pc.id, target.id)
    if description == before.description:
        raise Refusal("That is already how the bond is described.")
    return draft.put(replace(before, description=description))


def end(draft: Draft, pc: Character, target: Figure) -> EndedBond:
    bond = draft.get(Bond, pc.id, target.id)
    draft.drop(bond)
    if unanswered := draft.find(Coercion, *bond.key):
        draft.drop(unanswered)
    return EndedBond(bond, unanswered)


def end_spent(draft: Draft, pc: Character, target: Figure) -> EndedBond:
    """End a bond, but only if it is still at 0%."""
    if value := draft.get(Bond, pc.id, target.id).value:
        raise Refusal(f"That bond is back at {value}%. To end it anyway, use `/bond end`.")
    return end(draft, pc, target)
