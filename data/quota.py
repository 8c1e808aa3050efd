"""How much one server may store. A full server gets no import and no new campaign, but its tables play on."""

from data.database import Database
from rules.core.refusal import Refusal

MB = 1_000_000
MAX_SERVER_BYTES = 250 * MB

_ENTRIES_A_QUERY = 2000  # A few milliseconds of SQLite's time.
_FILE_SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
_RECORDS = "SELECT coalesce(sum(length(CAST(body AS BLOB))), 0) FROM record WHERE campaign = ?"
_SOME_ENTRIES = f"""
SELECT max(number), coalesce(sum(size), 0) FROM (
    SELECT number, length(CAST(body AS BLOB)) AS size FROM journal
    WHERE campaign = ? AND number > ? ORDER BY number LIMIT {_ENTRIES_A_QUERY})
"""


async def check_room(database: Database, guild: str, adding: int = 0) -> None:
    """Refuse if a server is full, or would be with `adding` more bytes."""
    [(everything,)] = await database.read(_FILE_SIZE)
    if everything + adding < MAX_SERVER_BYTES:  # So most hosts never have to measure a server.
        return
    used = 0
    for (campaign,) in await database.read("SELECT id FROM campaign WHERE guild = ?", guild):
        used += await size_of(database, campaign)
    if used + adding >= MAX_SERVER_BYTES:
        more = f" This one would add {adding / MB:,.1f} MB." if adding else ""
        raise Refusal(
            f"This server's campaigns take up {used / MB:,.0f} MB, and I keep up to {MAX_SERVER_BYTES // MB} MB for a "
            f"server.{more} Make room with `/campaign delete`. The campaigns that are here can still be played."
        )


async def size_of(database: Database, campaign: int) -> int:
    """The bytes of JSON in a campaign's records and journal."""
    size: int
    [(size,)] = await database.read(_RECORDS, campaign)
    read_to = 0
    while read_to is not None:
        [(read_to, more)] = await database.read(_SOME_ENTRIES, campaign, read_to)
        size += more
    return size
