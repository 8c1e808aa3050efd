"""/reserve: the withheld die."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.lookup import Among, Looking, PlayingIfNamed
from bot.commands.options import Text
from bot.messages.cards import Button, Card, Colour, Stale, with_buttons
from bot.messages.text import aside, bold, escape, shorten
from cogs.relationships.cards import SPARKS, die_line
from cogs.relationships.withhold import dice_card, roll_stamp
from cogs.session.catch_up import stale_session_offer
from rules.relationships import reserve as rules
from rules.relationships.reserve import Reserved
from rules.relationships.rolls import MEANINGS, Die, pending_roll
from rules.table.cast import Character

reserve = Group("reserve", "The die that you withheld")


class HeldDie(NamedTuple):
    id: int  # Its session, since a player withholds one die in each.
    label: str
    held: Reserved


def _held(ctx: Context) -> Sequence[HeldDie]:
    found = []
    for held in rules.reserve_of(ctx.draft, ctx.user.id):
        die, session = held.die, held.die.roll.session
        found.append(
            HeldDie(session, f"{die.face} with {shorten(ctx.name(die.result.npc), 60)}, session {session}", held)
        )
    return found


def held_line(ctx: Context, held: Reserved) -> str:
    when = "until" if rules.is_spendable(held, ctx.session) else f"from session {held.die.roll.session}'s end until"
    return (
        f"{die_line(ctx, held.die)}\n> {MEANINGS[held.die.face].capitalize()}, {when} session {held.last_session} ends"
    )


def visible(ctx: Context, held: Reserved) -> bool:
    """Whether the reader may know of a die. One from a hidden roll is known only to its player."""
    roll = held.die.roll
    return not roll.hidden or (ctx.actor is not None and roll.player == ctx.user.id and not ctx.call.shared)


@reserve.command(Access.TABLE)
def withhold(ctx: Context, character: PlayingIfNamed = None) -> Card:
    """Choose a 5 or 6 to keep from the roll that you have just made."""
    return dice_card(ctx, pending_roll(ctx.draft, ctx.user.id, character))


@reserve.command(Access.TABLE)
def show(ctx: Context, character: Looking = None) -> Card:
    """See the die that you hold, and when it expires."""
    return reserve_card(ctx, character)


def reserve_card(ctx: Context, character: Character | None = None) -> Card:
    mine = not character or character.player == ctx.user.id
    held = rules.reserve_of(ctx.draft, character.player if character else ctx.user.id)
    if not character and ctx.is_gm:
        held = rules.reserve(ctx.draft)
    seen = [each for each in held if visible(ctx, each)]
    lines = [f"{bold(ctx.name(each.die.roll.pc))}: {held_line(ctx, each)}" for each in seen]
    none = "You hold no die." if mine and not ctx.is_gm else "No die that you can know of."
    ready = [each for each in seen if each.die.roll.player == ctx.user.id and rules.is_spendable(each, ctx.session)]
    return Card("In reserve", lines or [none], [_spend_button(each.die) for each in ready[:1]])


def _spend_button(die: Die) -> Button:
    session, pc, place = die.key
    button = spend_shown.button("Spend it", session=session, pc=pc, place=place, stamp=roll_stamp(die.roll))
    return button.primary().once()


@control("relationships.spend", Access.TABLE)
def spend_shown(ctx: Context, session: int, pc: int, place: int, stamp: int) -> Card:
    """Spend the very die that a card showed. Which one was kept may be a secret, so no guard can check that."""
    for held in rules.reserve_of(ctx.draft, ctx.user.id):
        if held.die.key == (session, pc, place) and roll_stamp(held.die.roll) == stamp:
            return _spend(ctx, held, None)
    raise Stale("You no longer hold that die.", reserve_card(ctx))


@reserve.command(Access.TABLE)
def spend(
    ctx: Context,
    aid: Annotated[str | None, Text("The help that you hope for")] = None,
    die: Annotated[
        HeldDie | None, Among("Which die (your oldest if left out)", _held, "You hold no die like {}.")
    ] = None,
) -> Card:
    """Spend your withheld die to call for aid."""
    with with_buttons(*stale_session_offer(ctx)):
        held = die.held if die else rules.oldest(ctx.draft, ctx.user.id)
    return _spend(ctx, held, aid)


def _spend(ctx: Context, held: Reserved, aid: str | None) -> Card:
    with with_buttons(*stale_session_offer(ctx)):
        roll = rules.spend(ctx.draft, held)
    pc, face, result = ctx.draft.get(Character, roll.pc), held.die.face, held.die.result
    words = f"$pc spent a withheld {face} with $npc for {MEANINGS[face]}{': $aid' if aid else '.'}"
    ctx.record(words, pc=pc, npc=result.npc, aid=aid or "")
    lines = [die_line(ctx, held.die) + aside(result.note), f"{SPARKS[face]} **{MEANINGS[face].capitalize()}.**"]
    lines.append(f"> {escape(aid)}" if aid else "Work out with the GM what form the help takes.")
    record = complicate.button("GM: record the complication", session=roll.session, pc=pc.id).once()
    buttons, colour = ([record], Colour.MIXED) if face == 5 else ([], Colour.GOOD)
    return Card(f"{pc.name} calls for aid", lines, buttons, colour)


@control("relationships.complication", Access.GM, form="The complication")
def complicate(ctx: Context, session: int, pc: int, complication: Annotated[str, Text("What the aid costs")]) -> Card:
    npc = rules.spent_die(ctx.draft, session, pc).result.npc
    who = ctx.draft.get(Character, pc)
    told = ctx.tell("$pc's aid from $npc came with a complication: $what", pc=who, npc=npc, what=complication)
    return Card(lines=[told], colour=Colour.MIXED)


def remind_holders(ctx: Context) -> None:
    for held in rules.reserve(ctx.draft):
        if (player := held.die.roll.player) and rules.is_spendable(held, ctx.session):
            lines = [held_line(ctx, held), f"Call on it with `/reserve spend` in <#{ctx.channel}>."]
            ctx.dm(player, Card(f"{ctx.campaign.name}: you hold a die", lines, colour=Colour.GOOD))
