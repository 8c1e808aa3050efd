"""/map: which ties to draw, and what to say of them."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import command
from bot.commands.context import Context
from bot.commands.lookup import Among, cast
from bot.messages.cards import Card, File, Later
from bot.messages.text import counted, shorten
from cogs.common.ties import end_name, strongest_first, tie_line
from cogs.map import graph as drawing
from cogs.map.queue import MapQueue
from rules.core.records import Tie
from rules.core.refusal import Refusal
from rules.table.cast import Figure, figure

# As much as can be read on a phone.
MAX_TIES = 32
MAX_NAMES = 22
MAX_SPELLED_OUT = 10
MAX_ALT_TEXT = 1024

_QUEUE = MapQueue()


@command(Access.TABLE)
def map_(
    ctx: Context,
    focus: Annotated[Figure | None, Among("Just this name and those around it", cast, "Nobody is called {}.")] = None,
) -> Later:
    """See a picture of who is tied to whom."""
    known = {None, *(who.id for who in cast(ctx))}
    ties = strongest_first(tie for tie in ctx.draft.ties() if tie.target in known and tie.source in known)
    if focus:
        ties = _around(focus.id, ties)
    if not ties:
        raise Refusal(
            f"{focus.name if focus else 'This campaign'} has no ties to draw yet. `/help` shows how to start."
        )
    shown = _readable(ties)
    figures = {who: figure(ctx.draft, who) if who is not None else None for tie in shown for who in _ends(tie)}
    graph = drawing.graph_of(figures, shown, focus.id if focus else None)
    title = f"Around {focus.name}" if focus else f"{ctx.campaign.name}: who is tied to whom"
    # Words on the lines would hide the lines, so a few ties are spelled out beside the picture.
    few = [tie for tie in shown if not focus or focus.id in _ends(tie)]
    lines = [tie_line(ctx, replace(tie, note="")) for tie in few] if len(few) <= MAX_SPELLED_OUT else []
    if len(shown) < len(ties):
        closer = "" if focus else " For a closer look, give `/map` a focus."
        lines.append(f"Showing {len(shown)} of {len(ties)} ties: the strongest, and others among those names.{closer}")
    alt_text = _alt_text(ctx, shown)
    picture = _QUEUE.add(graph, ctx.campaign.guild, ctx.user.id)

    async def drawn() -> Card:
        return Card(title, lines, shareable=True, file=File("map.png", await picture, alt_text))

    return Later(drawn)


def _ends(tie: Tie) -> tuple[int | None, int]:
    return tie.source, tie.target


def _around(focus: int, ties: Sequence[Tie]) -> list[Tie]:
    """Its own ties first, and then those among its neighbours."""
    own = [tie for tie in ties if focus in _ends(tie)]
    near = {None, *(who for tie in own for who in _ends(tie))} - {focus}
    return own + [tie for tie in ties if tie.source in near and tie.target in near]


def _readable(ties: Sequence[Tie]) -> list[Tie]:
    """The first of them until the map is full of names, and then any more that join those names."""
    names: set[int | None] = set()
    shown: list[Tie] = []
    for tie in ties:
        if len(names.union(_ends(tie))) <= MAX_NAMES and len(shown) < MAX_TIES:
            names.update(_ends(tie))
            shown.append(tie)
    return shown


def _alt_text(ctx: Context, ties: Sequence[Tie]) -> str:
    text = f"A map of {counted(len(ties), 'tie')}."
    for tie in ties:
        source, target = (shorten(end_name(ctx, who), 30) for who in _ends(tie))
        sentence = f" {source} {'and' if tie.mutual else 'to'} {target}: {tie.label}."
        if len(text + sentence) >= MAX_ALT_TEXT:
            return text + "…"
        text += sentence
    return text
