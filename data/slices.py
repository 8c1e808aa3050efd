"""Whole journals, read and written a slice at a time. Memory stays small, and other tables get their turn."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable

from msgspec import json

from data.codec import entry_decoder
from data.database import Database
from data.journal import topics
from data.quota import TOPIC_BYTES
from rules.core.journal import Entry
from rules.core.records import Record

ENTRIES_A_SLICE = 500  # A few milliseconds of SQLite's time.
TOPICS_A_SLICE = 4000
BYTES_A_SLICE = 200_000  # A slice ends with the entry that takes it past this.
_TOPICS_HELD = 100_000

# Steps from one entry to the next, so it crosses a gap in their numbers at once, and reads no more than it returns.
_SLICE = f"""
WITH RECURSIVE slice (number, size, body) AS (
    SELECT ?2, 0, NULL
    UNION ALL
    SELECT next.number, size + length(CAST(next.body AS BLOB)), next.body FROM slice JOIN journal AS next
    WHERE size < {BYTES_A_SLICE} AND next.rowid = (
        SELECT rowid FROM journal WHERE campaign = ?1 AND number > slice.number AND number <= ?3
        ORDER BY number LIMIT 1))
SELECT max(number), CAST(group_concat(body, char(10)) FILTER (WHERE instr(body, ?4)) AS BLOB)
FROM slice WHERE body IS NOT NULL
"""
_SEARCH = f"""
SELECT max(number), max(found) FROM (
    SELECT number, instr(CAST(body AS BLOB), ?4) AS found FROM journal
    WHERE campaign = ?1 AND number > ?2 AND number <= ?3 ORDER BY number LIMIT {ENTRIES_A_SLICE})
"""


async def give_way() -> None:
    """Let other tasks and threads run. With `sleep(0)` the loop never waits, and the database's threads starve."""
    await asyncio.to_thread(lambda: None)


async def bodies(
    database: Database, campaign: int, after: int, last: int, *, containing: str = ""
) -> AsyncIterator[bytes]:
    """Entries as JSON, one a line, oldest first. `containing` keeps only those with that text in their JSON."""
    while after is not None:
        [(after, lines)] = await database.read(_SLICE, campaign, after, last, containing)
        if lines:
            yield lines


async def contains(database: Database, campaign: int, last: int, text: str) -> bool:
    """Whether any entry has that text in its JSON."""
    after, found = 0, False
    while after is not None and not found:
        [(after, found)] = await database.read(_SEARCH, campaign, after, last, text.encode())
    return bool(found)


async def entries(
    database: Database, campaign: int, after: int, last: int, *, containing: str = ""
) -> AsyncIterator[list[Entry[Record]]]:
    async for lines in bodies(database, campaign, after, last, containing=containing):
        yield entry_decoder().decode_lines(lines)


class Staging:
    """The journal of a campaign that does not exist yet. It is scrap until the commit that makes the campaign."""

    def __init__(self, database: Database, campaign: int) -> None:
        self.size = 0  # In bytes, as the server's quota will count it.
        self._database, self._campaign = database, campaign
        self._bodies: dict[int, str] = {}
        self._topics: defaultdict[str, list[int]] = defaultdict(list)
        self._bytes_held = self._topics_held = 0
        self._writing: asyncio.Task[object] | None = None

    async def add(self, entries: Iterable[Entry[Record]]) -> None:
        """SQLite writes one slice while the caller prepares the next."""
        for entry in entries:
            body, filed = json.encode(entry), topics(entry)
            self._bodies[entry.number] = body.decode()
            for topic in filed:
                self._topics[topic].append(entry.number)
            self._bytes_held += len(body)
            self._topics_held += len(filed)
            self.size += len(body) + len(filed) * TOPIC_BYTES
        if self._topics_held >= _TOPICS_HELD:
            await self._flush()
        elif self._bytes_held >= BYTES_A_SLICE:
            await self._send()

    async def finish(self) -> None:
        await self._flush()

    async def abandon(self) -> bool:
        """Whether anything was left to sweep."""
        if self._writing:
            await asyncio.gather(self._writing, return_exceptions=True)
        return self._writing is not None

    async def _send(self) -> None:
        await (self._writing or self._database.write("INSERT INTO scrap VALUES (?)", self._campaign))
        sql = "INSERT INTO journal SELECT ?, CAST(key AS INTEGER), value FROM json_each(CAST(? AS TEXT))"
        self._writing = asyncio.create_task(self._database.write(sql, self._campaign, json.encode(self._bodies)))
        self._bodies, self._bytes_held = {}, 0

    async def _flush(self) -> None:
        await self._send()
        assert self._writing
        await self._writing
        # In the index's own order, each slice fills few pages. In the journal's, each would rewrite hundreds.
        batch: list[tuple[str, list[int]]] = []
        size = 0
        for topic in sorted(self._topics):
            numbers = self._topics.pop(topic)
            for start in range(0, len(numbers), TOPICS_A_SLICE):
                batch.append((topic, numbers[start : start + TOPICS_A_SLICE]))
                size += len(batch[-1][1])
                if size >= TOPICS_A_SLICE:
                    await self._index(batch)
                    batch, size = [], 0
        await self._index(batch)
        self._topics_held = 0

    async def _index(self, batch: list[tuple[str, list[int]]]) -> None:
        sql = """INSERT INTO topic SELECT ?, topics.key, numbers.value
                 FROM json_each(?) AS topics, json_each(topics.value) AS numbers"""
        await self._database.write(sql, self._campaign, json.encode(dict(batch)).decode())
