"""/map: whose ties to draw, and what to say of them."""

import textwrap
from collections.abc import Sequence
from typing import Annotated, Any

from msgspec.structs import replace

from bot.cog import Mechanic, mechanics
from bot.commands.access import Access
from bot.commands.action import command
from bot.commands.context import Context
from bot.commands.lookup import Among, cast
from bot.commands.options import Option, best_matches
from bot.messages.cards import Button, Card, Control, File, Later, Menu
from bot.messages.pages import MENU
from bot.messages.text import counted, listed, shorten
from cogs.common.ties import end_name, short_label, strongest_first, tie_line
from cogs.map import drawing
from cogs.map.graph import Box, graph_of
from cogs.map.queue import MapQueue
from cogs.map.selection import Selection, around, select
from rules.core.fields import MAX_NAME
from rules.core.names import part_matches, tidy
from rules.core.records import Tie, Tone
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure, Kind, Npc, Status, figure, party
from rules.table.npc_ties import npc_ties

MAX_SPELLED_OUT = 10
MAX_ALT_TEXT = 1024
MAX_CHARACTER_BUTTONS = 10
NO_PICTURE = "This is the map in words, because pygraphviz, which draws it, is not installed where I run."

_QUEUE = MapQueue()


class _OneMechanic(Option):
    """A mechanic, by its title or a part of that."""

    suggests = True
    high = MAX_NAME

    def suggest(self, ctx: Context, typed: str) -> Sequence[str]:
        return best_matches(typed, [each.title for each in mechanics(ctx)])

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> Mechanic:
        known, typed = mechanics(ctx), tidy(str(value))
        found = [each for each in known if each.key == typed.casefold()]
        found = found or [known[index] for index in part_matches(typed, [each.title for each in known])]
        if len(found) != 1:
            raise Refusal(f"The mechanic must be one of: {', '.join(each.title for each in known)}.")
        return found[0]


@command(Access.TABLE)
def map_(
    ctx: Context,
    focus: Annotated[Figure | None, Among("Just this name and those around it", cast, "Nobody is called {}.")] = None,
    mechanic: Annotated[Mechanic | None, _OneMechanic("Just this mechanic's ties")] = None,
) -> Card | Later:
    """See a picture of who is tied to whom."""
    ties = _ties(ctx, mechanic)
    if focus:
        ties = around(focus.id, ties)
    if not ties:
        whose = focus.name if focus else "This campaign"
        of_what = f" of {mechanic.title}" if mechanic else ""
        raise Refusal(f"{whose} has no ties{of_what} to draw yet. `/help` shows how to start.")
    title = f"Around {focus.name}" if focus else f"{ctx.campaign.name}: who is tied to whom"
    title += f" ({mechanic.title})" if mechanic else ""
    active = [pc.id for pc in party(ctx.draft)]
    characters = {pc.id for pc in ctx.draft.all(Character)}
    shown = select(ties, [focus.id] if focus else active, characters, focus.id if focus else None)
    controls = _controls(ctx, shown, focus, mechanic)
    if not drawing.is_installed():
        return Card(title, [NO_PICTURE, *_spelled_out(ctx, strongest_first(ties))], controls, shareable=True)

    own = [tie for tie in shown.ties if focus and focus.id in (tie.source, tie.target)]
    lines = _spelled_out(ctx, own) if len(own) <= MAX_SPELLED_OUT else []
    if len(shown.ties) < len(ties):
        lines.append(f"Showing {len(shown.ties)} of {len(ties)} ties. For the rest, pick a name or a mechanic.")
    alt_text = _alt_text(ctx, shown)
    picture = _QUEUE.add(_graph(ctx, shown, focus), ctx.campaign.guild, ctx.user.id)

    async def drawn() -> Card:
        return Card(title, lines, controls, shareable=True, file=File("map.png", await picture, alt_text))

    return Later(drawn)


