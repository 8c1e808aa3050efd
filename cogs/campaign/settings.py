"""/campaign settings"""

from datetime import timedelta
from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.options import Channel, Flag, NewName, Number, Pick, Place
from bot.messages.cards import Card
from bot.messages.text import listed
from cogs.campaign.channels import POSTABLE, is_played_in
from cogs.campaign.group import campaign
from cogs.common.reach import check_reach
from rules.core.refusal import Refusal
from rules.table import campaign as rules
from rules.table import setup
from rules.table.campaign import Campaign, Checks, Pace, Secrecy
from rules.table.times import length_in_words


def settings_in_words(of: Campaign) -> dict[str, str]:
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
    report_channel: Annotated[Place | None, Channel("Send GM reports here instead of by DM", *POSTABLE)] = None,
    report_by_dm: Annotated[bool, Flag("Go back to sending GM reports by DM")] = False,
    pace: Annotated[Pace | None, Pick("Live sessions, or play by post")] = None,
    name: Annotated[str | None, NewName("A new name for the campaign")] = None,
) -> Card:
    """See or change how this campaign is played."""
    before = ctx.campaign
    if report_channel:
        _check_report_channel(ctx, report_channel, report_by_dm=report_by_dm)
    after = setup.change_settings(
        ctx.draft,
        name=name,
        pace=pace,
        withhold_minutes=withhold_minutes,
        dice=dice,
        checks=checks,
        typed_dice=typed_dice,
        report_channel=report_channel.id if report_channel else None,
        report_by_dm=report_by_dm,
    )
    old, new = settings_in_words(before), settings_in_words(after)
    if after == before:
        return Card(f"{after.name}: settings", [f"{label}: **{value}**" for label, value in new.items()])
    changed = [label for label in new if new[label] != old[label]]
    what = [_mid_sentence(label) for label in changed] + (["the name"] if after.name != before.name else [])
    lines = [ctx.tell(f"$gm changed the settings: {listed(what)}.", gm=ctx.user)]
    return Card(after.name, lines + [f"{label}: {old[label]} → **{new[label]}**" for label in changed])


def _mid_sentence(label: str) -> str:
    """A label without its opening capital, unless it opens with initials such as GM."""
    return label if label[:2].isupper() else label[0].lower() + label[1:]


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
    if is_played_in(ctx, channel.id):
        ctx.confirm("The campaign is played in that channel, so players may see your reports.", "Use it anyway")
