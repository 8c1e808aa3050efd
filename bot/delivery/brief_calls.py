"""Deletes, after an hour, the stored buttons whose words were never part of a campaign."""

from datetime import datetime

from bot.messages.control_ids import BRIEF, BRIEF_LIFE
from data import memos
from data.database import Database


async def delete_lapsed(database: Database, now: datetime) -> datetime | None:
    """Returns when the next one lapses."""
    oldest = await memos.delete_long_calls(database, BRIEF, now - BRIEF_LIFE)
    return oldest and oldest + BRIEF_LIFE
