"""A cabal objective that starts a new bond at more than 5%."""

from collections.abc import Iterator
from enum import StrEnum

from rules.bonds import MECHANIC
from rules.bonds.slots import Bond, Percent, Slot
from rules.core.fields import CastId, Note, PcId
from rules.core.ledger import Ledger
from rules.core.records import Record

D10 = 10
BONUS_PER_DIE = 5


class Milestone(StrEnum):
    PETTY = "petty"
    INTENSE = "intense"

    @property
    def dice(self) -> int:
        return 1 if self is Milestone.PETTY else 2

    @property
    def bonus(self) -> int:
        return self.dice * BONUS_PER_DIE


class Objective(Record, frozen=True):
    """A new bond that the cabal works towards. There is one at a time."""

    belongs_to = MECHANIC
    id: int
    pc: PcId
    target: CastId
    slot: Slot
    description: Note
    score: Percent = 0
    claimed: bool = False  # A player has asked a GM to call it complete.

    @property
    def bond(self) -> Bond:
        """What completing it now would start."""
        return Bond(self.pc, self.target, self.slot, self.description, self.score // 2)

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.pc == self.target:
            yield "an objective is for a character's bond with themselves"
