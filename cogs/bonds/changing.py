"""/bond nourish, neglect, abuse, describe and end."""

from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Text
from bot.messages.cards import Button, Card, Colour, with_buttons
from cogs.bonds.cards import gauge, quoted, title
from cogs.bonds.options import Bonded, Description, bond
from rules.bonds.checks import Coercion
from rules.bonds.slots import MAX_VALUE, STEP, Bond, nourished, weakened
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure

Amount = Annotated[int, Number(f"By how many points ({STEP} if left out)", 1, MAX_VALUE)]
Reason = Annotated[str, Text("What happened")]


def _changed(ctx: Context, pc: Character, target: Figure, after: Bond, verb: str, reason: str) -> Card:
    before = ctx.draft.get(Bond, *after.key)
    ctx.draft.put(after)
    words = f"$pc {verb} the bond with $target: {before.value}% → {after.value}%." + (" $reason" if reason else "")
    ctx.record(words, pc=pc, target=target, reason=reason)
    lines = [f"The bond is **{verb}**.", *quoted(reason), gauge(before.value, after.value)]
    if after.value == 0:
        lines.append("Nothing is left of it. End it, or try to mend it?")
    colour = Colour.GOOD if after.value > before.value else Colour.BAD
    return Card(title(ctx, after), lines, change_buttons(after), colour)


def change_buttons(held: Bond) -> list[Button]:
    which = {"character": held.pc, "target": held.target}
    up = nourish.button(f"Nourish +{STEP}", **which)
    if held.value == 0:
        return [up, _end_button(held)]
    return [up, neglect.button(f"Neglect −{STEP}", **which), abuse.button(f"Abuse −{STEP}", **which)]


def _weaken(ctx: Context, pc: Character, target: Figure, amount: int, verb: str, reason: str) -> Card:
    before = ctx.draft.get(Bond, pc.id, target.id)
    with with_buttons(_end_button(before)):
        after = weakened(before, amount)
    return _changed(ctx, pc, target, after, verb, reason)


@bond.command(Access.TABLE, form="Nourish a bond")
def nourish(ctx: Context, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Strengthen a bond that you have cared for."""
    after = nourished(ctx.draft.get(Bond, character.id, target.id), amount)
    return _changed(ctx, character, target, after, "nourished", reason)


@bond.command(Access.TABLE, form="Neglect a bond")
def neglect(ctx: Context, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Weaken a bond that you have let slide."""
    return _weaken(ctx, character, target, amount, "neglected", reason)


@bond.command(Access.TABLE, form="Abuse a bond")
def abuse(ctx: Context, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Weaken a bond that you have betrayed or leaned on too hard."""
    return _weaken(ctx, character, target, amount, "abused", reason)


@bond.command(Access.TABLE)
def describe(ctx: Context, character: Playing, target: Bonded, description: Description) -> Card:
    """Reword a bond, keeping its slot and value."""
    before = ctx.draft.get(Bond, character.id, target.id)
    if description == before.description:
        raise Refusal("That is already how the bond is described.")
    after = ctx.draft.put(replace(before, description=description))
    ctx.record("$pc reworded the bond with $target: $description", pc=character, target=target, description=description)
    return Card(title(ctx, after), [*quoted(description), gauge(after.value, after.value)])


@bond.command(Access.TABLE)
def end(ctx: Context, character: Playing, target: Bonded) -> Card:
    """End a bond, or record its loss, and free its slot."""
    return _end(ctx, character, target)


def _end_button(spent: Bond) -> Button:
    return end_spent.button("End the bond", character=spent.pc, target=spent.target).danger().once()


@control("bond.end", Access.TABLE)
def end_spent(ctx: Context, character: Playing, target: Bonded) -> Card:
    if value := ctx.draft.get(Bond, character.id, target.id).value:
        raise Refusal(f"That bond is back at {value}%. To end it anyway, use `/bond end`.")
    return _end(ctx, character, target)


def _end(ctx: Context, pc: Character, target: Figure) -> Card:
    ended = ctx.draft.get(Bond, pc.id, target.id)
    ctx.draft.drop(ended)
    told = ctx.tell(f"$pc ended the {ended.slot} bond with $target, at {ended.value}%.", pc=pc, target=target)
    lines = [told, "The slot is free."]
    if unanswered := ctx.draft.find(Coercion, *ended.key):
        ctx.draft.drop(unanswered)
        lines.append("The coercion that waited for an answer ends with it.")
    return Card(lines=lines, colour=Colour.QUIET)
