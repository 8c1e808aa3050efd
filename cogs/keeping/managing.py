"""/campaign list: a server's campaigns, for its managers to look after. It shows nothing from inside one."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.options import Member
from bot.messages.cards import Button, Card, Colour, Later, Menu, Offer
from bot.messages.control_ids import NO_CAMPAIGN, ControlIds
from bot.messages.pages import pages
from bot.messages.text import bold, counted, names, shorten
from bot.messages.wire import NetworkError, sending
from cogs.keeping.acting import carry_on
from cogs.keeping.retention import finish_erasing
from cogs.table.campaign import add_gm, campaign, create, seat_gm, unseat_gm
from data import exports
from data.campaigns import Listing, OpenCampaign
from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.table.campaign import MAX_GMS, Campaign, Gm

PER_PAGE = 10
NAME_ON_BUTTON = 40


@campaign.command(Access.FOUNDER)
async def list_(act: Act, new_gm: Annotated[Person | None, Member("Someone to make a GM of one")] = None) -> Card:
    """See your campaigns, add a GM to one, or delete one. A server manager sees them all."""
    manages, user = act.origin.manages_server, act.user.id
    every = await act.bot.campaigns.listed_in(str(act.origin.guild))
    found = [each for each in every if manages or user in (each.founder, *each.gms)]
    if not found:
        nothing = "This server has no campaigns." if manages else "You run no campaign in this server."
        raise Offer(nothing, create.button("Start a campaign").primary())
    last = (len(found) - 1) // PER_PAGE
    page = min(act.call.page or 0, last)
    shown = list(enumerate(found, 1))[page * PER_PAGE : (page + 1) * PER_PAGE]
    choices = [
        manage.button(f"{number}. {each.campaign.name}", which=each.id, new_gm=new_gm)
        for number, each in shown
        if manages or user in each.gms
    ]
    menu = [Menu("Add a GM to one, or delete it", choices)] if choices else []
    return Card(
        "This server's campaigns" if manages else "Your campaigns in this server",
        [f"`{number}` {bold(each.campaign.name)} · {_summary(each)}" for number, each in shown],
        [*menu, *act.pager(page, more=page < last)],
        footer=f"{counted(len(found), 'campaign')}, newest first",
    )


@control("campaign.manage", Access.FOUNDER)
async def manage(act: Act, which: int, new_gm: Person | None = None) -> Card:
    listing = await _listing(act, which)
    gms = (await act.bot.campaigns.peek(which)).ledger.all(Gm)
    lines = [
        _summary(listing),
        f"Run by {names((gm.name for gm in gms), MAX_GMS) or 'nobody'}.",
        "A GM sees all of its secrets. To add someone else, use `/campaign list` with `new_gm`.",
    ]
    candidate = new_gm or act.user
    whom = "me" if candidate.id == act.user.id else shorten(candidate.name, NAME_ON_BUTTON)
    seat = [] if candidate.id in listing.gms else [appoint.button(f"Make {whom} a GM", which=which, user=candidate)]
    return Card(listing.campaign.name, lines, [*seat, discard.button("Delete it", which=which).danger()])


@control("campaign.appoint", Access.FOUNDER)
async def appoint(act: Act, which: int, user: Person, instead_of: str | None = None) -> Card:
    name = (await _listing(act, which)).campaign.name
    async with act.bot.campaigns.hold(which) as held:
        _check_rights(act, held)
        # The history calls it add-gm, so that it can be undone like any other.
        adding = Act(act.bot, held, add_gm.call(), act.origin)
        await carry_on(adding, held, partial(_seat, user=user, instead_of=instead_of))
    return Card(lines=[f"{bold(user.name)} is now a GM of {bold(name)}."], colour=Colour.GOOD)


@control("campaign.discard", Access.FOUNDER)
async def discard(act: Act, which: int) -> Later:
    name = (await _listing(act, which)).campaign.name
    question = f"Delete {name} and all its history, for everyone who plays it? This cannot be undone."
    if excess := await exports.past_limits(act.bot.database, which):
        question += f" An export could not bring it back, because {excess}."
    act.confirm(question, f"Delete {shorten(name, NAME_ON_BUTTON)}")
    return Later(partial(_discarded, act, which))


def _summary(listing: Listing) -> str:
    parts = ["archived" if listing.archived else f"<#{listing.campaign.home}>", counted(len(listing.gms), "GM")]
    return " · ".join([*parts, f"started by <@{listing.founder}>"] if listing.founder else parts)


async def _listing(act: Act, which: int) -> Listing:
    for each in await act.bot.campaigns.listed_in(str(act.origin.guild)):
        if each.id == which:
            _check_rights(act, await act.bot.campaigns.peek(which))
            return each
    raise Refusal("That campaign no longer exists.")


def _check_rights(act: Act, held: OpenCampaign) -> None:
    if not held.ledger.find(Campaign):
        raise Refusal("That campaign no longer exists.")
    if not (act.origin.manages_server or held.ledger.find(Gm, act.user.id)):
        raise Refusal("Only one of that campaign's GMs, or someone with Manage Server, can do that.")


def _seat(act: Act, user: Person, instead_of: str | None) -> None:
    lines = []
    if len(act.ledger.all(Gm)) >= MAX_GMS and not act.ledger.find(Gm, user.id):
        leaving = act.ledger.find(Gm, instead_of)
        if not leaving:
            question = f"{act.campaign.name} has {MAX_GMS} GMs, which is the most. Whose seat does {user.name} take?"
            raise Offer(question, Menu("The GM who steps down", _replacements(act, user)))
        lines.append(unseat_gm(act, leaving))
    act.post(Card(act.campaign.name, [*lines, seat_gm(act, user)]), act.campaign.home)


def _replacements(act: Act, user: Person) -> list[Button]:
    which = act.campaign_id
    return [appoint.button(gm.name, which=which, user=user, instead_of=gm.user) for gm in act.ledger.all(Gm)]


async def _discarded(act: Act, which: int) -> Card:
    async with act.bot.campaigns.hold(which) as held:
        _check_rights(act, held)
        deleted = held.ledger.get(Campaign)
        await act.bot.campaigns.delete(held)
    await finish_erasing(act.bot)
    told = f"{bold(act.user.name)} deleted {bold(deleted.name)} and all its history."
    card = Card("Campaign deleted", [told], colour=Colour.QUIET)
    [page] = pages(card, ControlIds(NO_CAMPAIGN), act.bot.command_ids)
    with suppress(*NetworkError):  # The table should hear of it, and its outbox has gone with it.
        await act.bot.get_partial_messageable(int(deleted.home)).send(**sending(page))
    return card
