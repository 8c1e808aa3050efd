"""/campaign import: a new campaign from an export, whole or not at all."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

import discord

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.failures import report
from bot.actions.options import Upload
from bot.messages.cards import Card, Colour, Later
from bot.messages.text import bold, counted
from bot.messages.wire import NetworkError
from cogs.keeping.acting import carry_on
from cogs.keeping.retention import finish_erasing
from cogs.table.campaign import campaign, free_channel, permission_gaps
from data import exports
from data.commits import commit_of
from data.database import StorageError
from data.slices import Staging
from rules.core.journal import Entry, Event
from rules.core.ledger import Change
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.memory import vetting
from rules.memory.moving import rebound, rebound_entry, woken
from rules.table.campaign import Gm
from rules.table.cast import party
from rules.table.sessions import Session


@campaign.command(Access.FOUNDER)
async def import_(act: Act, file: Annotated[discord.Attachment, Upload("A file from /campaign export")]) -> Later:
    """Start a campaign in this channel from an export, with you as its only GM."""
    _, home = await free_channel(act)
    if file.size > exports.MAX_BYTES:
        raise Refusal(exports.TOO_LARGE)
    return Later(partial(_imported, act, file, home))


async def _imported(act: Act, file: discord.Attachment, home: str) -> Card:
    try:
        content = await file.read()
    except NetworkError:
        raise Refusal("I couldn't fetch that file from Discord. Attach it again.") from None
    staging = Staging(act.bot.database, act.campaign_id)
    try:
        async with act.bot.campaigns.long_job:
            export = await asyncio.to_thread(exports.opened, content)
            records = await _vetted_records(export)
            async for entries in _vetted_journal(export):
                await staging.add(rebound_entry(entry, str(act.origin.guild), home) for entry in entries)
            await staging.finish()
            await _open(act, records, len(export.journal))
    except Exception:
        if await staging.abandon():
            await finish_erasing(act.bot)
        raise
    lines = [
        "Imported, with you as the only GM. The players have their characters as before.",
        "Other GMs, channels and a report channel do not carry over: see `/campaign add-gm`, `/campaign link` "
        "and `/campaign settings`.",
    ]
    return Card(lines=lines, colour=Colour.GOOD)


async def _vetted_records(export: exports.Export) -> list[Record]:
    records = [record async for batch in exports.read_records(export) for record in batch]
    if fault := await asyncio.to_thread(next, vetting.campaign_faults(records, len(export.journal)), None):
        raise exports.unsound("its records", fault)
    return records


async def _vetted_journal(export: exports.Export) -> AsyncIterator[list[Entry[Record]]]:
    number = 0
    async for entries in exports.read_journal(export):
        for entry in entries:
            number += 1
            for fault in vetting.entry_faults(entry, number, len(export.journal)):
                raise exports.unsound(f"journal entry {number}", fault)
        yield entries


async def _open(act: Act, records: list[Record], last_entry: int) -> None:
    """The one commit that makes the campaign exist. Its entry holds no changes, so there is nothing in it to undo."""
    link, home = await free_channel(act)  # Someone may have taken it meanwhile.
    now = discord.utils.utcnow()
    moved = filter(None, (rebound(record, str(act.origin.guild), home) for record in records))
    awake = filter(None, (woken(record, home, now) for record in moved))
    changes = [Change[Record](after=record) for record in (*awake, link, Gm(act.user.id, act.user.name))]
    entry = Entry[Record](
        number=last_entry + 1,
        at=now,
        session=next(record.number for record in records if isinstance(record, Session)),
        action=act.call.action,
        events=(Event("$gm imported the campaign.", people={"gm": act.user}),),
        actor=act.user,
        by_gm=True,
        interaction=str(act.origin.interaction.id),
    )
    async with act.bot.campaigns.hold(act.campaign_id) as held:
        await act.bot.campaigns.save(held, commit_of(held.id, now, changes, entry), changes)
        held.last_entry = entry.number
        act.bot.timers.alarm.set(now)
        try:
            await carry_on(act, held, _introduce)
        except StorageError as error:  # The import stands, so it must not be answered as a failure.
            report(error, "announcing an import")


def _introduce(act: Act) -> None:
    lines = [
        f"{bold(act.user.name)} imported this campaign, at session {act.session.number} with "
        f"{counted(len(party(act.ledger)), 'character')}.",
        *permission_gaps(act),
    ]
    act.post(Card(act.campaign.name, lines, colour=Colour.GOOD))
