"""Rewritten journal entries that wait for one transaction. They may be a whole journal, so they wait compressed."""

import zlib
from collections.abc import Iterable, Iterator

from msgspec import json

from rules.core.journal import Entry
from rules.core.records import Record


class Rewrites:
    def __init__(self) -> None:
        self._slices: list[bytes] = []

    def add(self, entries: Iterable[Entry[Record]]) -> None:
        """Give it one slice of the journal at a time."""
        if by_number := {entry.number: entry for entry in entries}:
            self._slices.append(zlib.compress(json.encode(by_number), 1))

    def __iter__(self) -> Iterator[bytes]:
        """Each slice as a JSON object, with its entries under their numbers."""
        return map(zlib.decompress, self._slices)
