"""/bond nourish, neglect, abuse, describe and end."""

from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.lookup import Playing
from bot.actions.options import Number, Text
from bot.messages.cards import Button, Card, Colour, offering
from cogs.bonds.cards import gauge, quoted, title
from cogs.bonds.options import Bonded, Description, bond
from rules.bonds.checks import Coercion
from rules.bonds.slots import MAX_VALUE, STEP, Bond, nourished, weakened
from rules.core.refusal import Refusal
from rules.table.cast import Character, Figure

Amount = Annotated[int, Number(f"By how many points ({STEP} if left out)", 1, MAX_VALUE)]
Reason = Annotated[str, Text("What happened")]


def _changed(act: Act, pc: Character, target: Figure, after: Bond, verb: str, reason: str) -> Card:
    before = act.ledger.get(Bond, *after.key)
    act.put(after)
    words = f"$pc {verb} the bond with $target: {before.value}% → {after.value}%." + (" $reason" if reason else "")
    act.record(words, pc=pc, target=target, reason=reason)
    lines = [f"The bond is **{verb}**.", *quoted(reason), gauge(before.value, after.value)]
    if after.value == 0:
        lines.append("Nothing is left of it. End it, or try to mend it?")
    colour = Colour.GOOD if after.value > before.value else Colour.BAD
    return Card(title(act, after), lines, change_buttons(after), colour)


def change_buttons(held: Bond) -> list[Button]:
    which = {"character": held.pc, "target": held.target}
    up = nourish.button(f"Nourish +{STEP}", **which)
    if held.value == 0:
        return [up, _end_button(held)]
    return [up, neglect.button(f"Neglect −{STEP}", **which), abuse.button(f"Abuse −{STEP}", **which)]


def _weaken(act: Act, pc: Character, target: Figure, amount: int, verb: str, reason: str) -> Card:
    before = act.ledger.get(Bond, pc.id, target.id)
    with offering(_end_button(before)):
        after = weakened(before, amount)
    return _changed(act, pc, target, after, verb, reason)


@bond.command(Access.TABLE, form="Nourish a bond")
def nourish(act: Act, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Strengthen a bond that you have cared for."""
    after = nourished(act.ledger.get(Bond, character.id, target.id), amount)
    return _changed(act, character, target, after, "nourished", reason)


@bond.command(Access.TABLE, form="Neglect a bond")
def neglect(act: Act, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Weaken a bond that you have let slide."""
    return _weaken(act, character, target, amount, "neglected", reason)


@bond.command(Access.TABLE, form="Abuse a bond")
def abuse(act: Act, character: Playing, target: Bonded, amount: Amount = STEP, reason: Reason = "") -> Card:
    """Weaken a bond that you have betrayed or leaned on too hard."""
    return _weaken(act, character, target, amount, "abused", reason)


@bond.command(Access.TABLE)
def describe(act: Act, character: Playing, target: Bonded, description: Description) -> Card:
    """Reword a bond, keeping its slot and value."""
    before = act.ledger.get(Bond, character.id, target.id)
    if description == before.description:
        raise Refusal("That is already how the bond is described.")
    after = act.put(replace(before, description=description))
    act.record("$pc reworded the bond with $target: $description", pc=character, target=target, description=description)
    return Card(title(act, after), [*quoted(description), gauge(after.value, after.value)])


@bond.command(Access.TABLE)
def end(act: Act, character: Playing, target: Bonded) -> Card:
    """End a bond, or record its loss, and free its slot."""
    return _end(act, character, target)


def _end_button(spent: Bond) -> Button:
    return end_spent.button("End the bond", character=spent.pc, target=spent.target).danger().once()


@control("bond.end", Access.TABLE)
def end_spent(act: Act, character: Playing, target: Bonded) -> Card:
    if value := act.ledger.get(Bond, character.id, target.id).value:
        raise Refusal(f"That bond is back at {value}%. To end it anyway, use `/bond end`.")
    return _end(act, character, target)


def _end(act: Act, pc: Character, target: Figure) -> Card:
    ended = act.ledger.get(Bond, pc.id, target.id)
    act.drop(ended)
    told = act.tell(f"$pc ended the {ended.slot} bond with $target, at {ended.value}%.", pc=pc, target=target)
    lines = [told, "The slot is free."]
    if unanswered := act.ledger.find(Coercion, *ended.key):
        act.drop(unanswered)
        lines.append("The coercion that waited for an answer ends with it.")
    return Card(lines=lines, colour=Colour.QUIET)
