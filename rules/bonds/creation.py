"""How creation ends for bonds: with the first check, or with a completed objective."""

from rules.bonds import MECHANIC
from rules.table.creation import creation_finished, in_creation
from rules.table.draft import Draft


def finish_creation(draft: Draft, pc: int) -> bool:
    """End a PC's creation, and say whether it was still open."""
    was_open = in_creation(draft, pc, MECHANIC)
    draft.put(creation_finished(draft, pc, MECHANIC))
    return was_open
