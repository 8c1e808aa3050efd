"""What the cards and questions of /npc share."""

from hashlib import blake2b

from msgspec import json

from bot.commands.context import Context
from cogs.common.ties import described
from rules.core.records import Record
from rules.table.cast import Kind, Npc

MARKS = {Kind.PERSON: "👤", Kind.FACTION: "🚩", Kind.ORGANISATION: "🏛️"}
TIES_NAMED = 20


def itemised(ctx: Context, npc: Npc, records: list[Record]) -> str:
    lines = [f"• {described(ctx, record, about=npc.id)}" for record in records[:TIES_NAMED]]
    if len(records) > TIES_NAMED:
        lines.append(f"and {len(records) - TIES_NAMED} more")
    return "\n".join(lines)


def fingerprint(shown: object) -> str:
    """A short hash of what the GM was asked about. A button carries it, to check that nothing has changed since."""
    return blake2b(json.encode(shown), digest_size=6).hexdigest()
