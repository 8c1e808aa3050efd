"""/standing"""

from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group
from bot.actions.lookup import AnyNpc, KnownNpc
from bot.actions.options import Number
from bot.messages.cards import Button, Card, Colour
from cogs.favors.cards import colour_of, level_line, lift_line, standing_line
from rules.core.refusal import Refusal
from rules.favors import standing as rules
from rules.favors.standing import ALLY, NAMES, RIVAL, Standing, level_name, standing_with
from rules.table.cast import Npc

standing = Group("standing", "How NPCs and factions regard the party")


def standings(act: Act, *, secrets: bool) -> list[Standing]:
    """The warmest first. Every view reads them through this, since a hidden NPC may have one."""
    seen = [each for each in act.ledger.all(Standing) if secrets or not act.ledger.get(Npc, each.npc).hidden]
    return sorted(seen, key=lambda each: -each.level)


def change_standing(act: Act, after: Standing) -> str:
    """Stage and journal a level, and return it as before → after."""
    was = standing_with(act.ledger, after.npc).level
    act.put(after)
    moved = "stood at" if was == after.level else f"went from {level_name(was)} to"
    act.record(f"The standing with $npc {moved} {level_name(after.level)}.", npc=act.ledger.get(Npc, after.npc))
    return level_line("Standing", after.level, was)


def _changed(act: Act, npc: Npc, after: Standing) -> Card:
    if after == act.ledger.find(Standing, npc.id):
        end = {RIVAL: ", as low as it goes", ALLY: ", as high as it goes"}.get(after.level, "")
        raise Refusal(f"The standing with {npc.name} is already {level_name(after.level)}{end}.")
    lines = [change_standing(act, after)]
    if rules.lifts(act.ledger, npc.id):
        lines.append(lift_line(act, npc.id))
    return Card(npc.label, lines, step_buttons(after), colour_of(after.level))


def step_buttons(now: Standing) -> list[Button]:
    steps = [("Lower", now.level - 1), ("Raise", now.level + 1)]
    return [set_.button(f"{verb} to {NAMES[to]}", npc=now.npc, level=to) for verb, to in steps if to in NAMES]


@standing.command(Access.GM)
def set_(act: Act, npc: AnyNpc, level: Annotated[int, Number("From -3 (Rival) to 3 (Ally)", RIVAL, ALLY)]) -> Card:
    """Set how an NPC or faction regards the party."""
    return _changed(act, npc, replace(standing_with(act.ledger, npc.id), level=level))


@standing.command(Access.GM, form="Change a standing")
def adjust(
    act: Act,
    npc: KnownNpc,
    change: Annotated[int, Number("Levels up or down, like 1 or -1", RIVAL - ALLY, ALLY - RIVAL)],
) -> Card:
    """Raise or lower the party's standing with an NPC or faction."""
    if not change:
        raise Refusal("A change of 0 would change nothing. Try 1 or -1.")
    return _changed(act, npc, rules.moved(standing_with(act.ledger, npc.id), change))


@standing.command(Access.GM)
def remove(act: Act, npc: KnownNpc) -> Card:
    """Stop tracking a standing. They stay in the cast, and count as Neutral."""
    found = act.ledger.find(Standing, npc.id)
    if not found:
        raise Refusal(f"The party has no standing with {npc.name} to remove.")
    act.drop(found)
    told = act.tell(f"The standing with $npc, {level_name(found.level)}, was removed.", npc=npc)
    return Card(lines=[told], colour=Colour.QUIET)


@standing.command(Access.TABLE)
def list_(act: Act) -> Card:
    """See how everyone regards the party."""
    seen = standings(act, secrets=act.sees_secrets)
    lines = [standing_line(act, each) for each in seen] or ["None yet. A GM sets one with `/standing set`."]
    if lifted := rules.lifted(act.ledger):
        lines = [*(lift_line(act, npc) for npc in lifted), "", *lines]
    secret = any(act.ledger.get(Npc, each.npc).hidden for each in seen)
    return Card("The party's standing", lines, footer="Anyone else is Neutral", shareable=not secret)
