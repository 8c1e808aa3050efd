"""Declaring actions. A handler takes an `Context` and its options, and returns a card.

Any action can be put on a button. One that is declared as a command is also a slash command.
`form` titles the form that opens when a button leaves out a required option.
"""

import inspect
from collections.abc import Awaitable, Callable
from types import NoneType, UnionType
from typing import Annotated, Any, Concatenate, NamedTuple, TypeVar, Union, get_args, get_origin

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.forms import form_for
from bot.commands.options import Option
from bot.messages.cards import Answer, Button, Call
from rules.core.records import Record

Handler = Callable[Concatenate[Context, ...], Answer | Awaitable[Answer]]
TimerHandler = TypeVar("TimerHandler", bound=Callable[[Context, Any], Awaitable[None] | None])

REQUIRED = inspect.Parameter.empty
ACTIONS: dict[str, "Action"] = {}
TIMERS: dict[type[Record], Callable[[Context, Any], Awaitable[None] | None]] = {}


class Parameter(NamedTuple):
    name: str
    option: Option
    wanted: Any
    default: Any

    @property
    def required(self) -> bool:
        return self.default is REQUIRED and not self.option.implied


class Action:
    def __init__(self, name: str, access: Access, handler: Handler, form: str = "") -> None:
        assert name not in ACTIONS, f"two actions are called {name}"
        self.name = name  # Buttons already in Discord carry this, so it does not change.
        self.access = access
        self.handler = handler
        self.description = (inspect.getdoc(handler) or "").partition("\n")[0]
        self.form_title = form or name.replace(".", " ").capitalize()
        _, *declared = inspect.signature(handler, eval_str=True).parameters.values()
        self.parameters = {parameter.name: _parameter(parameter) for parameter in declared}
        ACTIONS[name] = self

    def call(self, **options: object) -> Call:
        assert options.keys() <= self.parameters.keys(), f"{self.name} does not take all of {list(options)}"
        return Call(self.name, {name: value for name, value in options.items() if value is not None})

    def button(self, label: str, /, **options: object) -> Button:
        """Name options take ids. If a required option is left out, the button opens a form for it."""
        return Button(label, self.call(**options))

    def run(self, ctx: Context) -> Answer | Awaitable[Answer]:
        given = ctx.call.options
        if any(each.required and each.name not in given for each in self.parameters.values()):
            return form_for(ctx, self)
        values = {
            name: option.read(ctx, name, given.get(name), wanted)
            for name, option, wanted, _ in self.parameters.values()
            if name in given or option.implied
        }
        return self.handler(ctx, **values)


def _parameter(declared: inspect.Parameter) -> Parameter:
    option, wanted = Option(), declared.annotation
    while get_origin(wanted) in (Annotated, Union, UnionType):
        if get_origin(wanted) is Annotated:
            wanted, *_, option = get_args(wanted)
        else:
            wanted = next(each for each in get_args(wanted) if each is not NoneType)
    return Parameter(declared.name, option, wanted, declared.default)


def _spelled(handler: Handler) -> str:
    return handler.__name__.strip("_").replace("_", "-")


class Group:
    """A slash command with subcommands."""

    def __init__(self, name: str, description: str) -> None:
        self.name, self.description = name, description
        self.actions: list[Action] = []

    def command(self, access: Access, name: str = "", *, form: str = "") -> Callable[[Handler], Action]:
        def declare(handler: Handler) -> Action:
            self.actions.append(Action(f"{self.name} {name or _spelled(handler)}", access, handler, form))
            return self.actions[-1]

        return declare


def command(access: Access, name: str = "") -> Callable[[Handler], Action]:
    """A slash command of its own, once a cog lists it."""
    return lambda handler: Action(name or _spelled(handler), access, handler)


def control(name: str, access: Access, *, form: str = "") -> Callable[[Handler], Action]:
    """An action that only buttons and forms reach."""
    return lambda handler: Action(name, access, handler, form)


def timer(*kinds: type[Record]) -> Callable[[TimerHandler], TimerHandler]:
    """Handle records whose due time has come. The handler must clear it or move it on."""

    def declare(handler: TimerHandler) -> TimerHandler:
        TIMERS.update(dict.fromkeys(kinds, handler))
        return handler

    return declare
