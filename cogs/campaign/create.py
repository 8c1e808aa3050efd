"""/campaign: starting one, its settings, its channels and its GMs."""

from datetime import timedelta
from typing import Annotated

import discord
from discord import ChannelType
from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group
from bot.commands.context import Context
from bot.commands.options import Channel, Flag, Member, NewName, Number, Pick, Place
from bot.messages.cards import Card, Colour
from bot.messages.text import bold, counted, listed, moment, names
from bot.messages.wire import PERMISSIONS
from cogs import character as characters
from cogs.common.reach import check_reach, lacking, no_bot_warning
from cogs.session import lifecycle as sessions
from data.quota import check_room
from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.table import campaign as rules
from rules.table.campaign import Campaign, Checks, Founder, Gm, Link, Pace, Secrecy
from rules.table.cast import party
from rules.table.schedule import Schedule
from rules.table.sessions import Reminder, first_session
from rules.table.times import length_in_words

campaign = Group("campaign", "Start a campaign and look after it")

_POSTABLE = (ChannelType.text, ChannelType.news, ChannelType.voice)
_LINKABLE = (*_POSTABLE, ChannelType.category, ChannelType.forum)


async def free_channel(ctx: Context, *, new: bool = True) -> tuple[Link, str]:
    """The link and the home for a campaign that is to be played here."""
    channel = ctx.origin.interaction.channel
    place = home = ctx.origin.channel
    if isinstance(channel, discord.Thread):
        place = str(channel.parent_id)
        home = place if isinstance(channel.parent, discord.TextChannel) else home  # A forum takes no plain messages.
    if not ctx.campaigns.at([place]):
        await _check_category(ctx, ctx.origin.places)
    if ctx.campaigns.at([place]):
        raise Refusal("A campaign is already played in this channel: see `/campaign info`. Use another channel.")
    if new:
        await ctx.campaigns.check_share(str(ctx.origin.guild), ctx.user.id)
        await check_room(ctx.database, str(ctx.origin.guild))
    return Link(place), home


async def _check_category(ctx: Context, places: list[str]) -> None:
    """A channel's own campaign wins over its category's, so taking one would shut that campaign out of it."""
    owner = ctx.campaigns.at(places)
    if not owner or owner == ctx.campaign_id or ctx.origin.manages_server:
        return
    theirs = (await ctx.campaigns.peek(owner)).ledger
    if (other := theirs.find(Campaign)) and not theirs.find(Gm, ctx.user.id):
        whom = listed([gm.name for gm in theirs.all(Gm)])
        ask = f"Ask whoever runs it ({whom}), or someone with Manage Server" if whom else "Ask a server manager"
        raise Refusal(f"That channel is in a category where {other.name} is played. {ask}, or use another channel.")


def _places_of(ctx: Context, place: str) -> list[str]:
    """A channel or thread, then each thing that holds it."""
    guild = ctx.origin.interaction.guild
    channel = guild.get_channel_or_thread(int(place)) if guild else None
    if isinstance(channel, discord.Thread):
        return [place, *_places_of(ctx, str(channel.parent_id))]
    return [place, str(channel.category_id)] if channel and channel.category_id else [place]


def _is_played_in(ctx: Context, place: str) -> bool:
    return any(ctx.draft.find(Link, each) for each in _places_of(ctx, place))


def permission_gaps(ctx: Context) -> list[str]:
    if not ctx.server:
        return no_bot_warning(ctx)
    gaps = [bold(gap) for gap in lacking(PERMISSIONS, ctx.origin.interaction.app_permissions)]
    return [f"⚠️ I lack {listed(gaps)} here, so reminders or maps may not arrive."] if gaps else []


@campaign.command(Access.FOUNDER, form="New campaign")
async def create(
    ctx: Context,
    name: Annotated[str, NewName("The campaign's name")],
    pace: Annotated[Pace, Pick("Live sessions, or play by post (two days to withhold a die)")] = Pace.LIVE,
) -> Card:
    """Start a campaign in this channel, with you as its GM."""
    link, home = await free_channel(ctx)
    ctx.draft.put(Campaign(name, str(ctx.origin.guild), home, pace, rules.WITHHOLD_MINUTES[pace]))
    ctx.draft.put(link)
    ctx.draft.put(Gm(ctx.user.id, ctx.user.name))
    ctx.draft.put(Founder(ctx.user.id))
    ctx.draft.put(first_session(ctx.now))
    told = ctx.tell("$gm began the campaign.", gm=ctx.user)
    welcome = [
        f"You are the GM in <#{home}>. Your private reports and prep will come here.",
        "When you sit down to play, use `/session start` there, and I will call for the closing rolls.",
        "`/help` shows the five mechanics. Those that you leave alone stay out of sight.",
    ]
    closed = (
        "I can't DM you, and that is where your private reports go. Allow DMs from this server's members, "
        "or name a private channel in `/campaign settings`. `/session report` always works."
    )
    if ctx.server:
        ctx.dm(ctx.user.id, Card(name, welcome), if_closed=closed)
    lines = [told, "**Players:** make a character to join.", *permission_gaps(ctx)]
    buttons = [characters.create.button("Create my character").primary(), sessions.start.button("GM: start a session")]
    return Card(name, lines, buttons, Colour.GOOD)


