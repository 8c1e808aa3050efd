"""A campaign that takes up play in a new channel, whether imported or restored."""

from datetime import datetime

from msgspec.structs import replace

from rules.core.journal import Entry
from rules.core.ledger import Change
from rules.core.records import Record
from rules.table.campaign import Archived, Campaign, Founder, Gm, Link
from rules.table.schedule import Schedule, following, latest
from rules.table.sessions import Reminder

WAKING = (Campaign, Reminder, Schedule)  # All that `woken` changes.
_LEFT_BEHIND = (Link, Gm, Founder, Archived)
_BOUND = frozenset((*_LEFT_BEHIND, Campaign, Reminder))


def woken(record: Record, home: str, now: datetime) -> Record | None:
    """Posts go to the new home, and nobody is called to a game night that has passed."""
    if isinstance(record, Campaign):
        return replace(record, home=home)
    if isinstance(record, Reminder):
        return replace(record, channel=home) if record.due > now else None
    if isinstance(record, Schedule) and record.due <= now:
        return following(latest(record, now))
    return record


def rebound(record: Record | None, guild: str, home: str) -> Record | None:
    """An imported record, with no hold on the channels or the GMs that its file names."""
    if isinstance(record, Campaign):
        return replace(record, guild=guild, home=home, report_channel=None)
    if isinstance(record, Reminder):
        return replace(record, channel=home)
    return None if isinstance(record, _LEFT_BEHIND) else record


def rebound_entry(entry: Entry[Record], guild: str, home: str) -> Entry[Record]:
    """An imported entry tells the same story, and undoing it can bring back no such hold."""
    if _BOUND.isdisjoint([type(change.record) for change in entry.changes]):
        return entry
    changes = (Change(rebound(each.before, guild, home), rebound(each.after, guild, home)) for each in entry.changes)
    return replace(entry, changes=tuple(change for change in changes if change.before != change.after))
