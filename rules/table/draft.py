"""A campaign while a move is being made. Every move in `rules` takes one, and changes it."""

from datetime import datetime
from random import Random

from rules.core.dice import Faces, Throw, thrown, typed_in
from rules.core.journal import IDS_PER_ENTRY
from rules.core.ledger import Ledger, Overlay, R
from rules.core.limits import check_limit
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.campaign import Campaign
from rules.table.cast import Npc


class Draft(Overlay):
    """The committed records with one action's changes on top. If the action is refused, it is thrown away."""

    __slots__ = ("_ids_used", "chance", "now", "number", "throws")

    def __init__(self, base: Ledger, number: int, now: datetime, chance: Random) -> None:
        super().__init__(base)
        self.number = number  # Of the journal entry that this will become.
        self.now, self.chance = now, chance
        self.throws: list[Throw] = []
        self._ids_used = 0

    def new_id(self) -> int:
        self._ids_used += 1
        assert self._ids_used < IDS_PER_ENTRY
        return self.number * IDS_PER_ENTRY + self._ids_used

    def put(self, record: R) -> R:
        """Add a record, or replace the one with its key. It refuses one that is over its type's limit."""
        for who in record.refers_to:
            npc = self.find(Npc, who)
            if npc and npc.hidden and not record.suits_hidden_npc:
                raise Refusal(f"{npc.name} is hidden, and can hold only a note and a standing. See `/npc edit`.")
        if record.limit and not self.find(type(record), *record.key):
            check_limit(self, type(record), getattr(record, "pc", None))
        self.stage(type(record), record.key, record)
        return record

    def drop(self, *records: Record) -> None:
        for record in records:
            self.stage(type(record), record.key, None)

    def roll(self, count: int, sides: int, rolled: str | None = None) -> Faces:
        """Roll dice, or read the typed ones. They are kept for the journal."""
        return self.note_throw(thrown(self.chance, count, sides) if rolled is None else typed_in(rolled, count, sides))

    def note_throw(self, throw: Throw) -> Faces:
        if throw.typed and not self.get(Campaign).typed_dice:
            raise Refusal("This campaign has typed-in dice switched off. Leave them out and I will roll.")
        self.throws.append(throw)
        return throw.faces
