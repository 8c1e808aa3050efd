"""Takes back a journal entry, for /undo and for a corrected name. It never gives anyone more than their commands do."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import aclosing

import discord

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import ACTIONS
from bot.messages.chronicle import summary
from bot.messages.text import shorten
from data import journal
from rules.core.ledger import Change
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.memory import undoing as rules
from rules.memory.soundness import check_invariants
from rules.memory.undoing import BuiltOn, Deed, Undoing
from rules.table.campaign import Archived, Campaign, Gm, Link
from rules.table.sessions import Reminder

MAX_QUOTED = 300
EXPORT = "campaign export"
NO_UNFOUNDING = (
    "Starting, importing, archiving or restoring a campaign can't be undone. "
    "To put it away, use `/campaign archive` or `/campaign delete`."
)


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
    _check_rights(act, entry, later)
    entries = [entry]
    # A correction replaced a slip, and undoing it should bring back neither.
    if entry.undoes and (slip := await journal.entry(act.bot.database, act.campaign_id, entry.undoes[0])):
        entries.insert(0, slip)
    try:
        undoing = rules.undoing(act.ledger, entries, later, act.now)
        _check_footing(act, undoing.changes.values())
        check_invariants(act.ledger, undoing.changes.values(), later)
    except BuiltOn as built_on:
        raise Refusal(_naming(act, entry, built_on.later)) from None
    for (kind, key), change in undoing.changes.items():
        act.stage(kind, key, change.after)
    act.undoes = tuple(each.number for each in undoing.entries if each.number >= entry.number)
    return undoing


def may_pick(act: Act, entry: Deed) -> bool:
    """Whether an entry is one of those that this user chooses among. A timer's goes only with what set it."""
    if entry.action == EXPORT:  # It changed nothing, and the table's notice of it must stand.
        return False
    return bool(entry.actor and (entry.actor.id == act.user.id or (act.is_gm and not entry.personal)))


def described(act: Act, entry: Deed) -> str:
    """An entry in plain text, or nothing if this user may not know of it."""
    return summary(act.ledger, entry, act.user.id, secrets=act.is_gm)


def is_founding(entry: Deed) -> bool:
    """Whether an entry started, imported or restored the campaign."""
    return entry.action in ACTIONS and ACTIONS[entry.action].access is Access.FOUNDER


def _check_rights(act: Act, entry: Deed, later: Sequence[Deed]) -> None:
    if is_founding(entry):
        raise Refusal(NO_UNFOUNDING)
    if act.is_gm:
        return
    if entry.by_gm or not described(act, entry) or any(isinstance(change.record, Gm) for change in entry.changes):
        raise Refusal("Only a GM can undo your latest change.")
    what = f"“{shorten(described(act, entry), MAX_QUOTED)}”"
    if rules.has_bots_dice(entry):
        raise Refusal(f"Your latest change was {what} I rolled those dice, so only a GM can undo it.")
    if entry.session != act.session.number:
        raise Refusal(f"Your latest change was {what} That was in session {entry.session}, so only a GM can undo it.")
    if pc := rules.handed_on(act.ledger, act.user.id, entry, later):
        raise Refusal(f"{pc.name} is no longer your character, so only a GM can undo {what}")


def _naming(act: Act, entry: Deed, later: Deed | None) -> str:
    opening = f"I can't undo “{shorten(described(act, entry), MAX_QUOTED)}”"
    if later and (what := described(act, later)):
        return f"{opening} A later change depends on it: “{shorten(what, MAX_QUOTED)}”"
    return f"{opening} Something that it relies on has changed since."


def _check_footing(act: Act, changes: Iterable[Change[Record]]) -> None:
    """A campaign keeps its existence, a GM and its home, and takes no channel that the user could not link."""
    gms, links = len(act.ledger.all(Gm)), len(act.ledger.all(Link))
    for change in changes:
        now, then = change.before, change.after
        if isinstance(change.record, Archived) or (isinstance(now, Campaign) and not then):
            raise Refusal(NO_UNFOUNDING)
        if isinstance(then, Link) and act.bot.campaigns.at([then.place]):
            raise Refusal("I can't undo that, because another campaign is now played in that channel.")
        if isinstance(now, Link) and now.place == act.campaign.home:
            raise Refusal("I can't undo that, because I now post in that channel. Use `/campaign unlink`.")
        if not all(_may_post(act, place) for place in _places(then) - _places(now)):
            raise Refusal("I can't undo that, because it brings back a channel that is gone or closed to you.")
        gms += isinstance(then, Gm) - isinstance(now, Gm)
        links += isinstance(then, Link) - isinstance(now, Link)
    if not (gms and links):
        raise Refusal(f"I can't undo that, because it would leave the campaign with no {'channel' if gms else 'GM'}.")


def _places(record: Record | None) -> set[str]:
    match record:
        case Link(place=place) | Reminder(channel=place):
            return {place}
        case Campaign(home=home, report_channel=reports):
            return {home, reports or home}
    return set()


def _may_post(act: Act, place: str) -> bool:
    user = act.origin.interaction.user
    if place in (*act.origin.places, act.campaign.home):
        return True
    if not isinstance(user, discord.Member) or not (channel := user.guild.get_channel_or_thread(int(place))):
        return False
    held = channel.permissions_for(user)
    return held.view_channel and held.send_messages
