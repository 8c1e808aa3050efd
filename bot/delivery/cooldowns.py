"""Leaves alone a recipient that has just refused a message, for longer each time in a row."""

from datetime import datetime, timedelta
from typing import NamedTuple

import discord

FIRST_COOLDOWN = timedelta(seconds=1)  # The recipient's other waiting messages are not tried in this time.
LONGEST_COOLDOWN = timedelta(minutes=5)  # Short, as Discord does not say when DMs or a channel open again.
REMEMBERED = timedelta(minutes=30)


class _Cooldown(NamedTuple):
    began: datetime
    length: timedelta


class Cooldowns:
    def __init__(self) -> None:
        self._by_recipient: dict[str, _Cooldown] = {}

    def __contains__(self, recipient: str) -> bool:
        cooldown = self._by_recipient.get(recipient)
        return bool(cooldown and discord.utils.utcnow() < cooldown.began + cooldown.length)

    def refused(self, recipient: str) -> None:
        now = discord.utils.utcnow()
        self._by_recipient = {
            each: cooldown for each, cooldown in self._by_recipient.items() if now - cooldown.began < REMEMBERED
        }
        last = self._by_recipient.get(recipient)
        self._by_recipient[recipient] = _Cooldown(
            now, min(last.length * 4, LONGEST_COOLDOWN) if last else FIRST_COOLDOWN
        )

    def accepted(self, recipient: str) -> None:
        self._by_recipient.pop(recipient, None)
