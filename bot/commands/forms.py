"""The form that opens when a button leaves out a required option, and the call that a sent form makes."""

from collections.abc import Collection, Mapping
from typing import TypeGuard

from msgspec.structs import replace

from bot.commands.context import Context
from bot.commands.lookup import Among, KnownOrNew
from bot.commands.options import Flag, Number, Option, Pick, Text
from bot.commands.parameters import Parameter
from bot.messages.cards import Call, Field, Form
from bot.messages.modals import TICKED, UNTICKED
from bot.messages.pages import MENU
from bot.messages.text import shorten
from rules.core.journal import REASON
from rules.core.names import fold, tidy
from rules.core.refusal import Refusal

MAX_FIELDS = 5
NAME_IN_TITLE = 18
KNOWN = ".known"  # Ends the name of the select that goes with a box for a new name.


def form_for(ctx: Context, title: str, parameters: Collection[Parameter]) -> Form:
    """Who acts and on what are settled first, so that nobody fills in a form only to be refused."""
    given = ctx.call.options
    for name, option, wanted, _ in parameters:
        if option.implied:
            title += f" · {shorten(option.read(ctx, name, given.get(name), wanted).name, NAME_IN_TITLE)}"
        elif name in given and _is_a_lookup(option):
            option.read(ctx, name, given[name], wanted)
    left = [each for each in parameters if each.name not in given and (ctx.is_gm or not each.option.for_gms)]
    return Form(title, replace(ctx.again(), once=ctx.call.once), _fields(ctx, left))


def name_fields(ctx: Context, option: KnownOrNew, box: Field) -> list[Field]:
    """A select of the known names and a box for a new one. With no names, or too many, there is only the box."""
    labels = option.suggest(ctx, "") if len(option.candidates(ctx)) <= MENU else ()
    if not labels:
        return [box]
    known = Field(box.name + KNOWN, box.label, hint="Pick one, or type a name below", required=False, choices=labels)
    return [known, box._replace(label="Or a new name", required=False)]


def filled_in(call: Call, parameters: Mapping[str, Parameter], values: Mapping[str, str]) -> Call:
    """A form's call, with what was sent in it."""
    options: dict[str, object] = {}
    answers: dict[str, str] = {}
    for name, value in values.items():
        if name + KNOWN in values:
            options[name] = _one_name(values[name + KNOWN], value)
        elif name in parameters and value:
            options[name] = value == TICKED if isinstance(parameters[name].option, Flag) else value
        elif name not in parameters and not name.endswith(KNOWN):
            answers[name] = "\n".join(filter(None, map(tidy, value.splitlines())))
    return replace(call, options=call.options | options | ({"answers": answers} if answers else {}))


def _one_name(picked: str, typed: str) -> str:
    typed = tidy(typed)
    if not (picked or typed):
        raise Refusal("Pick a name from the list, or type a new one.")
    if picked and typed and fold(picked) != fold(typed):
        raise Refusal(f"You picked “{picked}” and typed “{typed}”. Clear the one that you don't mean.")
    return picked or typed


def _fields(ctx: Context, parameters: Collection[Parameter]) -> list[Field]:
    """What is needed, then what is optional. If not all fit, the extras give way, and then the known names."""
    needed = [each for each in parameters if each.required]
    optional = [each for each in parameters if not each.required]
    usual = [_optional(ctx, each) for each in optional if _is_usual(each)]
    fields: list[Field] = []
    spare = MAX_FIELDS - len(needed) - len(usual)
    for each in needed:
        field = _needed(ctx, each)
        shown = name_fields(ctx, each.option, field) if isinstance(each.option, KnownOrNew) and spare > 0 else [field]
        fields += shown
        spare -= len(shown) - 1
    extras = [_optional(ctx, each) for each in optional if _is_extra(each)]
    return [*fields, *usual, *extras][:MAX_FIELDS]


def _is_a_lookup(option: Option) -> TypeGuard[Among]:
    return isinstance(option, Among) and not isinstance(option, KnownOrNew)


def _field(ctx: Context, parameter: Parameter) -> Field:
    option = parameter.option
    field = option.field(parameter.name, parameter.wanted)
    if isinstance(option, Number) and option.high - option.low < MENU:
        field = field._replace(choices=[str(number) for number in option.offered(ctx)])
    return field._replace(label=field.label.replace("Npc", "NPC"), checkbox=isinstance(option, Flag))


def _needed(ctx: Context, parameter: Parameter) -> Field:
    """A form has no autocomplete, so names that fit in a menu go in one."""
    field, option = _field(ctx, parameter), parameter.option
    if not _is_a_lookup(option):
        return field
    labels = [each.label for each in option.candidates(ctx)]
    if not labels:
        raise Refusal(option.nothing)
    if len(labels) > MENU:
        return field
    return field._replace(choices=labels, value=labels[0] if len(labels) == 1 else "")


def _is_usual(parameter: Parameter) -> bool:
    option = parameter.option
    return (isinstance(option, Text | Number) and parameter.name != REASON) or (
        isinstance(option, Pick) and bool(parameter.default)
    )


def _is_extra(parameter: Parameter) -> bool:
    # A checkbox has no way to say "leave it as it is", so a flag needs a default of yes or no.
    if isinstance(parameter.option, Flag):
        return parameter.default is not None
    return parameter.name == REASON or (isinstance(parameter.option, Pick) and not parameter.default)


def _optional(ctx: Context, parameter: Parameter) -> Field:
    field, default = _field(ctx, parameter), parameter.default
    if field.checkbox:
        return field._replace(value=TICKED if default else UNTICKED)
    return field._replace(value=str(default)) if str(default) in field.choices else field._replace(required=False)
