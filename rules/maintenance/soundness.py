"""Whether a change keeps the invariants. Only the records near it are checked, which keeps it quick."""

from collections.abc import Iterable, Sequence
from functools import cache

from rules.core.ledger import Change, Ledger
from rules.core.names import fold
from rules.core.records import Record, references
from rules.maintenance.undo import DependedOn, JournalEntry, named_by, record_id
from rules.table.cast import Figure
from rules.table.invariants import faults


def check_invariants(ledger: Ledger, changes: Iterable[Change[Record]], later: Sequence[JournalEntry]) -> None:
    """Refuse changes that would leave a new fault."""
    changes = list(changes)
    touched, undone = [change.record for change in changes], ledger.after(changes)
    near = nearby(undone, touched)
    if (found := set(faults(undone, near))) and found - set(faults(ledger, nearby(ledger, touched))):
        faulty = [record for record in near if not isinstance(record, Figure) and any(faults(undone, [record]))]
        raise DependedOn(_blamed(faulty or touched, later))


def nearby(ledger: Ledger, touched: Sequence[Record]) -> list[Record]:
    """The records whose invariants could read these: the same names' records, and their mechanic's."""
    found = {record_id(each): each for record in touched if (each := ledger.find(type(record), *record.key))}
    for who in {record.id for record in touched if isinstance(record, Figure)}:
        found |= {record_id(each): each for each in ledger.about(who)}
    searches: set[tuple[type[Record], int | None]] = set()
    for record in touched:
        for kind in _checked_alongside(type(record)):
            names = named_by(record) if references(kind) else []
            searches.update([(kind, each) for each in names] or [(kind, None)])
    for kind, named in searches:
        found |= {record_id(each): each for each in (ledger.all(kind) if named is None else ledger.of(kind, named))}
    return list(found.values())


@cache
def _checked_alongside(kind: type[Record]) -> list[type[Record]]:
    kinds = [each for each in Record.__subclasses__() if each.faults is not Record.faults]
    return [each for each in kinds if each.belongs_to == kind.belongs_to]


def _blamed(faulty: Sequence[Record], later: Sequence[JournalEntry]) -> JournalEntry | None:
    """The last entry to change a faulty record, or else one of the cast whom it names, or else any of its type."""
    record_ids, ids = set(map(record_id, faulty)), {who for record in faulty for who in named_by(record)}
    names = {fold(record.name) for record in faulty if isinstance(record, Figure)}
    kinds = set(map(type, faulty))
    changed = [(entry, change.record) for entry in reversed(later) for change in entry.changes]
    suspects = (
        *(entry for entry, each in changed if record_id(each) in record_ids),
        *(
            entry
            for entry, each in changed
            if isinstance(each, Figure) and (each.id in ids or fold(each.name) in names)
        ),
        *(entry for entry, each in changed if type(each) in kinds),
    )
    return next(iter(suspects), None)
