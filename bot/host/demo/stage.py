"""A simulated server with one channel, a GM and three players."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from random import SystemRandom
from typing import Any

import discord
from simcord import Env, InteractionResult, MemberActor

TOPIC = "Type / to play, and change seats with “Viewing as”. /skip-ahead moves the clock."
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
        self.seats = [Seat(self, guild.add_member(env.create_user(name))) for name in ("GM", "Ana", "Bo", "Cy")]
        self._copies: dict[str, int] = {}
        env.backend.subscribers.append(self._show_dm)

    async def wait(self, length: timedelta) -> None:
        await self.env.advance_time(length.total_seconds())

    def _show_dm(self, event: str, message: Mapping[str, Any]) -> None:
        """The page shows one channel, so each DM is copied into it for its recipient's eyes only."""
        backend = self.env.backend
        if event not in ("MESSAGE_CREATE", "MESSAGE_UPDATE"):
            return
        channel = backend.get_channel(int(message["channel_id"]))
        if channel.guild_id:
            return
        if outdated := self._copies.get(message["id"]):
            backend.delete_message(self.channel.id, outdated)
        [recipient] = set(channel.recipient_ids) - {backend.bot_user.id}
        self._copies[message["id"]] = backend.create_message(
            self.channel.id,
            backend.bot_user.id,
            f"📬 **In your DMs**{' (edited)' if outdated else ''}\n{message['content']}".strip(),
            components=message["components"],
            flags=discord.MessageFlags.ephemeral.flag,
            interaction_metadata={
                "id": message["id"],
                "type": discord.InteractionType.component.value,
                "user": {"id": str(recipient), "username": "", "discriminator": "0", "avatar": None},
                "authorizing_integration_owners": {},
            },
            broadcast=False,
        ).id


class Seat:
    """Someone at the table, who acts only as a user could."""

    def __init__(self, stage: Stage, member: MemberActor) -> None:
        self._stage, self.member = stage, member

    async def says(self, words: str) -> None:
        await self._stage.wait(BETWEEN_LINES)
        await self.member.send(self._stage.channel, words)

    async def does(self, command: str, /, *faces: int, **options: object) -> InteractionResult:
        self._stage.dice.script.extend(faces)
        result = await self.member.slash(self._stage.channel, command, **options)
        assert result.response, f"/{command} was not answered"
        assert not result.ephemeral, f"/{command} was refused: {result.response.components}"
        assert not self._stage.dice.script, f"/{command} left dice unrolled"
        return result

    async def presses(self, result: InteractionResult, label: str) -> None:
        """Press the first button whose label starts so."""
        assert result.response
        buttons = _buttons(result.response.components)
        custom_id = next(button["custom_id"] for button in buttons if button.get("label", "").startswith(label))
        await self.member.click(result.response, custom_id=custom_id)


def _buttons(components: Sequence[Any]) -> Iterator[Mapping[str, Any]]:
    for each in components:
        yield from (
            [each]
            if "custom_id" in each
            else _buttons([*each.get("components", ()), *filter(None, [each.get("accessory")])])
        )
