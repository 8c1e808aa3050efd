"""A cog, and the one interface through which a mechanic joins the table's own commands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from discord.ext import commands

from bot.commands.action import Action, Group
from bot.commands.context import Context
from bot.commands.guards import Guard
from bot.interactions.slash import slash_command
from bot.messages.cards import Button, Control
from rules.core.records import Record
from rules.table.cast import Character

if TYPE_CHECKING:
    from bot.client import Bondkeeper


class Cog(commands.Cog):
    slash: ClassVar[Sequence[Action | Group]] = ()
    guards: ClassVar[Mapping[Action, Guard]] = {}
    watches: ClassVar[Sequence[type[Record]]] = ()

    def __init__(self, bot: Bondkeeper) -> None:
        self.bot = bot

    async def cog_load(self) -> None:
        for declared in self.slash:
            self.bot.tree.add_command(slash_command(declared))

    def react(self, ctx: Context) -> None:
        """Send what follows from a change to a watched record, whatever made it: a command, a timer or an undo."""

    def session_began(self, ctx: Context) -> None:
        """Stage or send whatever a new session causes."""

    def session_ended(self, ctx: Context) -> None:
        """Tidy up. Reopening does not reverse this, so let things lapse by the session's number instead."""


class Prompt(NamedTuple):
    lines: Sequence[str] = ()  # Only what is outstanding.
    controls: Sequence[Control] = ()
    changes: Sequence[Button] = ()  # What may have happened in play. Every mechanic's share one menu.


class Mechanic(Cog):
    """Each method gives markdown lines, and nothing where the mechanic holds nothing. Ties come from its records."""

    key: ClassVar[str]  # As in its Creation records.
    title: ClassVar[str]
    emoji: ClassVar[str]
    primer: ClassVar[Sequence[str]]  # How to play it, in a few lines for /help.
    has_creation: ClassVar[bool] = True

    @property
    def heading(self) -> str:
        return f"{self.emoji} **{self.title}**"

    def first_steps(self, ctx: Context, pc: Character) -> Sequence[Control]:
        """A button to offer a new character, if any."""
        return ()

    def sheet(self, ctx: Context, pc: Character) -> Sequence[str]:
        """What a PC has. Anyone at the table may be reading."""
        return ()

    def odds(self, ctx: Context, pc: Character) -> Sequence[str]:
        """The exact chances of a PC's rolls."""
        return ()

    def prep(self, ctx: Context) -> Sequence[str]:
        """What a GM should have in mind for the next session. Only GMs read it."""
        return ()

    def prompt(self, ctx: Context) -> Prompt:
        """Its part of the public session-end prompt: a few lines and at most two controls."""
        return Prompt()

    def has_wrapped_up(self, ctx: Context) -> bool:
        """Whether the table has done something that belongs to the end of the current session."""
        return False
