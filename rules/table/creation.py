"""Character creation, which each mechanic ends by itself so that a table can take one up mid-campaign."""

from msgspec.structs import replace

from rules.core.fields import PcId, SessionNumber
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.table.sessions import Session


class Creation(Record, frozen=True):
    keyed_by = ("pc", "mechanic")
    pc: PcId
    mechanic: str
    ends_with: SessionNumber
    finished: bool = False


def in_creation(ledger: Ledger, pc: int, mechanic: str) -> bool:
    creation = ledger.find(Creation, pc, mechanic)
    return not creation or (not creation.finished and ledger.get(Session).last_ended < creation.ends_with)


def creation_opened(ledger: Ledger, pc: int, mechanic: str) -> Creation:
    return Creation(pc, mechanic, ledger.get(Session).next_to_end)


def creation_entered(ledger: Ledger, pc: int, mechanic: str) -> Creation:
    """The record to put with each entry. After the first entry, creation closes when the next session ends."""
    return ledger.find(Creation, pc, mechanic) or creation_opened(ledger, pc, mechanic)


def creation_finished(ledger: Ledger, pc: int, mechanic: str) -> Creation:
    """The record to put with each roll, since a roll ends creation."""
    creation = creation_entered(ledger, pc, mechanic)
    return replace(creation, finished=True) if in_creation(ledger, pc, mechanic) else creation
