"""The form that shares points out, whether to place them or to lose them."""

from collections.abc import Collection, Mapping, Sequence

from bot.commands.action import Action
from bot.commands.options import whole_number
from bot.messages.cards import Button, Call, Field, Form
from bot.messages.pages import chunks
from rules.core.refusal import Refusal
from rules.reliance.motivations import MAX_SCORE

FORM_FIELDS = 5  # Discord's limit.


def split_field(pile: int, label: str, hint: str) -> Field:
    return Field(str(pile), label, hint=hint, required=False, limit=len(str(MAX_SCORE)) + 2)


def split_buttons(action: Action, label: str, pc: int, fields: int) -> list[Button]:
    """One for each form that so many fields need."""
    if fields <= FORM_FIELDS:
        return [action.button(label, character=pc)] if fields else []
    spans = chunks(range(1, fields + 1), FORM_FIELDS)
    return [
        action.button(f"{label} ({span[0]}{f'–{span[-1]}' if len(span) > 1 else ''})", character=pc, part=part)
        for part, span in enumerate(spans)
    ]


def split_form(title: str, call: Call, fields: Sequence[Field], part: int) -> Form:
    parts = chunks(fields, FORM_FIELDS)
    return Form(title, call, parts[min(part, len(parts) - 1)])


def read_split(answers: Mapping[str, str], piles: Collection[int]) -> dict[int, int]:
    typed = {int(pile): whole_number(text or "0", "Each share", 0, MAX_SCORE) for pile, text in answers.items()}
    split = {pile: points for pile, points in typed.items() if points}
    if not split:
        raise Refusal("Every box was empty or 0, so nothing has changed.")
    if not all(pile in piles for pile in split):
        raise Refusal("That form is out of date, so nothing has changed.")
    return split
