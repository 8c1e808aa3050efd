"""Who has come up in the story lately, read from the journal's index without opening an entry."""

from itertools import combinations

from data.database import Database
from rules.core.journal import Entry, Event
from rules.core.records import Record
from rules.table.quiet_ties import Mentions

_MOST_NAMES = 8  # More than any sentence of ours has. An imported one could have thousands, and pairs multiply.


def mention_topics(entry: Entry[Record]) -> set[str]:
    """One for each pair that an event names, or for a name by itself. They sort by session."""
    found: set[str] = set()
    for event in entry.events:
        # What one player alone may read must leave no trace in what a GM is shown.
        if event.cast and not (event.routine or event.only_for or _is_private_note(entry, event)):
            ids = sorted([who.id for who in event.cast.values()])[:_MOST_NAMES]
            prefix = _prefix(entry.session)
            found.update([f"{prefix}{low} {high}" for low, high in combinations(ids, 2)] or [f"{prefix}{ids[0]}"])
    return found


def _is_private_note(entry: Entry[Record], event: Event) -> bool:
    """Whether a GM only wrote something down about one NPC, out of the table's sight."""
    return event.gm_only and len(event.cast) == 1 and not any(change.record.tie() for change in entry.changes)


async def mentioned_since(database: Database, campaign: int, session: int) -> Mentions:
    """The PCs and NPCs who have come up in a session or any later one, in what has not been undone."""
    prefix = _prefix(session)
    sql = """SELECT coalesce(group_concat(substr(topic, ?1)), '')
             FROM (SELECT DISTINCT topic FROM topic AS named WHERE campaign = ?2 AND topic >= ?3 AND topic < 'm:'
                   AND NOT EXISTS (SELECT 1 FROM topic WHERE campaign = ?2 AND topic = 'x' || named.number))"""
    [(text,)] = await database.read(sql, len(prefix) + 1, campaign, prefix)
    return Mentions(set(map(int, set(text.replace(",", " ").split()))), set(text.split(",")))


def _prefix(session: int) -> str:
    return f"m{session:07} "
