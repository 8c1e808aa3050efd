"""/campaign delete"""

from functools import partial
from typing import NoReturn

from msgspec.structs import replace

from bot.commands.access import Access, admit
from bot.commands.context import Context
from bot.messages.cards import Button, Card, Colour, Later, RefusalWithButtons
from bot.messages.control_ids import NO_CAMPAIGN, ControlIds
from bot.messages.pages import pages
from bot.messages.text import bold, counted, shorten
from bot.runner.replies import Reply, owed
from cogs.campaign.archive import archive
from cogs.campaign.export import export
from cogs.campaign.group import campaign
from cogs.retention import finish_erasing
from data import exports
from data.commits import Commit, commit_of
from rules.table.cast import Character, Npc

MEASURED_AT_ONCE = 2000  # Entries. The question measures the journal, and play should not wait on a long one.


@campaign.command(Access.GM)
async def delete(ctx: Context) -> Later:
    """Delete this campaign and its whole history, for good."""
    if ctx.call.confirmed:
        return Later(partial(_deleted, ctx))
    return Later(partial(_ask, ctx)) if ctx.number > MEASURED_AT_ONCE else await _ask(ctx)


async def _ask(ctx: Context) -> NoReturn:
    characters, npcs = (len(ctx.draft.all(kind)) for kind in (Character, Npc))
    excess = await exports.past_limits(ctx.database, ctx.campaign_id)
    warning = f" An export could not bring it back, because {excess}. Archiving keeps it whole." if excess else ""
    raise RefusalWithButtons(
        f"Delete {ctx.campaign.name}, with {counted(characters, 'character')}, {counted(npcs, 'NPC')} and all its "
        f"history? This cannot be undone.{warning}",
        # Shared, because the table must hear of it and the outbox goes with the campaign.
        Button(f"Delete {shorten(ctx.campaign.name, 40)}", replace(ctx.again(), confirmed=True, shared=True)).danger(),
        export.button("Export it first"),
        archive.button("Archive it instead").once(),
    )


async def _deleted(ctx: Context) -> Card:
    async with ctx.campaigns.hold(ctx.campaign_id) as held:
        admit(now := ctx.afresh(held), Access.GM, by_control=True)
        name = now.campaign.name
        await ctx.campaigns.delete(held, _farewell(now))
    await finish_erasing(ctx)
    return Card(lines=[f"{bold(ctx.user.name)} deleted {bold(name)} and all its history."], colour=Colour.QUIET)


def _farewell(ctx: Context) -> Commit:
    """What the table hears if the reply is lost. It outlives the campaign, so it holds no name."""
    card = Card(lines=["A GM deleted the campaign that was played here, and all its history."], colour=Colour.QUIET)
    reply = Reply(pages(card, ControlIds(NO_CAMPAIGN), {}), private=False)
    return commit_of(NO_CAMPAIGN, ctx.now, reply=owed(ctx, reply))
