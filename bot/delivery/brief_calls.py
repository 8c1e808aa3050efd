"""Deletes, after an hour, the stored buttons whose words were never part of a campaign."""

from datetime import datetime

from bot.messages.control_ids import BRIEF, BRIEF_LIFE
from data import long_calls
from data.database import Database


async def delete_lapsed(database: Database, now: datetime) -> datetime | None:
    """Delete those that have lapsed. Returns when the next one lapses."""
    oldest = await long_calls.delete_old(database, BRIEF, now - BRIEF_LIFE)
    return oldest and oldest + BRIEF_LIFE
