"""/npc show"""

from contextlib import aclosing

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import KnownNpc
from bot.messages.cards import Card, Reference
from bot.messages.chronicle import entry_lines
from bot.messages.text import escape
from cogs.common.ties import sections, strongest_first, tie_line
from cogs.history import history
from cogs.map.command import map_
from cogs.npc.cards import MARKS
from cogs.npc.group import npc_group
from data import journal
from rules.table.cast import Merged, Npc

RECENT = 6
EDIT = Reference("npc edit", "npc", "hidden")


@npc_group.command(Access.TABLE)
async def show(ctx: Context, npc: KnownNpc) -> Card:
    """See every tie to an NPC, and what has happened with them lately."""
    ties = [tie_line(ctx, tie, about=npc.id) for tie in strongest_first(ctx.draft.ties(npc.id))]
    lines = sections(
        [
            ("🔒 **For GMs only**", [escape(npc.note)] if npc.note and ctx.sees_secrets else []),
            ("🔗 **Ties**", ties or ["None yet."]),
            ("📜 **Lately**", await _lately(ctx, npc)),
        ]
    )
    controls = [map_.button("Map", focus=npc.id)] if ties else []
    controls.append(history.button("History", about=npc.id))
    if npc.hidden:
        controls.append(EDIT.button("Reveal", npc=npc.id, hidden=False).once())
    footer = npc.kind.capitalize() + (" · hidden from players" if npc.hidden else "")
    return Card(f"{MARKS[npc.kind]} {npc.name}", lines, controls, footer=footer, shareable=True)


async def _lately(ctx: Context, npc: Npc) -> list[str]:
    """The latest events that name an NPC. Secret ones use up no line, since a short list would give them away."""
    ids = [npc.id, *(merged.old for merged in ctx.draft.of(Merged, npc.id))]
    reader = None if ctx.call.shared else ctx.user.id
    lines: list[str] = []
    async with aclosing(journal.told(ctx.database, ctx.campaign_id, expected=RECENT, about=ids)) as entries:
        async for entry, undo in entries:
            theirs = replace(entry, events=tuple(event for event in entry.events if event.names_any(ids)))
            told = entry_lines(ctx.draft, theirs, reader, secrets=ctx.sees_secrets, undone_by=undo)
            lines += [f"`S{entry.session}` {line}" for line in reversed(told[-RECENT:])]
            if len(lines) >= RECENT:
                break
    return lines[:RECENT]
