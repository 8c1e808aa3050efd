"""Making one NPC of two. It works from the records' id fields, so it knows no mechanic."""

from typing import NamedTuple

from msgspec.structs import replace

from rules.core.fields import MAX_NOTE
from rules.core.ledger import Ledger
from rules.core.records import Record, references
from rules.table.cast import Merged, Npc

JOINER = " / "  # Between two NPCs' notes.


class Collision(NamedTuple):
    """Two records of which the merged NPC can keep only one."""

    staying: Record
    arriving: Record


def merged(ledger: Ledger, old: Npc, into: Npc) -> list[Record | Collision]:
    """What takes the place of `old` and of every record about them, earlier merges included."""
    carried = (_carried(ledger, record, old.id, into.id) for record in ledger.about(old.id))
    return [_joined(old, into), *carried, Merged(old.id, into.id)]


def _joined(old: Npc, into: Npc) -> Npc | Collision:
    """The one NPC, with both notes if they fit. Players who knew either know the result."""
    one = replace(into, hidden=old.hidden and into.hidden)
    note = JOINER.join(dict.fromkeys(filter(None, (into.note, old.note))))
    return replace(one, note=note) if len(note) <= MAX_NOTE else Collision(one, replace(one, note=old.note))


def _carried(ledger: Ledger, record: Record, old: int, new: int) -> Record | Collision:
    arriving = replace(record, **{field: new for field in references(type(record)) if getattr(record, field) == old})
    staying = ledger.find(type(record), *arriving.key)
    return Collision(staying, arriving) if staying and staying not in (record, arriving) else arriving
