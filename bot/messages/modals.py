"""A form as Discord shows it, and the values that come back. Each field gets the control that takes the fewest taps."""

from collections.abc import Sequence
from typing import Any

import discord
from discord import ui

from bot.messages.cards import Field, Form
from bot.messages.control_ids import ControlIds
from bot.messages.text import shorten

MAX_LABEL = 45
MAX_HINT = 100
MAX_RADIO_BUTTONS = 5  # Discord allows 10, but they would fill a phone's screen.
MAX_CHECKBOXES = 10
TICKED, UNTICKED = "true", "false"


def modal(form: Form, ids: ControlIds) -> ui.Modal:
    shown = ui.Modal(title=shorten(form.title, MAX_LABEL), custom_id=ids.of_form(form.call))
    for field in form.fields:
        label, hint = shorten(field.label, MAX_LABEL), shorten(field.hint, MAX_HINT)
        shown.add_item(ui.Label(text=label, description=hint or None, component=_control(field)))
    shown.stop()
    return shown


def form_values(data: Any) -> dict[str, str]:
    """What was sent in each field, written as `Field.value` is."""
    controls = (label["component"] for label in data["components"])
    return {control["custom_id"]: _value(control) for control in controls}


def _value(control: Any) -> str:
    value = control.get("value")
    if isinstance(value, bool):
        return TICKED if value else UNTICKED
    return value or "\n".join(control.get("values") or ())


def _control(field: Field) -> ui.Item[ui.Modal]:
    if field.checkbox:
        return ui.Checkbox(custom_id=field.name, default=field.value == TICKED)
    if field.choices:
        return _choice(field, field.value.splitlines())
    return ui.TextInput(
        custom_id=field.name,
        style=discord.TextStyle.paragraph if field.paragraph else discord.TextStyle.short,
        default=field.value or None,
        required=field.required,
        max_length=field.limit,
    )


def _choice(field: Field, chosen: Sequence[str]) -> ui.Item[ui.Modal]:
    name, choices, required = field.name, field.choices, field.required
    least, most = int(required), len(choices) if field.many else 1
    if field.many and len(choices) <= MAX_CHECKBOXES:
        boxes = [discord.CheckboxGroupOption(label=each, default=each in chosen) for each in choices]
        return ui.CheckboxGroup(custom_id=name, options=boxes, required=required, min_values=least, max_values=most)
    if required and 1 < len(choices) <= MAX_RADIO_BUTTONS:  # An optional choice is a select, which can be emptied.
        buttons = [discord.RadioGroupOption(label=each, default=each in chosen) for each in choices]
        return ui.RadioGroup(custom_id=name, options=buttons)
    options = [discord.SelectOption(label=each, default=each in chosen) for each in choices]
    return ui.Select(custom_id=name, options=options, required=required, min_values=least, max_values=most)
