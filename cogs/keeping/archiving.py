"""/campaign archive and delete."""

from functools import partial

from msgspec.structs import replace

from bot.actions.access import Access, admit
from bot.actions.act import Act
from bot.messages.cards import Button, Card, Colour, Later, Offer
from bot.messages.text import bold, counted, shorten
from cogs.keeping.exporting import export
from cogs.keeping.restoring import restore_one
from cogs.keeping.retention import finish_erasing
from cogs.table.campaign import campaign
from data import exports
from rules.table.campaign import Archived, Link
from rules.table.cast import Character, Npc


@campaign.command(Access.GM)
def archive(act: Act) -> Card:
    """Put this campaign away and free its channels. Nothing is lost."""
    links = act.ledger.all(Link)
    act.drop(*links)
    act.put(Archived(tuple(link.place for link in links)))
    lines = [
        act.tell("$gm archived the campaign.", gm=act.user),
        "Its channels are free and its reminders sleep. A GM can `/campaign restore` it in any free channel.",
    ]
    again = restore_one.button("Restore it", which=act.campaign_id)
    return Card(act.campaign.name, lines, [again], Colour.QUIET)


@campaign.command(Access.GM)
async def delete(act: Act) -> Later:
    """Delete this campaign and its whole history, for good."""
    if act.call.confirmed:
        return Later(partial(_deleted, act))
    characters, npcs = (len(act.ledger.all(kind)) for kind in (Character, Npc))
    excess = await exports.past_limits(act.bot.database, act.campaign_id)
    warning = f" An export could not bring it back, because {excess}. Archiving keeps it whole." if excess else ""
    raise Offer(
        f"Delete {act.campaign.name}, with {counted(characters, 'character')}, {counted(npcs, 'NPC')} and all its "
        f"history? This cannot be undone.{warning}",
        # Shared, because the table must hear of it and the outbox goes with the campaign.
        Button(f"Delete {shorten(act.campaign.name, 40)}", replace(act.again(), confirmed=True, shared=True)).danger(),
        export.button("Export it first"),
        archive.button("Archive it instead").once(),
    )


async def _deleted(act: Act) -> Card:
    async with act.bot.campaigns.hold(act.campaign_id) as held:
        admit(now := Act(act.bot, held, act.call, act.origin), Access.GM, by_control=True)
        name = now.campaign.name
        await act.bot.campaigns.delete(held)
    await finish_erasing(act.bot)
    return Card(lines=[f"{bold(act.user.name)} deleted {bold(name)} and all its history."], colour=Colour.QUIET)
