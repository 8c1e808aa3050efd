"""Options. A handler annotates a parameter with one, and gets a checked value however it was called."""

from collections.abc import Awaitable, Callable, Sequence
from enum import Enum
from typing import Annotated, Any, ClassVar, NamedTuple

import discord
import msgspec
from discord import AppCommandOptionType as Kind
from discord import ChannelType

from bot.commands.context import Context
from bot.commands.origin import person
from bot.messages.cards import Field
from rules.core.fields import MAX_NAME, MAX_NOTE, Person
from rules.core.names import fold, near_matches, part_matches, tidy
from rules.core.refusal import Refusal

MAX_SUGGESTIONS = 25


class Option:
    """Also serves, as it is, for a button's own state, which only has to have the right type."""

    kind: ClassVar[Kind] = Kind.string
    implied: ClassVar[bool] = False  # Discord may leave it out, and `read` supplies a value.
    for_gms: ClassVar[bool] = False  # A form leaves it out for players.
    low: int | None = None
    high: int | None = None
    suggests = False
    channel_types: Sequence[ChannelType] = ()

    def __init__(self, description: str = "") -> None:
        self.description = description

    def choices(self, wanted: Any) -> Sequence[str]:
        return ()

    def carry(self, value: Any) -> Any:
        """Discord's value, in a form that a button can hold."""
        return value

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> Any:
        """The handler's value, of the type `wanted`. This runs under the campaign's lock."""
        try:
            return msgspec.convert(value, wanted, strict=False)
        except msgspec.ValidationError:
            raise Refusal(f"I can't use that as the {name.replace('_', ' ')}.") from None

    def suggest(self, ctx: Context, typed: str) -> Sequence[str] | Awaitable[Sequence[str]]:
        """This runs without the campaign's lock, and changes nothing."""
        return ()

    def field(self, name: str, wanted: Any) -> Field:
        label = name.replace("_", " ").capitalize()
        limit = self.high if self.kind is Kind.string and self.high else MAX_NAME
        return Field(name, label, hint=self.description, limit=limit, choices=self.choices(wanted))


def best_matches(typed: str, labels: Sequence[str]) -> list[str]:
    found = (part_matches(typed, labels) or near_matches(typed, labels)) if typed else range(len(labels))
    return [labels[index] for index in found[:MAX_SUGGESTIONS]]


class Text(Option):
    """The user's own words, tidied to one line."""

    def __init__(
        self, description: str, limit: int = MAX_NOTE, *, examples: Callable[[Context], Sequence[str]] | None = None
    ) -> None:
        super().__init__(description)
        self.high: int = limit
        self.examples = examples
        self.suggests = examples is not None

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> Any:
        text = tidy(str(value))
        if not text:
            raise Refusal(f"The {name} is blank. Type something, or leave it out if it is optional.")
        if len(text) > self.high:
            raise Refusal(f"The {name} is {len(text)} characters long, and the most is {self.high}.")
        return text

    def suggest(self, ctx: Context, typed: str) -> Sequence[str]:
        return best_matches(typed, self.examples(ctx)) if self.examples else ()


class NewName(Text):
    def __init__(self, description: str) -> None:
        super().__init__(description, MAX_NAME)


class Number(Option):
    kind = Kind.integer

    def __init__(self, description: str, low: int, high: int) -> None:
        super().__init__(description)
        self.low: int = low
        self.high: int = high

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> int:
        return whole_number(str(value), f"The {name.replace('_', ' ')}", self.low, self.high)

    def offered(self, ctx: Context) -> range:
        """The numbers that a form lists, if they fit in a menu."""
        return range(self.low, self.high + 1)


class GmNumber(Number):
    """A number that only a GM may give."""

    for_gms = True


def whole_number(text: str, what: str, low: int, high: int) -> int:
    try:
        if low <= (number := int(text.replace("−", "-"))) <= high:
            return number
    except ValueError:
        pass
    raise Refusal(f"{what} must be a whole number from {low} to {high}, not “{tidy(text)}”.")


class Flag(Option):
    kind = Kind.boolean


class Pick(Option):
    """One member of the StrEnum that it annotates."""

    def choices(self, wanted: type[Enum]) -> Sequence[str]:
        return [member.value for member in wanted]

    def read(self, ctx: Context, name: str, value: Any, wanted: type[Enum]) -> Enum:
        for member in wanted:
            if fold(member.value) == fold(str(value)):
                return member
        raise Refusal(f"The {name.replace('_', ' ')} must be one of: {', '.join(self.choices(wanted))}.")


class Member(Option):
    """A person in the server."""

    kind = Kind.user

    def carry(self, value: discord.Member | discord.User) -> Person | bool:
        return not value.bot and person(value)

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> Any:
        if not value:
            raise Refusal("That is a bot. Pick a person.")
        return super().read(ctx, name, value, Person)


class Place(NamedTuple):
    id: str
    may_post: bool  # Whether the caller could write there themselves.
    open_to_all: bool


class Channel(Option):
    kind = Kind.channel

    def __init__(self, description: str, *types: ChannelType) -> None:
        super().__init__(description)
        self.channel_types = types

    def carry(self, value: discord.app_commands.AppCommandChannel) -> Place:
        channel = value.resolve()
        open_to_all = not channel or channel.permissions_for(channel.guild.default_role).view_channel
        return Place(str(value.id), value.permissions.view_channel and value.permissions.send_messages, open_to_all)


class Upload(Option):
    kind = Kind.attachment

    def read(self, ctx: Context, name: str, value: Any, wanted: Any) -> Any:
        return value


Rolled = Annotated[str | None, Text("The faces of your real dice, like 6 5 2")]
