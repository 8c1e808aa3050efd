"""The page shows one channel, so each DM is copied into it, for its recipient's eyes only."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import discord
from simcord import ChannelHandle, Env

from bot.messages.pages import MAX_PLAIN_TEXT

Payload = Mapping[str, Any]

OWN_HEADING = "📬 **In your DMs**"


class _Copy(NamedTuple):
    id: int
    heading: str


class DmCopies:
    def __init__(self, env: Env, channel: ChannelHandle) -> None:
        self._backend, self._channel = env.backend, channel
        self._copies: dict[str, list[_Copy]] = defaultdict(list)
        self._dms: dict[int, dict[str, Payload]] = defaultdict(dict)
        env.backend.subscribers.append(self._follow)

    def sent_to(self, user: int) -> list[Payload]:
        """Someone's DMs as they read now, oldest first."""
        return list(self._dms[user].values())

    def show(self, dm: Payload, viewer: int, heading: str) -> None:
        """Put a copy in the channel, which changes whenever the DM does."""
        copy = self._backend.create_message(
            self._channel.id,
            self._backend.bot_user.id,
            **_contents(dm, heading),
            flags=discord.MessageFlags.ephemeral.flag,
            interaction_metadata={
                "id": dm["id"],
                "type": discord.InteractionType.component.value,
                "user": {"id": str(viewer), "username": "", "discriminator": "0", "avatar": None},
                "authorizing_integration_owners": {},
            },
            broadcast=False,
        )
        self._copies[dm["id"]].append(_Copy(copy.id, heading))

    def _follow(self, event: str, message: Payload) -> None:
        if event not in ("MESSAGE_CREATE", "MESSAGE_UPDATE"):
            return
        channel = self._backend.get_channel(int(message["channel_id"]))
        if channel.guild_id:
            return
        [recipient] = set(channel.recipient_ids) - {self._backend.bot_user.id}
        self._dms[recipient][message["id"]] = message
        if event == "MESSAGE_CREATE":
            self.show(message, recipient, OWN_HEADING)
            return
        for copy in self._copies[message["id"]]:
            if copy.id in self._backend.messages[self._channel.id]:
                self._backend.edit_message(self._channel.id, copy.id, _contents(message, copy.heading))


def _contents(dm: Payload, heading: str) -> dict[str, Any]:
    """A DM that is as long as a message can be has no room for the heading."""
    headed = f"{heading}\n{dm['content']}"
    return {"content": headed if len(headed) <= MAX_PLAIN_TEXT else dm["content"], "components": dm["components"]}
