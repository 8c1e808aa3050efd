"""Rolling a check and showing it, for a carouse or a negotiation."""

from typing import Annotated

from bot.commands.context import Context
from bot.commands.options import Number
from bot.messages.cards import Colour, Field
from bot.messages.text import counted, dice, signed
from rules.core.dice import Faces
from rules.favors.checks import MAX_DICE, USUAL_DICE, Check, Outcome
from rules.table.campaign import Checks

Dice = Annotated[int | None, Number("Your skill's dice (1 if left out), or its bonus to 2d6 (0)", -MAX_DICE, MAX_DICE)]

COLOURS = {Outcome.FULL: Colour.GOOD, Outcome.PARTIAL: Colour.MIXED, Outcome.FAILURE: Colour.BAD}


def dice_field(ctx: Context, given: int | None = None) -> Field:
    style = ctx.campaign.checks
    label = "Your skill's dice" if style is Checks.POOL else "Your skill's bonus"
    return Field("dice", label, str(USUAL_DICE[style] if given is None else given), required=False, limit=3)


def roll_lines(check: Check, faces: Faces, source: str) -> list[str]:
    """Every die, and how they were read. `source` is where the modifier came from."""
    modifier = f" {signed(check.modifier)} for {source}" if check.modifier else ""
    result = check.result(faces)
    if check.style is Checks.TWO_D6:
        skill = f" {signed(check.dice)} for skill" if check.dice else ""
        return [f"{dice(faces)}{skill}{modifier} = **{result}**"]
    pool = counted(check.dice, "die", "dice").replace("-", "−") + modifier
    reading = "the highest counts" if check.takes_highest else "roll two, and the lower counts"
    shown = dice(faces, standing_out=[result])
    if len(faces) > 1:
        return [f"{pool}: {reading}", shown]
    return [f"{pool}: {shown}"]


def verdict(check: Check, faces: Faces) -> str:
    return f"**{'Critical! ' if check.is_critical(faces) else ''}{check.judged(faces).capitalize()}.**"
