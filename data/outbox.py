"""The stored queue of messages that the bot starts. Letters are written by commits."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec import Raw, Struct, json

from data.database import Database

TROUBLE = "trouble"  # A notice's key is this, the recipient that refused a letter, and any detail.
PATIENCE = 8  # A letter that has failed so often lets the others go first, in case the fault is its own.

_WAITING = "SELECT id FROM outbox WHERE recipient = ?1 AND due IS NOT NULL"
# Each search reads as few letters as it can, since hundreds may wait or have gone before.
_NEXT = f"""
SELECT id, campaign, revision, attempts, coalesce(channel, (
           SELECT channel FROM outbox AS earlier WHERE ?1 GLOB '@*' AND channel IS NOT NULL AND id IN (
               SELECT id FROM outbox WHERE campaign = letter.campaign AND recipient = ?1
           ) ORDER BY id DESC
       )), message, body
FROM outbox AS letter WHERE id = coalesce(
    ({_WAITING} AND attempts < {PATIENCE} ORDER BY id), ({_WAITING} ORDER BY attempts / {PATIENCE}, id)
) AND EXISTS ({_WAITING} AND due <= ?2)
"""


class OutboxMessage(Struct, frozen=True, omit_defaults=True):
    """Writing the same recipient and key again revises that message instead of sending another."""

    recipient: str  # "@" and a user's id, or "#" and a channel's.
    key: str
    page: Raw
    for_gms: bool = False
    if_closed: str = ""  # What the channel hears if a DM is refused.

    @property
    def user(self) -> str | None:
        return self.recipient[1:] if self.recipient[0] == "@" else None


class Delivery(NamedTuple):
    """A letter and how its delivery stands."""

    id: int
    campaign: int
    revision: int
    attempts: int
    channel: int | None  # A DM's is known once any letter has reached that user.
    message: int | None
    letter: OutboxMessage


async def due_recipients(database: Database, now: datetime) -> list[str]:
    sql = "SELECT recipient FROM outbox INDEXED BY outbox_by_due WHERE due <= ? GROUP BY recipient ORDER BY min(id)"
    return [recipient for (recipient,) in await database.read(sql, now.timestamp())]


async def next_for(database: Database, recipient: str, now: datetime) -> Delivery | None:
    """If anything is due, the oldest letter that waits, so that a retry is not overtaken."""
    rows = await database.read(_NEXT, recipient, now.timestamp())
    return Delivery._make((*rows[0][:-1], json.decode(rows[0][-1], type=OutboxMessage))) if rows else None


async def next_due(database: Database, after: datetime) -> datetime | None:
    [(due,)] = await database.read("SELECT min(due) FROM outbox WHERE due > ?", after.timestamp())
    return datetime.fromtimestamp(due, UTC) if due else None


async def settle(database: Database, parcel: Delivery) -> None:
    """Be done with a revision. One written meanwhile stays due."""
    sql = "UPDATE outbox SET channel = ?, message = ?, due = iif(revision = ?, NULL, due) WHERE id = ?"
    await database.write(sql, parcel.channel, parcel.message, parcel.revision, parcel.id)


async def mark_sent(database: Database, parcel: Delivery) -> None:
    """Settle it, and forget that anyone was told of trouble with its recipient, so that the next is news."""
    await settle(database, parcel)
    told = "FROM outbox WHERE campaign = ? AND key GLOB ? AND due IS NULL"
    values = parcel.campaign, f"{TROUBLE} {parcel.letter.recipient} *"
    if await database.read(f"SELECT 1 {told}", *values):  # Seldom, and a read keeps no command waiting.
        await database.write(f"DELETE {told}", *values)


async def postpone(database: Database, parcel: Delivery, until: datetime) -> None:
    """Put off a letter, and those that wait behind it."""
    sql = "UPDATE outbox SET attempts = attempts + (id = ?), due = ? WHERE recipient = ? AND due IS NOT NULL"
    await database.write(sql, parcel.id, until.timestamp(), parcel.letter.recipient)


async def prolong(database: Database, campaign: int, key: str, now: datetime, lapses_after: timedelta) -> None:
    """Date a trouble's notices today, unless they have lapsed: then forget them, so that they can be sent afresh."""
    notices = "WHERE campaign = ?2 AND key = ?3 AND due IS NULL"
    lapsed = (now - lapses_after).timestamp()
    await database.write(f"DELETE FROM outbox {notices} AND written < ?1", lapsed, campaign, key)
    await database.write(f"UPDATE outbox SET written = ?1 {notices}", now.timestamp(), campaign, key)
