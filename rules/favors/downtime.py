"""Downtimes, and who has caroused in this one."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from rules.core.fields import Note, PcId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.favors import MECHANIC

MAX_COINS = 10

DowntimeNumber = Annotated[int, Meta(ge=1, le=1_000_000)]


class Downtime(Record, frozen=True):
    belongs_to = MECHANIC
    number: DowntimeNumber


class Carousal(Record, frozen=True):
    """A PC's latest carouse."""

    belongs_to = MECHANIC
    keyed_by = ("pc",)
    pc: PcId
    downtime: DowntimeNumber
    skill: Note
    venue: Note = ""

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.downtime > this_downtime(ledger):
            yield "a carouse belongs to a downtime that has not begun"


def this_downtime(ledger: Ledger) -> int:
    """The number of the current downtime. A new campaign is in its first."""
    downtime = ledger.find(Downtime)
    return downtime.number if downtime else 1


def has_caroused(ledger: Ledger, pc: int) -> bool:
    latest = ledger.find(Carousal, pc)
    return latest is not None and latest.downtime >= this_downtime(ledger)