@campaign.command(Access.GUEST)
def info(ctx: Context) -> Card:
    """See this campaign's GMs, session, channels and settings."""
    session, schedule = ctx.session, ctx.draft.find(Schedule)
    lines = [
        f"Run by {names((gm.name for gm in ctx.draft.all(Gm)), rules.MAX_GMS) or 'nobody'}, "
        f"with {counted(len(party(ctx.draft)), 'character')}.",
        f"Session {session.number} {'is running' if session.running else 'has ended'}."
        + (f" The next is scheduled for {moment(schedule.due, 'F')}." if schedule else ""),
        f"Played in {listed([f'<#{link.place}>' for link in ctx.draft.all(Link)])}.",
        "",
        *(f"{label}: **{value}**" for label, value in _settings(ctx.campaign).items()),
        *no_bot_warning(ctx),
    ]
    return Card(ctx.campaign.name, lines, shareable=True)


def _settings(of: Campaign) -> dict[str, str]:
    return {
        "Pace": of.pace,
        "Relationship dice": of.dice,
        "Time to withhold": length_in_words(timedelta(minutes=of.withhold_minutes)),
        "Checks": of.checks,
        "Typed-in dice": "allowed" if of.typed_dice else "off",
        "GM reports": f"<#{of.report_channel}>" if of.report_channel else "by DM",
    }


@campaign.command(Access.GM)
def settings(
    ctx: Context,
    dice: Annotated[Secrecy | None, Pick("Whether the table sees relationship dice")] = None,
    withhold_minutes: Annotated[int | None, Number("Time to withhold a die", 1, rules.MAX_WITHHOLD_MINUTES)] = None,
    checks: Annotated[Checks | None, Pick("How to roll for carousing and negotiating")] = None,
    typed_dice: Annotated[bool | None, Flag("Whether players may type in real dice")] = None,
    report_channel: Annotated[Place | None, Channel("Send GM reports here instead of by DM", *_POSTABLE)] = None,
    report_by_dm: Annotated[bool, Flag("Go back to sending GM reports by DM")] = False,
    pace: Annotated[Pace | None, Pick("Live sessions, or play by post")] = None,
    name: Annotated[str | None, NewName("A new name for the campaign")] = None,
) -> Card:
    """See or change how this campaign is played."""
    before = ctx.campaign
    if report_channel:
        _check_report_channel(ctx, report_channel, report_by_dm=report_by_dm)
    if pace and pace != before.pace:
        withhold_minutes = withhold_minutes or rules.WITHHOLD_MINUTES[pace]
    given: dict[str, object] = {
        "dice": dice,
        "withhold_minutes": withhold_minutes,
        "checks": checks,
        "typed_dice": typed_dice,
    }
    given |= {"pace": pace, "name": name, "report_channel": report_channel and report_channel.id}
    after = replace(before, **{setting: value for setting, value in given.items() if value is not None})
    after = ctx.draft.put(replace(after, report_channel=None) if report_by_dm else after)
    old, new = _settings(before), _settings(after)
    if after == before:
        return Card(f"{after.name}: settings", [f"{label}: **{value}**" for label, value in new.items()])
    changed = [label for label in new if new[label] != old[label]]
    what = listed([label[0].lower() + label[1:] for label in changed] + ["the name"] * (after.name != before.name))
    lines = [ctx.tell(f"$gm changed the settings: {what.replace('gM', 'GM')}.", gm=ctx.user)]
    return Card(after.name, lines + [f"{label}: {old[label]} → **{new[label]}**" for label in changed])


