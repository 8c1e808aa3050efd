"""/reserve: the withheld die."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.lookup import Among, Looking, PlayingIfNamed
from bot.commands.options import Text
from bot.messages.cards import Button, Card, Colour, Stale
from bot.messages.text import aside, bold, escape, listed, shorten
from cogs.relationships.cards import SPARKS, die_line, last_session_words
from cogs.relationships.withhold import dice_card, roll_stamp
from cogs.session.catch_up import offering_catch_up
from rules.relationships import reserve as rules
from rules.relationships.grant import granted_behind
from rules.relationships.reserve import Reserved
from rules.relationships.rolls import MEANINGS, Die, Roll, pending_roll
from rules.table.cast import Character
from rules.table.sessions import is_at, is_open

DICE_NAMED = 12

reserve = Group("reserve", "The die that you withheld")


class HeldDie(NamedTuple):
    id: int  # Its session, since a player withholds one die in each.
    label: str
    held: Reserved


def _held(ctx: Context) -> Sequence[HeldDie]:
    found: list[HeldDie] = []
    for held in rules.reserve_of(ctx.draft, ctx.user.id):
        die, session = held.die, held.die.roll.session
        source = f"granted die {len(found) + 1}" if granted_behind(ctx.draft, die.roll) else f"session {session}"
        found.append(HeldDie(session, f"{die.face} with {shorten(ctx.name(die.result.npc), 60)}, {source}", held))
    return found


def held_line(ctx: Context, held: Reserved) -> str:
    when = "until" if held.term.awake else f"from session {rules.held_from(ctx.draft, held.die.roll)}'s end until"
    lasting = f"{when} {last_session_words(held.term)} ends"
    return f"{die_line(ctx, held.die)}\n> {MEANINGS[held.die.face].capitalize()}, {lasting}"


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
    ready = [each for each in seen if each.die.roll.player == ctx.user.id and each.term.awake]
    return Card("In reserve", lines or [none], [spend_button(each.die, "Spend it").once() for each in ready[:1]])


def spend_button(die: Die, label: str) -> Button:
    session, pc, place = die.key
    return spend_shown.button(label, session=session, pc=pc, place=place, stamp=roll_stamp(die.roll)).primary()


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
    ctx.draft.settle_session()
    with offering_catch_up(ctx):
        held = die.held if die else rules.oldest(ctx.draft, ctx.user.id)
    return _spend(ctx, held, aid)


def _spend(ctx: Context, held: Reserved, aid: str | None) -> Card:
    ctx.draft.settle_session()
    with offering_catch_up(ctx):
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
    """Tell those at a session that has just begun of the dice that they hold."""
    for held in rules.reserve(ctx.draft):
        player = held.die.roll.player
        if player and held.term.awake and is_at(ctx.draft, ctx.session.number, player):
            lines = [held_line(ctx, held), f"Call on it with `/reserve spend` in <#{ctx.channel}>."]
            ctx.dm(player, Card(f"{ctx.campaign.name}: you hold a die", lines, colour=Colour.GOOD))


def _maybe_held(ctx: Context) -> list[Roll]:
    """The rolls from which, for all that the table knows, a die was kept and not spent."""
    rolls = rules.rolls_and_grants(ctx.draft)
    return [roll for roll in rolls if not roll.spent and (roll.hidden or roll.kept is not None)]


def dice_at_stake(ctx: Context, session: int) -> list[str]:
    ending = [roll for roll in _maybe_held(ctx) if rules.term_of(ctx.draft, roll).last_session == session]
    known = [
        f"{shorten(ctx.name(roll.pc), 30)}'s {roll.boons[roll.kept].face}"
        for roll in ending
        if not roll.hidden and roll.kept is not None
    ]
    lost = known[:DICE_NAMED]
    if len(known) > DICE_NAMED:
        lost.append(f"{len(known) - DICE_NAMED} more")
    if len(known) < len(ending):
        lost.append("any die held in secret")
    return [f"The end of session {session} expires {listed(lost)}."] if lost else []


def lasting_lines(ctx: Context, player: str) -> list[str]:
    lines: dict[str, None] = {}
    for roll in (roll for roll in _maybe_held(ctx) if roll.player == player):
        term = rules.term_of(ctx.draft, roll)
        if roll.hidden:
            which = f"Any die that they withheld in session {roll.session}"
        else:
            which = "Their granted die" if granted_behind(ctx.draft, roll) else f"Their die from session {roll.session}"
        if not term.expired:
            lines[f"{which} lasts until {last_session_words(term)} ends."] = None
        elif term.last_session and is_open(ctx.draft, term.last_session):
            lines[f"{which} expired when session {term.last_session} ended."] = None
    return list(lines)


def give_back(ctx: Context) -> list[str]:
    return [
        ctx.tell("$pc got back the die that they had spent.", pc=ctx.draft.get(Character, roll.pc))
        for roll in rules.give_back(ctx.draft, ctx.session.number)
    ]
