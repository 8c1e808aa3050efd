"""A handler's parameters, read from its signature."""

import inspect
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from bot.commands.options import Option


class Parameter(NamedTuple):
    name: str
    option: Option
    wanted: Any  # The type that the handler gets.
    default: Any

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty and not self.option.implied


def parameters_of(handler: Callable[..., object]) -> dict[str, Parameter]:
    """All but the first, which is the context."""
    _, *declared = inspect.signature(handler, eval_str=True).parameters.values()
    return {each.name: _parameter(each) for each in declared}


def _parameter(declared: inspect.Parameter) -> Parameter:
    option, wanted = Option(), declared.annotation
    while get_origin(wanted) in (Annotated, Union, UnionType):
        if get_origin(wanted) is Annotated:
            wanted, *_, option = get_args(wanted)
        else:
            wanted = next(each for each in get_args(wanted) if each is not NoneType)
    return Parameter(declared.name, option, wanted, declared.default)
