"""/npc: the cast that every mechanic shares."""

from collections import Counter
from contextlib import aclosing
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import KnownNpc, ask_if_close_to_hidden, hidden_npcs, npcs
from bot.commands.notes import new_note, noted
from bot.commands.options import Flag, NewName, Pick, Text
from bot.messages.cards import Button, Call, Card, Colour, RefusalWithButtons
from bot.messages.chronicle import entry_lines
from bot.messages.text import bold, counted, escape, listed
from cogs.common.ties import described, sections, strongest_first, tie_line
from cogs.map.command import map_
from data import journal
from rules.core.names import fold
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.table.cast import Kind, Merged, Npc, admitted

npc_group = Group("npc", "The NPCs, factions and organisations in your campaign")

MARKS = {Kind.PERSON: "👤", Kind.FACTION: "🚩", Kind.ORGANISATION: "🏛️"}
RECENT = 6
TIES_NAMED = 20
_KIND = Pick("A person, a faction or an organisation")


def _line(npc: Npc) -> str:
    return f"{MARKS[npc.kind]} {bold(npc.name)}" + " · hidden" * npc.hidden


def held_by(ctx: Context, npc: Npc) -> list[Record]:
    return [record for record in ctx.draft.about(npc.id) if not isinstance(record, Merged)]


def itemised(ctx: Context, npc: Npc, records: list[Record]) -> str:
    lines = [f"• {described(ctx, record, about=npc.id)}" for record in records[:TIES_NAMED]]
    return "\n".join(lines + [f"and {len(records) - TIES_NAMED} more"] * (len(records) > TIES_NAMED))


@npc_group.command(Access.TABLE)
def add(
    ctx: Context,
    name: Annotated[str, NewName("Their name")],
    kind: Annotated[Kind, _KIND] = Kind.PERSON,
    note: Annotated[str, Text("A note that only GMs can read")] = "",
    hidden: Annotated[bool, Flag("Keep them from the players until you reveal them (GM only)")] = False,
) -> Card:
    """Add an NPC, a faction or an organisation to the cast."""
    if hidden and not ctx.is_gm:
        raise Refusal("Only a GM can add a hidden NPC.")
    for twin in hidden_npcs(ctx):
        if fold(twin.name) == fold(name):
            reveal = edit.button("Reveal them", npc=twin.id, hidden=False).once()
            raise RefusalWithButtons(f"{twin.name} is already in the cast, hidden.", reveal)
    npc = Npc(ctx.draft.new_id(), name, kind, note, hidden)
    admitted(ctx.draft, npc)
    if not hidden:
        ask_if_close_to_hidden(ctx, name, Button("Add them hidden", ctx.again(hidden=True)).once())
    lines = [f"{MARKS[kind]} " + ctx.tell(f"$npc joined the cast{', hidden' * hidden}.", npc=ctx.draft.put(npc))]
    if note:
        lines.append("The note is kept for GMs to read.")
    return Card(lines=lines, colour=Colour.GOOD)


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
    controls.append(Button("History", Call("history", {"about": npc.id})))
    if npc.hidden:
        controls.append(edit.button("Reveal", npc=npc.id, hidden=False).once())
    footer = npc.kind.capitalize() + " · hidden from players" * npc.hidden
    return Card(f"{MARKS[npc.kind]} {npc.name}", lines, controls, footer=footer, shareable=True)


async def _lately(ctx: Context, npc: Npc) -> list[str]:
    """Always as many lines as there are to be had, since a shorter list would show that some were withheld."""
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


@npc_group.command(Access.GM)
def edit(
    ctx: Context,
    npc: KnownNpc,
    name: Annotated[str | None, NewName("A new name")] = None,
    kind: Annotated[Kind | None, _KIND] = None,
    note: Annotated[str | None, new_note("A note that only GMs can read")] = None,
    hidden: Annotated[bool | None, Flag("True hides them from the players, and False reveals them")] = None,
) -> Card:
    """Rename, hide or reveal an NPC, or change their kind or your note."""
    after = Npc(
        npc.id,
        name or npc.name,
        kind or npc.kind,
        noted(note, npc.note),
        npc.hidden if hidden is None else hidden,
    )
    if after == npc:
        raise Refusal(f"That would change nothing about {npc.name}. Give a new name, kind or note, or set hidden.")
    if after.hidden:
        ctx.draft.drop(*(record for record in held_by(ctx, npc) if record.has_lapsed(ctx.draft)))
    if after.hidden and (unsuited := [record for record in held_by(ctx, npc) if not record.suits_hidden_npc]):
        raise Refusal(f"{npc.name} can't be hidden while these hold:\n{itemised(ctx, npc, unsuited)}")
    if (fold(after.name), after.hidden) != (fold(npc.name), npc.hidden):
        _check_name(ctx, after)
    if fold(after.name) != fold(npc.name) and not (after.hidden or npc.hidden):
        ask_if_close_to_hidden(ctx, after.name)
    ctx.draft.put(after)
    deeds = [
        *["was renamed from $old"] * (after.name != npc.name),
        *[f"became {'an' if after.kind is Kind.ORGANISATION else 'a'} {after.kind}"] * (after.kind != npc.kind),
        *["was hidden" if after.hidden else "was revealed"] * (after.hidden != npc.hidden),
    ]
    lines = [ctx.tell(f"$npc {listed(deeds)}.", npc=after, old=npc.name)] if deeds else []
    if after.note != npc.note:
        told = ctx.tell(f"The note on $npc was {'changed' if after.note else 'removed'}.", npc=after, gm_only=True)
        lines.append(told)
    introduce = Button("Show the table", replace(show.call(npc=npc.id), shared=True))
    return Card(lines=lines, controls=[introduce] * (npc.hidden and not after.hidden), private=not deeds)


def _check_name(ctx: Context, npc: Npc) -> None:
    try:
        admitted(ctx.draft, npc)
    except Refusal as refusal:
        raise Refusal(f"{refusal} If they are one and the same, use `/npc merge`.") from None


@npc_group.command(Access.TABLE)
def list_(ctx: Context, kind: Annotated[Kind | None, Pick("Just one kind")] = None) -> Card:
    """See the cast."""
    found = sorted((npc for npc in npcs(ctx) if kind in (None, npc.kind)), key=lambda npc: fold(npc.name))
    ties = Counter(tie.target for tie in ctx.draft.ties())
    lines = [_line(npc) + f" · {counted(ties[npc.id], 'tie')}" * (npc.id in ties) for npc in found]
    return Card(f"{ctx.campaign.name}: the cast", lines or ["Nobody yet. Add one with `/npc add`."], shareable=True)
