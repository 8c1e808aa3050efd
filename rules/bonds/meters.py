"""The five shock meters, and the two abilities that each one sets."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from rules.bonds import MECHANIC
from rules.core.fields import PcId
from rules.core.ledger import Ledger
from rules.core.records import Record

MIN_HARDENED = 1
MAX_HARDENED = 9


class Meter(StrEnum):
    ISOLATION = "Isolation"
    UNNATURAL = "Unnatural"
    VIOLENCE = "Violence"
    HELPLESSNESS = "Helplessness"
    SELF = "Self"


# Upbeat, then downbeat.
ABILITIES = {
    Meter.ISOLATION: ("Status", "Pursuit"),
    Meter.UNNATURAL: ("Notice", "Secrecy"),
    Meter.VIOLENCE: ("Connect", "Struggle"),
    Meter.HELPLESSNESS: ("Fitness", "Dodge"),
    Meter.SELF: ("Knowledge", "Lie"),
}


class Notches(Record, frozen=True):
    """How hardened a PC is on one meter."""

    belongs_to = MECHANIC
    keyed_by = ("pc", "meter")
    pc: PcId
    meter: Meter
    hardened: Annotated[int, Meta(ge=MIN_HARDENED, le=MAX_HARDENED)] = MIN_HARDENED

    @property
    def upbeat(self) -> int:
        return 65 - 5 * self.hardened

    @property
    def downbeat(self) -> int:
        return 15 + 5 * self.hardened

    @property
    def abilities(self) -> dict[str, int]:
        return dict(zip(ABILITIES[self.meter], (self.upbeat, self.downbeat), strict=True))


def notches(ledger: Ledger, pc: int, meter: Meter) -> Notches:
    return ledger.find(Notches, pc, meter) or Notches(pc, meter)


def ability(ledger: Ledger, pc: int, name: str) -> int:
    meter = next(meter for meter, pair in ABILITIES.items() if name in pair)
    return notches(ledger, pc, meter).abilities[name]
