"""/complication"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.lookup import Among, AnyNpc, Looking, choice_of
from bot.commands.options import Pick
from bot.messages.cards import Button, Card, Colour, RefusalWithButtons
from bot.messages.pages import MENU
from bot.messages.text import shorten
from cogs.favors.cards import TITLES, complication_line, dated_title, effect, holdings
from cogs.favors.standing import change_standing
from rules.core.refusal import Refusal
from rules.favors import complications as rules
from rules.favors.complications import Complication, Trouble
from rules.favors.downtime import this_downtime
from rules.favors.standing import NEUTRAL, standing_with
from rules.table.cast import Character, Npc

complication = Group("complication", "What failed carousing has left behind")


class Escape(StrEnum):
    FINE = "pay the fine"
    HIDING = "lie low"


# The button that ends each, and what the history then says.
ENDINGS = {
    Trouble.FRIEND_IN_NEED: ("We helped them", "The party helped $pc's friend out of trouble, which freed a Favor."),
    Trouble.GRUDGE: ("We appeased them", "The party appeased $npc, whom $pc had offended."),
    Trouble.WANTED: ("Pay the fine", "$pc paid a fine of one coin, and the law lost interest."),
    Trouble.BLACKLISTED: ("Made amends", "$pc made amends, and was taken off the blacklist."),
    Trouble.DEBT: ("Repaid the favor", "$pc's debt was repaid, which freed a Favor."),
    Trouble.AILMENT: ("Found a cure", "$pc was cured of an ailment."),
}


class Listed(NamedTuple):
    id: int
    label: str


def _listed(ctx: Context, each: Complication) -> Listed:
    return Listed(each.id, f"{shorten(ctx.name(each.pc), 60)}: {dated_title(each)}")


def _unresolved(ctx: Context) -> Sequence[Listed]:
    return [_listed(ctx, each) for each in ctx.draft.all(Complication)]


def _awaiting_enemy(ctx: Context) -> Sequence[Listed]:
    return [_listed(ctx, each) for each in ctx.draft.all(Complication) if each.awaits_enemy]


Unresolved = Annotated[Listed, Among("Which one", _unresolved, "No open complication matches {}.")]
Grudge = Annotated[Listed, Among("Which one", _awaiting_enemy, "No complication matching {} needs an enemy.")]


def ways_out(each: Complication) -> list[Button]:
    if each.awaits_enemy:
        return [pick_enemy.button("GM: pick the enemy", complication=each.id).primary()]
    label, _ = ENDINGS[each.trouble]
    if each.trouble is not Trouble.WANTED:
        return [resolve.button(label, complication=each.id)]
    fine = resolve.button(label, complication=each.id, law=Escape.FINE)
    return [fine] if each.hiding_through else [fine, resolve.button("Lie low", complication=each.id, law=Escape.HIDING)]


def exits_of(ctx: Context, several: Sequence[Complication]) -> list[Button]:
    """The ways out of the oldest, each labelled with whose it is. `/complication resolve` reaches the rest."""
    return [
        button._replace(label=f"{button.label} · {ctx.name(each.pc)}, downtime {each.downtime}")
        for each in several[:MENU]
        for button in ways_out(each)
    ]


@complication.command(Access.TABLE)
def list_(ctx: Context, character: Looking = None) -> Card:
    """See the party's complications, and the way out of each."""
    found = ctx.draft.of(Complication, character.id) if character else ctx.draft.all(Complication)
    lines = [complication_line(ctx, each) for each in found] or ["None. Only a failed `/carouse` brings one."]
    title = f"{character.name}'s complications" if character else "The party's complications"
    return Card(title, lines, choice_of(exits_of(ctx, found), "Resolve one"), shareable=True)


@complication.command(Access.TABLE)
def resolve(
    ctx: Context,
    complication: Unresolved,
    law: Annotated[Escape | None, Pick("If wanted: how to shake them off")] = None,
) -> Card:
    """End a complication, once the story has dealt with it."""
    found = ctx.draft.get(Complication, complication.id)
    pc = ctx.draft.get(Character, found.pc)
    if found.trouble not in rules.SHARED:
        ctx.play(pc)
    if found.trouble is Trouble.WANTED and not law:
        raise RefusalWithButtons(
            f"How does {pc.name} shake off the law?", *(button.once() for button in ways_out(found))
        )
    if found.trouble is not Trouble.WANTED and law:
        raise RefusalWithButtons("That complication is not with the law, and has its own way out.", *ways_out(found))
    if law is Escape.HIDING:
        hiding = ctx.draft.put(rules.lying_low(found, this_downtime(ctx.draft)))
        lines = [ctx.tell("$pc went into hiding from the law.", pc=pc), effect(ctx, hiding)]
        return Card(lines=lines, colour=Colour.MIXED)
    if found.awaits_enemy:
        return _waived(ctx, found, pc)
    return _ended(ctx, found, pc)


def _waived(ctx: Context, grudge: Complication, pc: Character) -> Card:
    if not ctx.is_gm:
        raise Refusal("There is nobody to appease yet. A GM first says who, with `/complication enemy`.")
    ctx.draft.drop(grudge)
    return Card(lines=[ctx.tell("$pc was let off making an enemy.", pc=pc)], colour=Colour.QUIET)


def _ended(ctx: Context, found: Complication, pc: Character) -> Card:
    ctx.draft.drop(found)
    _, words = ENDINGS[found.trouble]
    if not found.enemy:
        return Card(lines=[ctx.tell(words, pc=pc)], colour=Colour.GOOD, footer=holdings(ctx) if found.locks else "")
    told = ctx.tell(words, pc=pc, npc=ctx.draft.get(Npc, found.enemy))
    level = change_standing(ctx, rules.appeased(standing_with(ctx.draft, found.enemy)))
    return Card(lines=[told, level], colour=Colour.GOOD)


@complication.command(Access.GM, form="Who takes offence?")
def enemy(ctx: Context, complication: Grudge, npc: AnyNpc) -> Card:
    """Say which Neutral NPC or faction a failed carouse has turned against the party."""
    grudge = ctx.draft.put(replace(ctx.draft.get(Complication, complication.id), enemy=npc.id))
    told = ctx.tell("$pc offended $npc while carousing.", pc=ctx.draft.get(Character, grudge.pc), npc=npc)
    level = change_standing(ctx, rules.offended(npc, standing_with(ctx.draft, npc.id)))
    return Card(TITLES[Trouble.GRUDGE], [told, level], ways_out(grudge), Colour.BAD)


@control("complication.pick", Access.GM)
def pick_enemy(ctx: Context, complication: Grudge) -> Card:
    neutral = [n for n in ctx.draft.all(Npc) if not n.hidden and standing_with(ctx.draft, n.id).level == NEUTRAL]
    picks = [enemy.button(npc.name, complication=complication.id, npc=npc.id).once() for npc in neutral[:MENU]]
    controls = [*choice_of(picks), enemy.button("Type a name", complication=complication.id).primary()]
    return Card("Who takes offence?", ["Pick someone Neutral, or type any name. A new one joins the cast."], controls)
