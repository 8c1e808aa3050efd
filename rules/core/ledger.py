"""One campaign's records in memory."""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from rules.core.fields import Value
from rules.core.records import Key, Record, Tie

R = TypeVar("R", bound=Record)
Shelf = dict[Key, Any]


class Change(Value, Generic[R], frozen=True):
    """One record before and after an action. None means that it did not exist."""

    before: R | None = None
    after: R | None = None

    @property
    def record(self) -> R:
        record = self.after or self.before
        assert record
        return record

    def reversed(self) -> "Change[R]":
        return Change(self.after, self.before)


class Ledger:
    """Records by type and key, and by whom they refer to. Every listing is in key order."""

    __slots__ = ("_listings", "_referring", "_shelves")

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._shelves: dict[type[Record], Shelf] = {}
        self._referring: dict[tuple[type[Record], int], Shelf] = {}
        self._listings: dict[type[Record], tuple[Any, ...]] = {}
        for record in records:
            self._add(record)

    def __iter__(self) -> Iterator[Record]:
        for kind in self._kinds():
            yield from self.all(kind)

    def __len__(self) -> int:
        return sum(map(len, self._shelves.values()))

    def find(self, kind: type[R], *key: object) -> R | None:
        shelf = self._shelves.get(kind)
        return shelf.get(key) if shelf else None

    def get(self, kind: type[R], *key: object) -> R:
        """A record that must exist."""
        record: R = self._shelves[kind][key]
        return record

    def all(self, kind: type[R]) -> tuple[R, ...]:
        listing = self._listings.get(kind)
        if listing is None:
            listing = self._listings[kind] = tuple(_in_order(self._shelves.get(kind)))
        return listing

    def of(self, kind: type[R], who: int) -> list[R]:
        """The records of one type that refer to a PC or NPC."""
        return _in_order(self._referring.get((kind, who)))

    def about(self, who: int) -> list[Record]:
        """The records of every type that refer to a PC or NPC."""
        return [record for kind in self._kinds() for record in self.of(kind, who)]

    def ties(self, about: int | None = None) -> list[Tie]:
        """All of them, or those of one PC or NPC."""
        kinds = [kind for kind in self._kinds() if kind.tie is not Record.tie]
        listings = [self.all(kind) if about is None else self.of(kind, about) for kind in kinds]
        return [tie for listing in listings for record in listing if (tie := record.tie())]

    def apply(self, change: Change[Any]) -> None:
        """Only the action path calls this, so that memory never differs from the database."""
        before, after = change.before, change.after
        if before and not (after and after.refers_to == before.refers_to):  # Or else adding overwrites it everywhere.
            self._remove(before)
        if after:
            self._add(after)

    def _kinds(self) -> list[type[Record]]:
        return sorted(self._shelves, key=lambda kind: kind.__name__)

    def _add(self, record: Record) -> None:
        kind, key = type(record), record.key
        self._listings.pop(kind, None)
        self._shelves.setdefault(kind, {})[key] = record
        for who in record.refers_to:
            self._referring.setdefault((kind, who), {})[key] = record

    def _remove(self, record: Record) -> None:
        kind, key = type(record), record.key
        self._listings.pop(kind, None)
        del self._shelves[kind][key]
        for who in record.refers_to:
            self._referring[kind, who].pop(key, None)


def _in_order(shelf: Shelf | None) -> list[Any]:
    return [shelf[key] for key in sorted(shelf)] if shelf else []
