"""A simulated server with one channel, a GM and three players."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from random import SystemRandom
from typing import Any

import discord
from simcord import Env, InteractionResult, MemberActor

from bot.host.demo.dms import DmCopies

TOPIC = "The real bot, on a simulated Discord"
BETWEEN_LINES = timedelta(minutes=3)


class ScriptedDice(SystemRandom):
    """Fair, once the faces that the story calls for have been rolled."""

    def __init__(self) -> None:
        super().__init__()
        self.script: deque[int] = deque()

    def randint(self, a: int, b: int) -> int:
        return self.script.popleft() if self.script else super().randint(a, b)


class Stage:
    def __init__(self, env: Env, dice: ScriptedDice) -> None:
        self.env, self.dice = env, dice
        guild = env.create_guild("Bondkeeper demo")
        self.channel = guild.create_text_channel("table", topic=TOPIC)
        managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        gm = guild.add_member(env.create_user("GM"), roles=[managers])
        players = [guild.add_member(env.create_user(name)) for name in ("Ana", "Bo", "Cy")]
        self.seats = [Seat(self, member) for member in (gm, *players)]
        self.dms = DmCopies(env, self.channel)

    async def wait(self, length: timedelta) -> None:
        await self.env.advance_time(length.total_seconds())

    def message_ids(self, viewer: "Seat | None" = None) -> set[int]:
        """What one seat sees in the channel, or what everyone does."""
        return {message.id for message in self.channel.history(viewer=viewer.member if viewer else None)}

    def delete(self, messages: set[int]) -> None:
        for message in messages & self.env.backend.messages[self.channel.id].keys():
            self.env.backend.delete_message(self.channel.id, message)

    @contextmanager
    def off_screen(self) -> Iterator[None]:
        """Play a part of the story, and delete its posts."""
        before = self.message_ids()
        yield
        self.delete(self.message_ids() - before)


class Seat:
    """Someone at the table, who acts only as a user could."""

    def __init__(self, stage: Stage, member: MemberActor) -> None:
        self._stage, self.member = stage, member

    async def says(self, words: str) -> None:
        await self._stage.wait(BETWEEN_LINES)
        await self.member.send(self._stage.channel, words)

    async def tries(self, command: str, /, *faces: int, **options: object) -> InteractionResult:
        """Run a command, which may be refused. `faces` are what its dice show."""
        self._stage.dice.script = deque(faces)
        try:
            return await self.member.slash(self._stage.channel, command, **options)
        finally:
            self._stage.dice.script.clear()

    async def does(self, command: str, /, *faces: int, **options: object) -> None:
        """Run a command that must be answered in public."""
        result = await self.tries(command, *faces, **options)
        assert result.response, f"/{command} was not answered"
        assert not result.ephemeral, f"/{command} was refused: {result.response.components}"

    def sees_button(self, label: str) -> bool:
        return any(self._buttons(label))

    async def presses(self, label: str) -> None:
        """Press the newest button in the channel whose label starts so."""
        message, custom_id = next(self._buttons(label))
        await self.member.click(message, custom_id=custom_id)

    def _buttons(self, label: str) -> Iterator[tuple[discord.Message, str]]:
        for message in reversed(self._stage.channel.history(viewer=self.member)):
            for control in _controls([each.to_dict() for each in message.components]):
                if control.get("label", "").startswith(label):
                    yield message, control["custom_id"]


def _controls(components: Sequence[Any]) -> Iterator[Mapping[str, Any]]:
    for each in components:
        if "custom_id" in each:
            yield each
        yield from _controls(each.get("components", ()))
        if "accessory" in each:
            yield from _controls([each["accessory"]])
