"""Where a letter goes when it cannot go where it was addressed."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple
from zlib import crc32

from msgspec import Raw, json
from msgspec.structs import replace

from bot.messages.cards import Button, Call, Card, Colour
from bot.messages.control_ids import NO_CAMPAIGN, ControlIds
from bot.messages.pages import pages
from bot.messages.text import bold
from data.outbox import TROUBLE, OutboxMessage
from rules.core.ledger import Ledger
from rules.table.campaign import Campaign, Gm
from rules.table.sessions import Session

LOST_CHANNEL_LAPSES = timedelta(days=60)  # Longer than any schedule's gap between sessions.
CLOSED_DM_LAPSES = timedelta(hours=1)  # That notice stands in for the DM, so one that comes much later is news.
_READ_IT_WITH = re.compile(r"Read it with `/([a-z -]+)`\.$")  # A notice that ends so gets that command as a button.


class Spell(NamedTuple):
    """Trouble that is told once. It ends when a letter gets through, or when none has been refused for a while."""

    key: str  # Of its notices.
    lapses_after: timedelta


class Detour(NamedTuple):
    letters: Sequence[OutboxMessage] = ()
    spell: Spell | None = None


def is_misaddressed(ledger: Ledger, letter: OutboxMessage) -> bool:
    """Whether it is for GMs, and waited so long that its recipient is no longer one, or no longer their channel."""
    if not letter.for_gms:
        return False
    if letter.user:
        return not ledger.find(Gm, letter.user)
    return letter.recipient[1:] != ledger.get(Campaign).report_channel


def readdressed(ledger: Ledger, letter: OutboxMessage) -> Detour:
    if letter.user:
        return Detour()
    channel, letter = ledger.get(Campaign).report_channel, _forwarded(letter)
    return Detour([replace(letter, recipient=f"#{channel}")] if channel else _to_gms(ledger, letter))


def rerouted(ledger: Ledger, letter: OutboxMessage, command_ids: Mapping[str, str]) -> Detour:
    """What to send in place of a letter that Discord has refused."""
    campaign = ledger.find(Campaign)
    if not campaign or letter.key.startswith(TROUBLE) or (letter.user and not letter.if_closed):
        return Detour()
    home, trouble = f"#{campaign.home}", f"{TROUBLE} {letter.recipient} "

    def notice(key: str, words: str, *pings: str) -> OutboxMessage:
        buttons = [Button("Read it", Call(command)).primary() for command in _READ_IT_WITH.findall(words)]
        card = Card(lines=[words], controls=buttons, colour=Colour.MIXED, pings=pings)
        [page] = pages(card, ControlIds(NO_CAMPAIGN), command_ids)
        return OutboxMessage(home, key, Raw(json.encode(page)))

    if letter.user:
        key = f"{trouble}{ledger.get(Session).number} {crc32(letter.if_closed.encode())}"
        return Detour([notice(key, letter.if_closed, letter.user)], Spell(key, CLOSED_DM_LAPSES))
    if letter.recipient != home and not letter.for_gms:
        return Detour([replace(_forwarded(letter), recipient=home)])
    elsewhere = "choose another with `/campaign settings`" if letter.for_gms else "use `/campaign restore` in another"
    words = (
        f"I can't post for {bold(campaign.name)} in <{letter.recipient}>, so its messages will come here. "
        f"Let me view that channel, send messages and embed links there. If it is gone, {elsewhere}."
    )
    letters = _to_gms(ledger, notice(trouble, words)) + _to_gms(ledger, _forwarded(letter))
    return Detour(letters, Spell(trouble, LOST_CHANNEL_LAPSES))


def _forwarded(letter: OutboxMessage) -> OutboxMessage:
    """With a key of its own, it cannot overwrite a newer revision that was sent straight to the new address."""
    return replace(letter, key=f"{letter.key} via {letter.recipient}")


def _to_gms(ledger: Ledger, letter: OutboxMessage) -> list[OutboxMessage]:
    return [replace(letter, recipient=f"@{gm.user}", for_gms=True) for gm in ledger.all(Gm)]
