"""Reading the journal. Entries are written by commits."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from msgspec import json

from data.codec import entry_decoder
from data.database import Database
from data.mentions import mention_topics
from rules.core.journal import Entry
from rules.core.records import Record
from rules.memory.undoing import UNDO

_LAST = 1 << 62
# Each name's topic is on a page of its own, so an entry that names more than this has its names filed together.
_CROWD = 16


class Told(NamedTuple):
    entry: Entry[Record]
    undone_by: Entry[Record] | None


def session_topic(session: int) -> str:
    return f"s{session}"


def cast_topic(who: int) -> str:
    return f"c{who}"


def topics(entry: Entry[Record]) -> set[str]:
    found = {cast_topic(who.id) for event in entry.events for who in event.cast.values()}
    if len(found) > _CROWD:
        found = {"*", *(f"*{entry.number}{name}" for name in found)}
    found.add(session_topic(entry.session))
    # "x" and a number marks the entry that voided it. A plain undo voids itself too, as it leaves nothing to undo.
    for number in entry.undoes:
        found.add(f"x{number}")
    if entry.action == UNDO:
        found.add(f"x{entry.number}")
    return found | mention_topics(entry)


async def entry(database: Database, campaign: int, number: int) -> Entry[Record] | None:
    rows = await database.read("SELECT body FROM journal WHERE campaign = ? AND number = ?", campaign, number)
    return entry_decoder().decode(rows[0][0]) if rows else None


async def standing(database: Database, campaign: int, limit: int, since: int = 0) -> list[Entry[Record]]:
    """The newest entries from number `since` on that have not been undone, oldest first."""
    sql = """SELECT CAST(group_concat(body, char(10)) AS BLOB) FROM (
                 SELECT body FROM journal WHERE campaign = ?1 AND number >= ?2
                 AND NOT EXISTS (SELECT 1 FROM topic WHERE campaign = ?1 AND topic = 'x' || journal.number)
                 ORDER BY number DESC LIMIT ?3)"""
    [(lines,)] = await database.read(sql, campaign, since, limit)
    return sorted(entry_decoder().decode_lines(lines or b""), key=attrgetter("number"))


async def stretch(
    database: Database,
    campaign: int,
    start: int | None,
    limit: int,
    *,
    forwards: bool = False,
    about: Sequence[int] = (),
    session: int | None = None,
) -> list[Told]:
    """Entries from number `start` (or the newest) backwards or forwards, that name any of `about` in `session`."""
    low, high = (start or 0, _LAST) if forwards else (0, _LAST if start is None else start)
    order = "ASC" if forwards else "DESC"
    within = "number BETWEEN ?2 AND ?3"
    if about and session:
        of_session = "FROM topic WHERE campaign = ?1 AND topic = ?6"
        within = f"""number BETWEEN max(?2, (SELECT min(number) {of_session}))
                     AND min(?3, (SELECT max(number) {of_session}))
                     AND EXISTS (SELECT 1 {of_session} AND number = found.number)"""
    wanted = [cast_topic(who) for who in about] or ([session_topic(session)] if session else [])
    if wanted:
        in_crowd = """topic = '*' AND EXISTS (
                          SELECT 1 FROM topic WHERE campaign = ?1 AND topic = '*' || found.number || wanted.value)"""
        # Each topic gives its own nearest few, so that none is read to its end.
        nearest = " UNION ALL ".join(
            f"""SELECT * FROM (SELECT number FROM topic AS found WHERE campaign = ?1 AND {filed} AND {within}
                               ORDER BY number {order} LIMIT ?4)"""
            for filed in ["topic = wanted.value", *[in_crowd] * bool(about)]
        )
        within = f"""number IN (SELECT each.number FROM json_each(?5) AS wanted CROSS JOIN journal AS each
                                WHERE each.campaign = ?1 AND each.number IN ({nearest}))"""
    sql = f"""SELECT body, (SELECT undo.body FROM topic JOIN journal AS undo USING (campaign, number)
                            WHERE campaign = ?1 AND topic = 'x' || journal.number AND number != journal.number)
              FROM journal WHERE campaign = ?1 AND {within} ORDER BY number {order} LIMIT ?4"""
    values: list[object] = [campaign, low, high, limit]
    values += [json.encode(wanted).decode()] if wanted else []
    values += [session_topic(session)] if about and session else []
    decode = entry_decoder().decode
    return [Told(decode(body), undo and decode(undo)) for body, undo in await database.read(sql, *values)]


async def last_acted(database: Database, campaign: int) -> datetime | None:
    """When a person, rather than a timer, last made an entry."""
    sql = """SELECT json_extract(body, '$.at') FROM journal
             WHERE campaign = ? AND json_type(body, '$.actor') = 'object' ORDER BY number DESC LIMIT 1"""
    rows = await database.read(sql, campaign)
    return datetime.fromisoformat(rows[0][0]) if rows else None
