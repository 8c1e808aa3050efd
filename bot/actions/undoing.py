"""Takes back a journal entry, for /undo and for a corrected name."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import partial

import discord

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import ACTIONS
from bot.messages.chronicle import summary
from bot.messages.text import shorten
from data import journal
from rules.core.refusal import Refusal
from rules.memory import undoing as rules
from rules.memory.essentials import NO_UNFOUNDING, check_essentials
from rules.memory.soundness import check_invariants
from rules.memory.undo_rights import Undoer, check_rights
from rules.memory.undoing import BuiltOn, Deed, Undoing

MAX_QUOTED = 300


async def recent(act: Act, until: Callable[[Deed], bool]) -> list[Deed]:
    """The entries in reach, newest first, down to the first that `until` accepts."""
    found: list[Deed] = []
    async with aclosing(journal.in_reach(act.bot.database, act.campaign_id)) as entries:
        async for entry in entries:
            found.append(entry)
            if until(entry):
                break
    return found


async def take_back(act: Act, entry: Deed, entries_read: Sequence[Deed]) -> Undoing:
    """Stage the undoing of one of the entries that `recent` gave. Do any other awaiting first."""
    later = [each for each in reversed(entries_read) if each.number > entry.number and each.changes]
    if is_founding(entry):
        raise Refusal(NO_UNFOUNDING)
    check_rights(act.ledger, undoer(act), entry, later, shorten(described(act, entry), MAX_QUOTED))
    entries = [entry]
    # A correction replaced a slip, and undoing it should bring back neither.
    if entry.undoes and (slip := await journal.entry(act.bot.database, act.campaign_id, entry.undoes[0])):
        entries.insert(0, slip)
    try:
        undoing = rules.undoing(act.ledger, entries, later, act.now)
        check_essentials(
            act.ledger, undoing.changes.values(), is_taken=partial(_is_taken, act), may_post=partial(_may_post, act)
        )
        check_invariants(act.ledger, undoing.changes.values(), later)
    except BuiltOn as built_on:
        raise Refusal(_naming(act, entry, built_on.later)) from None
    for (kind, key), change in undoing.changes.items():
        act.stage(kind, key, change.after)
    act.undoes = tuple(each.number for each in undoing.entries if each.number >= entry.number)
    return undoing


def undoer(act: Act) -> Undoer:
    return Undoer(act.user.id, act.is_gm)


def described(act: Act, entry: Deed) -> str:
    """An entry in plain text, or nothing if this user may not know of it."""
    return summary(act.ledger, entry, act.user.id, secrets=act.is_gm)


def is_founding(entry: Deed) -> bool:
    """Whether an entry started, imported or restored the campaign."""
    return entry.action in ACTIONS and ACTIONS[entry.action].access is Access.FOUNDER


def _naming(act: Act, entry: Deed, later: Deed | None) -> str:
    opening = f"I can't undo “{shorten(described(act, entry), MAX_QUOTED)}”"
    if later and (what := described(act, later)):
        return f"{opening} A later change depends on it: “{shorten(what, MAX_QUOTED)}”"
    return f"{opening} Something that it relies on has changed since."


def _is_taken(act: Act, place: str) -> bool:
    return bool(act.bot.campaigns.at([place]))


def _may_post(act: Act, place: str) -> bool:
    user = act.origin.interaction.user
    if place in (*act.origin.places, act.campaign.home):
        return True
    if not isinstance(user, discord.Member) or not (channel := user.guild.get_channel_or_thread(int(place))):
        return False
    held = channel.permissions_for(user)
    return held.view_channel and held.send_messages
