"""/bond check and of-course."""

import re
from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number, Pick, Text
from bot.messages.cards import Card, Colour
from bot.messages.text import escape, signed
from cogs.bonds.cards import title
from cogs.bonds.options import Bonded, bond
from cogs.bonds.vacancy import finish_creation
from rules.bonds.checks import D100, Replaceable, Result, as_one_die, judged
from rules.bonds.meters import ability
from rules.bonds.slots import MAX_VALUE, Bond, as_percent

Shift = Annotated[int, Number("A bonus or penalty to the chance, such as 10 or -20", -MAX_VALUE, MAX_VALUE)]
RolledD100 = Annotated[str | None, Text("What your real dice show, like 47 or 00")]

MARKS = {Result.CRITICAL: " 🌟", Result.MATCHED_SUCCESS: " ✨", Result.MATCHED_FAILURE: " ⚠️", Result.FUMBLE: " 💥"}


def roll_on(ctx: Context, held: Bond, shift: int, rolled: str | None) -> tuple[Result, str, Card]:
    """The result, its words for the history, and a card that shows it."""
    (face,) = ctx.draft.roll(1, D100, rolled and as_one_die(rolled))
    chance = as_percent(held.value + shift)
    result, shown = judged(face, chance), f"{face % D100:02}"
    sums = f" ({held.value}% {signed(shift)})" if shift else ""
    lines = [f"🎲 `{shown}` against **{chance}%**{sums}", f"**{result.capitalize()}.**{MARKS.get(result, '')}"]
    colour = Colour.GOOD if result.succeeds else Colour.BAD
    card = Card(title(ctx, held), lines, colour=colour, footer=finish_creation(ctx, held.pc))
    return result, f"{shown} against {chance}%, a {result}", card


@bond.command(Access.TABLE)
def check(
    ctx: Context,
    character: Playing,
    target: Bonded,
    instead_of: Annotated[Replaceable | None, Pick("The ability that the bond stands in for")] = None,
    shift: Shift = 0,
    rolled: RolledD100 = None,
) -> Card:
    """Roll d100 against a bond, when its target is involved."""
    _, outcome, card = roll_on(ctx, ctx.draft.get(Bond, character.id, target.id), shift, rolled)
    standing_in = f" instead of {instead_of}" if instead_of else ""
    ctx.record(f"$pc checked the bond with $target{standing_in}: {outcome}.", pc=character, target=target)
    if instead_of:
        card.lines = [f"Instead of {instead_of} ({ability(ctx.draft, character.id, instead_of)}%)", *card.lines]
    return card


@bond.command(Access.TABLE)
def of_course(
    ctx: Context, character: Playing, target: Bonded, claim: Annotated[str, Text("Of course I can… what, and why?")]
) -> Card:
    """Do something with no roll, because of whom you know."""
    held = ctx.draft.get(Bond, character.id, target.id)
    claim = re.sub(r"(?i)^(?:of course,? )?I can[ .…]+(?=\w)", "", claim)
    ctx.record("$pc counted on $target: of course I can $claim", pc=character, target=target, claim=claim)
    return Card(
        title(ctx, held), [f"> **Of course I can** {escape(claim)}"], colour=Colour.GOOD, footer="No roll needed"
    )
