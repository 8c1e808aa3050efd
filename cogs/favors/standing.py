"""/standing"""

from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.lookup import AnyNpc, KnownNpc
from bot.commands.options import Number
from bot.messages.cards import Button, Card, Colour
from cogs.favors.cards import colour_of, level_line, lift_line, standing_line
from rules.core.refusal import Refusal
from rules.favors import standing as rules
from rules.favors.standing import ALLY, NAMES, RIVAL, Standing, level_name, standing_with
from rules.table.cast import Npc

standing = Group("standing", "How NPCs and factions regard the party")


def standings(ctx: Context, *, secrets: bool) -> list[Standing]:
    """The warmest first. Every view reads them through this, since a hidden NPC may have one."""
    seen = [each for each in ctx.draft.all(Standing) if secrets or not ctx.draft.get(Npc, each.npc).hidden]
    return sorted(seen, key=lambda each: -each.level)


def change_standing(ctx: Context, after: Standing) -> str:
    """Stage and journal a level, and return it as before → after."""
    was = standing_with(ctx.draft, after.npc).level
    ctx.draft.put(after)
    moved = "stood at" if was == after.level else f"went from {level_name(was)} to"
    ctx.record(f"The standing with $npc {moved} {level_name(after.level)}.", npc=ctx.draft.get(Npc, after.npc))
    return level_line("Standing", after.level, was)


def _changed(ctx: Context, npc: Npc, after: Standing) -> Card:
    if after == ctx.draft.find(Standing, npc.id):
        end = {RIVAL: ", as low as it goes", ALLY: ", as high as it goes"}.get(after.level, "")
        raise Refusal(f"The standing with {npc.name} is already {level_name(after.level)}{end}.")
    lines = [change_standing(ctx, after)]
    if rules.lifts(ctx.draft, npc.id):
        lines.append(lift_line(ctx, npc.id))
    return Card(npc.label, lines, step_buttons(after), colour_of(after.level))


def step_buttons(now: Standing) -> list[Button]:
    steps = [("Lower", now.level - 1), ("Raise", now.level + 1)]
    return [set_.button(f"{verb} to {NAMES[to]}", npc=now.npc, level=to) for verb, to in steps if to in NAMES]


@standing.command(Access.GM)
def set_(ctx: Context, npc: AnyNpc, level: Annotated[int, Number("From -3 (Rival) to 3 (Ally)", RIVAL, ALLY)]) -> Card:
    """Set how an NPC or faction regards the party."""
    return _changed(ctx, npc, replace(standing_with(ctx.draft, npc.id), level=level))


@standing.command(Access.GM, form="Change a standing")
def adjust(
    ctx: Context,
    npc: KnownNpc,
    change: Annotated[int, Number("Levels up or down, like 1 or -1", RIVAL - ALLY, ALLY - RIVAL)],
) -> Card:
    """Raise or lower the party's standing with an NPC or faction."""
    if not change:
        raise Refusal("A change of 0 would change nothing. Try 1 or -1.")
    return _changed(ctx, npc, rules.moved(standing_with(ctx.draft, npc.id), change))


@standing.command(Access.GM)
def remove(ctx: Context, npc: KnownNpc) -> Card:
    """Stop tracking a standing. They stay in the cast, and count as Neutral."""
    found = ctx.draft.find(Standing, npc.id)
    if not found:
        raise Refusal(f"The party has no standing with {npc.name} to remove.")
    ctx.draft.drop(found)
    told = ctx.tell(f"The standing with $npc, {level_name(found.level)}, was removed.", npc=npc)
    return Card(lines=[told], colour=Colour.QUIET)


@standing.command(Access.TABLE)
def list_(ctx: Context) -> Card:
    """See how everyone regards the party."""
    seen = standings(ctx, secrets=ctx.sees_secrets)
    lines = [standing_line(ctx, each) for each in seen] or ["None yet. A GM sets one with `/standing set`."]
    if lifted := rules.lifted(ctx.draft):
        lines = [*(lift_line(ctx, npc) for npc in lifted), "", *lines]
    secret = any(ctx.draft.get(Npc, each.npc).hidden for each in seen)
    return Card("The party's standing", lines, footer="Anyone else is Neutral", shareable=not secret)
