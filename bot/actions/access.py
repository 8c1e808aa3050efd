"""Who may take an action. Every action declares one of these, and its autocomplete obeys it too."""

from enum import Enum

from bot.actions.act import Act
from bot.messages.cards import Button, Call, Offer
from bot.messages.pages import ROW
from bot.messages.text import shorten
from data.campaigns import Listing
from rules.core.refusal import Refusal
from rules.table.campaign import Archived, Campaign, Player


class Access(Enum):
    FOUNDER = "anyone in the server"  # Always starts from an empty ledger.
    OPEN = "anyone"  # The ledger is empty where there is no campaign.
    GUEST = "anyone in the campaign's channels"
    TABLE = "players and GMs"
    GM = "GMs"
    GM_OR_MANAGER = "GMs and server managers"


def admit(act: Act, access: Access, *, by_control: bool = False) -> None:
    """Refuse unless the user may act on this campaign from where they are."""
    if access is Access.FOUNDER and not act.origin.guild:
        raise Refusal("A campaign lives in a server's channel. Use this there.")
    if access is Access.FOUNDER or (access is Access.OPEN and not by_control):
        return
    if not act.ledger.find(Campaign):
        raise _no_campaign(act, by_control=by_control)
    if act.ledger.find(Archived):
        restore = [_restore_button(act.campaign_id, act.campaign)] if act.is_gm and act.origin.guild else []
        raise Offer("That campaign is archived. A GM can bring it back with `/campaign restore`.", *restore)
    if by_control and act.origin.guild and not act.at_table and act.campaign.report_channel not in act.origin.places:
        raise Refusal("That button belongs to a campaign that is not played in this channel.")
    if act.is_gm or access in (Access.OPEN, Access.GUEST):
        return
    if access is Access.TABLE and not act.ledger.find(Player, act.user.id):
        raise no_character(f"You have no character in {act.campaign.name} yet.")
    if access is Access.GM:
        raise Refusal(f"Only a GM of {act.campaign.name} can do that.")
    if access is Access.GM_OR_MANAGER and not (act.at_table and act.origin.manages_server):
        raise Refusal(f"Only a GM of {act.campaign.name}, or someone with Manage Server, can do that.")


def may_restore(act: Act, listing: Listing) -> bool:
    """A campaign with no GM left falls to the server's managers."""
    return act.user.id in listing.gms or (act.origin.manages_server and not listing.gms)


def no_character(reason: str) -> Offer:
    return Offer(reason, Button("Create my character", Call("character create")).primary())


def _no_campaign(act: Act, *, by_control: bool) -> Refusal:
    if by_control:
        return Refusal("That button belongs to a campaign that no longer exists.")
    if not act.origin.guild:
        return Refusal("Use this in your campaign's channel.")
    start = Button("Start a campaign", Call("campaign create"))
    if archived := act.bot.campaigns.archived_at(act.origin.guild, act.origin.places):
        restorable = [each for each in archived if may_restore(act, each)][: ROW - 1]
        return Offer(
            f"{archived[0].campaign.name} was played here, and is archived. "
            "One of its GMs can bring it back with `/campaign restore`, or you can start a new campaign.",
            *(_restore_button(each.id, each.campaign) for each in restorable),
            start,
        )
    return Offer(
        "No campaign is played in this channel. Start one here, or have a GM add it to theirs with `/campaign link`.",
        start.primary(),
    )


def _restore_button(which: int, campaign: Campaign) -> Button:
    return Button(f"Restore {shorten(campaign.name, 40)}", Call("campaign.restore", {"which": which})).primary()
