"""The form that opens when a button leaves out a required option."""

from collections.abc import Collection
from typing import TypeGuard

from msgspec.structs import replace

from bot.commands.context import Context
from bot.commands.lookup import Among, KnownOrNew
from bot.commands.options import Number, Option, Pick, Text
from bot.commands.parameters import Parameter
from bot.messages.cards import Field, Form
from bot.messages.pages import MENU
from bot.messages.text import shorten
from rules.core.refusal import Refusal

MAX_FIELDS = 5
NAME_IN_TITLE = 18


def form_for(ctx: Context, title: str, parameters: Collection[Parameter]) -> Form:
    """Who acts and on what are settled first, so that nobody fills in a form only to be refused."""
    given = ctx.call.options
    for name, option, wanted, _ in parameters:
        if option.implied:
            title += f" · {shorten(option.read(ctx, name, given.get(name), wanted).name, NAME_IN_TITLE)}"
        elif name in given and _is_a_lookup(option):
            option.read(ctx, name, given[name], wanted)
    left = [each for each in parameters if each.name not in given]
    fields = [_needed(ctx, each) for each in left if each.required]
    fields += (_optional(each) for each in left if not each.required and _suits_a_form(each))
    return Form(title, replace(ctx.again(), once=ctx.call.once), fields[:MAX_FIELDS])


def _is_a_lookup(option: Option) -> TypeGuard[Among]:
    return isinstance(option, Among) and not isinstance(option, KnownOrNew)


def _field(parameter: Parameter) -> Field:
    field = parameter.option.field(parameter.name, parameter.wanted)
    return field._replace(label=field.label.replace("Npc", "NPC"))


def _needed(ctx: Context, parameter: Parameter) -> Field:
    """A form has no autocomplete, so names that fit in a menu go in one."""
    field, option = _field(parameter), parameter.option
    if not _is_a_lookup(option):
        return field
    labels = [each.label for each in option.candidates(ctx)]
    if not labels:
        raise Refusal(option.nothing)
    if len(labels) > MENU:
        return field
    return field._replace(choices=labels, value=labels[0] if len(labels) == 1 else "")


def _suits_a_form(parameter: Parameter) -> bool:
    # A menu cannot be left empty, so it needs a default to start on.
    return isinstance(parameter.option, Text | Number) or (isinstance(parameter.option, Pick) and parameter.default)


def _optional(parameter: Parameter) -> Field:
    field = _field(parameter)
    return field._replace(value=str(parameter.default)) if field.choices else field._replace(required=False)