def _ties(ctx: Context, mechanic: Mechanic | None) -> list[Tie]:
    """The ties that this reader may see."""
    if mechanic:
        return _party_ties(ctx, [mechanic])
    among_npcs = [tie.as_tie() for tie in npc_ties(ctx.draft, secrets=ctx.sees_secrets)]
    return _party_ties(ctx, mechanics(ctx)) + among_npcs


def _party_ties(ctx: Context, of: Sequence[Mechanic], about: Figure | None = None) -> list[Tie]:
    unseen = set() if ctx.sees_secrets else {npc.id for npc in ctx.draft.all(Npc) if npc.hidden}
    ties = ctx.draft.ties(about.id if about else None, mechanics=[each.key for each in of])
    return [tie for tie in ties if tie.target not in unseen]


def _spelled_out(ctx: Context, ties: Sequence[Tie]) -> list[str]:
    return [tie_line(ctx, replace(tie, note="")) for tie in ties]


def _figures(ctx: Context, shown: Selection) -> list[Figure]:
    return [found for who in shown.names if (found := figure(ctx.draft, who))]


def _graph(ctx: Context, shown: Selection, focus: Figure | None) -> bytes:
    standings = {tie.target: tie for tie in shown.standings}
    boxes = {who.id: _box(who, standings.get(who.id), focused=who == focus) for who in _figures(ctx, shown)}
    # An NPC's tie is in a GM's words, which are kept whole.
    lines = [
        tie if ctx.draft.find(Npc, tie.source) else replace(tie, label=short_label(ctx, tie)) for tie in shown.lines
    ]
    return graph_of(boxes, lines)


def _box(who: Figure, standing: Tie | None, *, focused: bool) -> Box:
    if isinstance(who, Character):
        return Box(who.name, "retired" if who.retired else "", is_character=True, focused=focused)
    marks = (
        standing.label.removesuffix(" standing") if standing else "",
        who.kind if who.kind is not Kind.PERSON else "",
        who.status if who.status is not Status.PRESENT else "",
        "hidden" if who.hidden else "",
    )
    return Box(
        who.name, " · ".join(filter(None, marks)), tone=standing.tone if standing else Tone.NEUTRAL, focused=focused
    )


def _controls(ctx: Context, shown: Selection, focus: Figure | None, mechanic: Mechanic | None) -> list[Control]:
    """Buttons that focus on a character, and menus for the NPCs on this map and for the mechanics."""

    def button(label: str, who: Figure | None, only: Mechanic | None) -> Button:
        return map_.button(label, focus=who.id if who else None, mechanic=only.key if only else None)

    others = [who for who in _figures(ctx, shown) if who != focus]
    pcs = [button(who.name, who, mechanic) for who in others if isinstance(who, Character)]
    npcs = [button(who.label, who, mechanic) for who in others if isinstance(who, Npc)]
    in_use = [each for each in mechanics(ctx) if _party_ties(ctx, [each], about=focus)]
    controls: list[Control] = [button("Whole map", None, None)] if focus or mechanic else []
    controls += pcs if len(pcs) < MAX_CHARACTER_BUTTONS else [Menu("Focus on a character…", pcs[:MENU])]
    if npcs:
        controls.append(Menu("Focus on an NPC…", npcs[:MENU]))
    if not mechanic and len(in_use) > 1:
        controls.append(Menu("Just one mechanic…", [button(each.title, focus, each) for each in in_use]))
    return controls


def _alt_text(ctx: Context, shown: Selection) -> str:
    """Every character, and then as many ties as Discord allows."""
    pcs = [shorten(who.name, 30) for who in _figures(ctx, shown) if isinstance(who, Character)]
    sentences = [f"A map of {counted(len(shown.ties), 'tie')}" + (f", with {listed(pcs)}." if pcs else ".")]
    for tie in shown.ties:
        source, target = (shorten(end_name(ctx, who), 30) for who in (tie.source, tie.target))
        sentences.append(f"{source} {'and' if tie.mutual else 'to'} {target}: {tie.label}.")
    return textwrap.shorten(" ".join(sentences), MAX_ALT_TEXT, placeholder="…")