def _check_report_channel(ctx: Context, channel: Place, *, report_by_dm: bool) -> None:
    if report_by_dm:
        raise Refusal("Reports go to a channel or by DM, not both. Choose one.")
    if not channel.may_post:
        raise Refusal("You can only send reports to a channel that you can post in yourself.")
    if not ctx.server:
        raise Refusal("I can't post reports until I am a member of this server. `/campaign info` has the invitation.")
    check_reach(ctx, channel.id)
    if channel.open_to_all:
        ctx.confirm("Everyone in the server can read that channel, so players would see your reports.", "Use it anyway")
    if _is_played_in(ctx, channel.id):
        ctx.confirm("The campaign is played in that channel, so players may see your reports.", "Use it anyway")


@campaign.command(Access.GM)
async def link(
    ctx: Context, channel: Annotated[Place, Channel("The channel, forum or category to add", *_LINKABLE)]
) -> Card:
    """Play this campaign in another channel, or a whole category."""
    if not ctx.campaigns.at([channel.id]):
        await _check_category(ctx, _places_of(ctx, channel.id))
    if owner := ctx.campaigns.at([channel.id]):
        raise Refusal(f"That is already part of {'this' if owner == ctx.campaign_id else 'another'} campaign.")
    if not channel.may_post:
        raise Refusal("You can only link a channel that you can post in yourself.")
    check_reach(ctx, channel.id)
    if len(ctx.draft.all(Link)) >= rules.MAX_LINKS:
        raise Refusal(f"A campaign has up to {rules.MAX_LINKS} links. Link a category instead.")
    ctx.draft.put(Link(channel.id))
    ctx.record("$gm linked a channel.", gm=ctx.user)
    return Card(lines=[f"{bold(ctx.campaign.name)} is now played in <#{channel.id}> too."])


@campaign.command(Access.GM)
def unlink(
    ctx: Context, channel: Annotated[Place, Channel("The channel, forum or category to drop", *_LINKABLE)]
) -> Card:
    """Stop playing this campaign in a channel or category."""
    found = ctx.draft.find(Link, channel.id)
    if not found:
        raise Refusal("That is not linked to this campaign. `/campaign info` lists what is.")
    if not any(ctx.draft.find(Link, place) for place in ctx.origin.places if place != channel.id):
        raise Refusal("Unlink a channel from another of the campaign's. To free them all, use `/campaign archive`.")
    ctx.draft.drop(found)
    if channel.id == ctx.campaign.home or not _is_played_in(ctx, ctx.campaign.home):
        ctx.draft.put(replace(ctx.campaign, home=ctx.origin.channel))
    if (reminder := ctx.draft.find(Reminder)) and not _is_played_in(ctx, reminder.channel):
        ctx.draft.put(replace(reminder, channel=ctx.origin.channel))
    ctx.record("$gm unlinked a channel.", gm=ctx.user)
    return Card(lines=[f"{bold(ctx.campaign.name)} is no longer played in <#{channel.id}>."])


def seat_gm(ctx: Context, user: Person) -> str:
    if ctx.draft.find(Gm, user.id):
        raise Refusal(f"{user.name} is already a GM of {ctx.campaign.name}.")
    if len(ctx.draft.all(Gm)) >= rules.MAX_GMS:
        raise Refusal(f"A campaign has up to {rules.MAX_GMS} GMs. You can replace one from `/campaign list`.")
    ctx.draft.put(Gm(user.id, user.name))
    return ctx.tell("$by made $gm a GM.", by=ctx.user, gm=user)


def unseat_gm(ctx: Context, gm: Gm) -> str:
    ctx.draft.drop(gm)
    return ctx.tell("$by took $gm off the GMs.", by=ctx.user, gm=Person(gm.user, gm.name))


@campaign.command(Access.GM_OR_MANAGER)
def add_gm(ctx: Context, user: Annotated[Person, Member("The new GM")]) -> Card:
    """Make someone a GM of this campaign."""
    card = Card(lines=[seat_gm(ctx, user)])
    if not ctx.is_gm and ctx.channel != ctx.campaign.home:  # A private thread is not in public.
        ctx.post(card, ctx.campaign.home)
    return card


@campaign.command(Access.GM)
def remove_gm(ctx: Context, user: Annotated[Person, Member("The GM who steps down")]) -> Card:
    """Take someone off this campaign's GMs."""
    gm = ctx.draft.find(Gm, user.id)
    if not gm:
        raise Refusal(f"{user.name} is not a GM here.")
    if len(ctx.draft.all(Gm)) == 1:
        raise Refusal("A campaign needs a GM. Name another first with `/campaign add-gm`.")
    return Card(lines=[unseat_gm(ctx, gm)])
