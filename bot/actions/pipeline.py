"""The one path: run a handler under the campaign's lock, then commit all that it did, or none of it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Raw, json

from bot.actions.act import Act
from bot.actions.action import TIMERS
from bot.actions.guards import stamper
from bot.messages.cards import Call
from bot.messages.control_ids import ControlIds
from bot.messages.pages import pages
from data.campaigns import OpenCampaign
from data.commits import commit_of
from data.outbox import Letter
from rules.core.journal import Entry
from rules.core.records import Record
from rules.table.campaign import Archived, Campaign

if TYPE_CHECKING:
    from bot.client import Bondkeeper

T = TypeVar("T")
U = TypeVar("U")


async def perform(
    held: OpenCampaign, act: Act, ids: ControlIds, handler: Callable[[Act], T | Awaitable[T]], fit: Callable[[T], U]
) -> U:
    """The caller holds the lock. `fit` renders the answer before the commit, so a fault in it changes nothing."""
    ids.stamp = stamper(act.bot.guards, act.ledger)
    try:
        answer = handler(act)
        if isawaitable(answer):
            answer = await answer
        _react(act)
        fitted = fit(answer)
        stored = act.ledger.find(Campaign) is not None
        entry = _entry(act) if stored and (act.events or act.changes) else None
        letters = _letters(act, ids) if stored and act.outgoing else []
    finally:
        act.unstage()
    if entry or letters or ids.long_calls:
        changes = list(act.changes.values())
        commit = commit_of(held.id, act.now, changes, entry, letters, ids.long_calls)
        await act.bot.campaigns.save(held, commit, changes)
        held.last_entry += bool(entry)
        ids.long_calls.clear()
        _wake(act, letters)
    return fitted


async def unprompted(bot: Bondkeeper, held: OpenCampaign, name: str, work: Callable[[Act], object]) -> None:
    """Take the path with nobody to answer. The caller holds the lock."""
    await perform(held, Act(bot, held, Call(name)), ControlIds(held.id), work, lambda _: None)


def _react(act: Act) -> None:
    kinds = {kind for kind, _ in act.changes}
    for cog in act.bot.watchers:
        if not kinds.isdisjoint(cog.watches):
            cog.react(act)


def _entry(act: Act) -> Entry[Record]:
    assert act.events, f"{act.call.action} changed something and told no event"
    return Entry(
        number=act.number,
        at=act.now,
        session=act.session.number,
        action=act.call.action,
        events=tuple(act.events),
        changes=tuple(act.changes.values()),
        actor=act.actor,
        by_gm=act.is_gm,
        interaction=act.request,
        personal=act.personal,
        undoes=act.undoes,
    )


def _letters(act: Act, ids: ControlIds) -> list[Letter]:
    unique = f"{act.number} {act.now.timestamp()}"
    return [
        Letter(recipient, f"{key or f'{unique} {index}'} {number}", Raw(json.encode(page)), for_gms, if_closed)
        for index, (recipient, card, key, for_gms, if_closed) in enumerate(act.outgoing)
        for number, page in enumerate(pages(card, ids, act.bot.command_ids))
    ]


def _wake(act: Act, letters: list[Letter]) -> None:
    if letters:
        act.bot.courier.alarm.set(act.now)
    timed = (change.after for (kind, _), change in act.changes.items() if kind in TIMERS)
    dues = [due for record in timed if record and (due := record.due)]
    if (Archived, ()) in act.changes:
        dues.append(act.now)
    if dues:
        act.bot.timers.alarm.set(min(dues))
