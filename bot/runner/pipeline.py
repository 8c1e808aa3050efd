"""The one path: run a handler under the campaign's lock, then commit all that it did, or none of it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import TYPE_CHECKING, TypeVar

from msgspec import Raw, json

from bot.commands.action import TIMERS
from bot.commands.context import Context
from bot.commands.guards import stamper
from bot.messages.cards import Call
from bot.messages.control_ids import ControlIds
from bot.messages.pages import pages
from data.campaigns import OpenCampaign
from data.commits import commit_of
from data.outbox import OutboxMessage
from rules.core.journal import Entry
from rules.core.records import Record
from rules.table.campaign import Archived, Campaign

if TYPE_CHECKING:
    from bot.client import Bondkeeper

T = TypeVar("T")
U = TypeVar("U")


async def perform(
    held: OpenCampaign,
    ctx: Context,
    ids: ControlIds,
    handler: Callable[[Context], T | Awaitable[T]],
    fit: Callable[[T], U],
) -> U:
    """The caller holds the lock. `fit` renders the answer before the commit, so a fault in it changes nothing."""
    ids.stamp = stamper(ctx.bot.guards, ctx.draft)
    try:
        answer = handler(ctx)
        if isawaitable(answer):
            answer = await answer
        _react(ctx)
        fitted = fit(answer)
        stored = ctx.draft.find(Campaign) is not None
        entry = _entry(ctx) if stored and (ctx.events or ctx.draft.changes) else None
        letters = _letters(ctx, ids) if stored and ctx.outgoing else []
    finally:
        ctx.unstage()
    if entry or letters or ids.long_calls:
        changes = list(ctx.draft.changes.values())
        commit = commit_of(held.id, ctx.now, changes, entry, letters, ids.long_calls)
        await ctx.campaigns.save(held, commit, changes)
        held.last_entry += bool(entry)
        ids.long_calls.clear()
        _wake(ctx, letters)
    return fitted


async def unprompted(bot: Bondkeeper, held: OpenCampaign, name: str, work: Callable[[Context], object]) -> None:
    """Take the path with nobody to answer. The caller holds the lock."""
    await perform(held, Context(bot, held, Call(name)), ControlIds(held.id), work, lambda _: None)


def _react(ctx: Context) -> None:
    kinds = {kind for kind, _ in ctx.draft.changes}
    for cog in ctx.bot.watchers:
        if not kinds.isdisjoint(cog.watches):
            cog.react(ctx)


def _entry(ctx: Context) -> Entry[Record]:
    assert ctx.events, f"{ctx.call.action} changed something and told no event"
    return Entry(
        number=ctx.number,
        at=ctx.now,
        session=ctx.session.number,
        action=ctx.call.action,
        events=tuple(ctx.events),
        changes=tuple(ctx.draft.changes.values()),
        actor=ctx.actor,
        by_gm=ctx.is_gm,
        interaction=ctx.request,
        personal=ctx.personal,
        undoes=ctx.undoes,
    )


def _letters(ctx: Context, ids: ControlIds) -> list[OutboxMessage]:
    unique = f"{ctx.number} {ctx.now.timestamp()}"
    return [
        OutboxMessage(recipient, f"{key or f'{unique} {index}'} {number}", Raw(json.encode(page)), for_gms, if_closed)
        for index, (recipient, card, key, for_gms, if_closed) in enumerate(ctx.outgoing)
        for number, page in enumerate(pages(card, ids, ctx.bot.command_ids))
    ]


def _wake(ctx: Context, letters: list[OutboxMessage]) -> None:
    if letters:
        ctx.bot.outbox_worker.alarm.set(ctx.now)
    timed = (change.after for (kind, _), change in ctx.draft.changes.items() if kind in TIMERS)
    dues = [due for record in timed if record and (due := record.due)]
    if (Archived, ()) in ctx.draft.changes:
        dues.append(ctx.now)
    if dues:
        ctx.bot.timers.alarm.set(min(dues))
