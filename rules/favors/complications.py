"""What a failed carouse leaves behind, and how each ends."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec.structs import replace

from rules.core.fields import Note, NpcId, PcId
from rules.core.ledger import Ledger
from rules.core.names import fold
from rules.core.records import Limit, Record
from rules.core.refusal import Refusal
from rules.favors import MECHANIC
from rules.favors.downtime import Carousal, DowntimeNumber, this_downtime
from rules.favors.standing import NEUTRAL, OPPONENT, Standing, level_name, moved
from rules.table.cast import Npc

MAX_COMPLICATIONS = 200


class Trouble(StrEnum):
    """In the order of the d6."""

    FRIEND_IN_NEED = "friend in need"
    GRUDGE = "grudge"
    WANTED = "wanted"
    BLACKLISTED = "blacklisted"
    DEBT = "debt"
    AILMENT = "ailment"


LOCKING = (Trouble.FRIEND_IN_NEED, Trouble.DEBT)
# These cost the party a Favor or a level, so any of the party may settle them.
SHARED = (*LOCKING, Trouble.GRUDGE)


class Complication(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("id",)
    limit = Limit(MAX_COMPLICATIONS, "complications")
    id: int
    pc: PcId
    trouble: Trouble
    downtime: DowntimeNumber  # When it arose.
    locks: int | None = None  # A Favor.
    enemy: NpcId | None = None
    hiding_through: DowntimeNumber | None = None
    skill: Note = ""
    venue: Note = ""

    @property
    def awaits_enemy(self) -> bool:
        return self.trouble is Trouble.GRUDGE and self.enemy is None

    def stage(self, downtime: int) -> int:
        """How far an ailment has gone."""
        return 1 + downtime - self.downtime

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.downtime > this_downtime(ledger):
            yield "a complication belongs to a downtime that has not begun"
        if (
            (self.locks is not None) != (self.trouble in LOCKING)
            or (self.enemy is not None and self.trouble is not Trouble.GRUDGE)
            or (self.hiding_through is not None and self.trouble is not Trouble.WANTED)
        ):
            yield "a complication's details do not fit its kind"


def arisen(id: int, face: int, carousal: Carousal, favor: int) -> Complication:
    trouble = list(Trouble)[face - 1]
    complication = Complication(id, carousal.pc, trouble, carousal.downtime, favor if trouble in LOCKING else None)
    if trouble is Trouble.BLACKLISTED:
        return replace(complication, skill=carousal.skill, venue=carousal.venue)
    return complication


def suffered(ledger: Ledger, pc: int, trouble: Trouble) -> list[Complication]:
    return [each for each in ledger.of(Complication, pc) if each.trouble is trouble]


def offended(npc: Npc, standing: Standing) -> Standing:
    if standing.level != NEUTRAL:
        raise Refusal(f"The new enemy must be Neutral, and {npc.name} is {level_name(standing.level)}.")
    return replace(standing, level=OPPONENT)


def appeased(standing: Standing) -> Standing:
    """Gives back the level that the grudge took, unless the party has won them over since."""
    return moved(standing, 1) if standing.level < NEUTRAL else standing


def lying_low(wanted: Complication, downtime: int) -> Complication:
    """Hiding costs a carouse, so the downtime in which the trouble began does not count."""
    if wanted.hiding_through:
        raise Refusal(f"They are already lying low, until downtime {wanted.hiding_through} ends.")
    return replace(wanted, hiding_through=max(downtime, wanted.downtime + 1))


def is_forgotten(complication: Complication, downtime: int) -> bool:
    return complication.hiding_through is not None and complication.hiding_through < downtime


def bars(ban: Complication, carousal: Carousal) -> bool:
    """With no venue named, the same skill is taken to mean the same place."""
    if carousal.venue:
        return _place(carousal.venue) == _place(ban.venue)
    return fold(carousal.skill) == fold(ban.skill)


def is_left_behind(ban: Complication, carousal: Carousal) -> bool:
    """A ban from somewhere unnamed is over once the skill has found a new venue."""
    return bool(carousal.venue) and not ban.venue and fold(carousal.skill) == fold(ban.skill)


def _place(venue: str) -> str:
    return fold(venue.casefold().removeprefix("the "))
