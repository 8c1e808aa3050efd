"""Setting a PC's hardened notches. In creation, each meter's bond moves with it."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.bonds import MECHANIC
from rules.bonds.changes import BondChange
from rules.bonds.meters import Meter, Notches, notches
from rules.bonds.slots import Bond, bond_following, followed
from rules.core.refusal import Refusal
from rules.table.cast import Character
from rules.table.creation import creation_entered
from rules.table.draft import Draft


class MeterChange(NamedTuple):
    before: Notches
    after: Notches
    bond: BondChange | None  # The bond that moved with it.


def set_hardened(draft: Draft, pc: Character, hardened: Mapping[Meter, int]) -> list[MeterChange]:
    changed = []
    for meter, count in hardened.items():
        before, after = notches(draft, pc.id, meter), Notches(pc.id, meter, count)
        if before != after:
            draft.put(after)
            changed.append(MeterChange(before, after, _move_bond(draft, before, after)))
    if not changed:
        raise Refusal(f"{pc.name} already has that many hardened notches, so nothing changed.")
    draft.put(creation_entered(draft, pc.id, MECHANIC))
    return changed


def _move_bond(draft: Draft, before: Notches, after: Notches) -> BondChange | None:
    """Move the bond that follows a meter, unless this draft has already placed it."""
    held = bond_following(draft, after.pc, after.meter)
    if not held or (Bond, held.key) in draft.changes:
        return None
    moved = draft.put(followed(held, before, after))
    return BondChange(held, moved) if moved != held else None
