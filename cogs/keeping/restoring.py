"""/campaign restore: for a campaign that was archived, or whose channel has been deleted."""

from typing import Annotated

from bot.actions.access import Access, may_restore
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.options import NewName
from bot.messages.cards import Card, Colour, Menu, Offer
from bot.messages.pages import MAX_ROWS, MENU
from cogs.keeping.acting import carry_on
from cogs.table.campaign import campaign, free_channel, permission_gaps
from cogs.table.reach import no_bot_warning
from data.campaigns import Listing
from rules.core.names import part_matches, whole_matches
from rules.core.refusal import Refusal
from rules.memory.moving import WAKING, woken
from rules.table.campaign import Archived, Campaign, Link


@campaign.command(Access.FOUNDER)
async def restore(act: Act, name: Annotated[str | None, NewName("Which one, if you have several")] = None) -> Card:
    """Bring back here a campaign of yours that is archived, or whose channel was deleted."""
    shelf = await _shelf(act)
    if not shelf:
        raise Refusal("You are not a GM of any campaign in this server that is archived or has lost its channel.")
    titles = [each.campaign.name for each in shelf]
    meant = [shelf[index] for index in whole_matches(name, titles) or part_matches(name, titles)] if name else shelf
    if len(meant) == 1 and meant[0].archived:  # A forum post that has gone quiet looks deleted, so ask about those.
        return await _restored(act, meant[0].id)
    choices = [restore_one.button(each.campaign.name, which=each.id) for each in (meant or shelf)[: MAX_ROWS * MENU]]
    question = "Which campaign? The newest is first." if meant else f"You have no archived campaign called “{name}”."
    raise Offer(question, Menu("Restore a campaign here", choices))


@control("campaign.restore", Access.FOUNDER)
async def restore_one(act: Act, which: int) -> Card:
    if all(each.id != which for each in await _shelf(act)):
        raise Refusal("That is not an archived campaign that you are a GM of.")
    return await _restored(act, which)


async def _shelf(act: Act) -> list[Listing]:
    """What the caller may restore."""
    return [
        each
        for each in await act.bot.campaigns.listed_in(str(act.origin.guild))
        if may_restore(act, each) and (each.archived or _is_gone(act, each.campaign.home))
    ]


def _is_gone(act: Act, place: str) -> bool:
    guild = act.bot.get_guild(int(act.origin.guild or 0))
    return bool(guild and not guild.unavailable and not guild.get_channel_or_thread(int(place)))


async def _restored(act: Act, which: int) -> Card:
    async with act.bot.campaigns.hold(which) as held:
        await carry_on(act, held, _wake)
    lines = ["Restored. Add any other channels with `/campaign link`.", *no_bot_warning(act)]
    return Card(lines=lines, colour=Colour.GOOD)


async def _wake(act: Act) -> None:
    settings = act.ledger.find(Campaign)
    if not settings or not (act.ledger.find(Archived) or _is_gone(act, settings.home)):
        raise Refusal("That campaign is no longer waiting to be restored.")
    link, home = (None, act.origin.channel) if act.at_table else await free_channel(act, new=False)
    act.drop(Archived(), *(each for each in act.ledger.all(Link) if _is_gone(act, each.place)))
    for record in [each for kind in WAKING for each in act.ledger.all(kind)]:
        act.stage(type(record), record.key, woken(record, home, act.now))
    if link:
        act.put(link)
    lines = [act.tell("$gm restored the campaign.", gm=act.user), *permission_gaps(act)]
    act.post(Card(settings.name, lines, colour=Colour.GOOD), act.origin.channel)
