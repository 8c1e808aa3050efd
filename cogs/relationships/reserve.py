"""/reserve: the withheld die."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group, control
from bot.actions.lookup import Among, Looking, PlayingIfNamed
from bot.actions.options import Text
from bot.messages.cards import Button, Card, Colour, Stale, offering
from bot.messages.text import aside, bold, escape, shorten
from cogs.relationships.cards import SPARKS, die_line
from cogs.relationships.choosing import dice_card, roll_stamp
from cogs.table.sessions import stale_session_offer
from rules.core.refusal import Refusal
from rules.relationships import reserve as rules
from rules.relationships.reserve import Reserved
from rules.relationships.rolls import MEANINGS, Die, Roll
from rules.table.cast import Character

reserve = Group("reserve", "The die that you withheld")


class HeldDie(NamedTuple):
    id: int  # Its session, since a player withholds one die in each.
    label: str
    held: Reserved


def _held(act: Act) -> Sequence[HeldDie]:
    found = []
    for held in rules.reserve_of(act.ledger, act.user.id):
        die, session = held.die, held.die.roll.session
        found.append(
            HeldDie(session, f"{die.face} with {shorten(act.name(die.result.npc), 60)}, session {session}", held)
        )
    return found


def held_line(act: Act, held: Reserved) -> str:
    when = "until" if rules.is_spendable(held, act.session) else f"from session {held.die.roll.session}'s end until"
    return (
        f"{die_line(act, held.die)}\n> {MEANINGS[held.die.face].capitalize()}, {when} session {held.last_session} ends"
    )


def visible(act: Act, held: Reserved) -> bool:
    """A hidden roll's die is known only to its player."""
    roll = held.die.roll
    return not roll.hidden or (act.actor is not None and roll.player == act.user.id and not act.call.shared)


@reserve.command(Access.TABLE)
def withhold(act: Act, character: PlayingIfNamed = None) -> Card:
    """Choose a 5 or 6 to keep from the roll that you have just made."""
    for roll in reversed(act.ledger.all(Roll)):
        if roll.pending and roll.player == act.user.id and (not character or roll.pc == character.id):
            return dice_card(act, roll)
    raise Refusal("You have no roll waiting for a choice. The chance to withhold comes with `/roll-relationships`.")


@reserve.command(Access.TABLE)
def show(act: Act, character: Looking = None) -> Card:
    """See the die that you hold, and when it expires."""
    return reserve_card(act, character)


def reserve_card(act: Act, character: Character | None = None) -> Card:
    mine = not character or character.player == act.user.id
    held = rules.reserve_of(act.ledger, character.player if character else act.user.id)
    if not character and act.is_gm:
        held = rules.reserve(act.ledger)
    seen = [each for each in held if visible(act, each)]
    lines = [f"{bold(act.name(each.die.roll.pc))}: {held_line(act, each)}" for each in seen]
    none = "You hold no die." if mine and not act.is_gm else "No die that you can know of."
    ready = [each for each in seen if each.die.roll.player == act.user.id and rules.is_spendable(each, act.session)]
    return Card("In reserve", lines or [none], [_spend_button(each.die) for each in ready[:1]])


def _spend_button(die: Die) -> Button:
    session, pc, place = die.key
    button = spend_shown.button("Spend it", session=session, pc=pc, place=place, stamp=roll_stamp(die.roll))
    return button.primary().once()


@control("relationships.spend", Access.TABLE)
def spend_shown(act: Act, session: int, pc: int, place: int, stamp: int) -> Card:
    """Spend the very die that a card showed. Which one was kept may be a secret, so no guard can check that."""
    for held in rules.reserve_of(act.ledger, act.user.id):
        if held.die.key == (session, pc, place) and roll_stamp(held.die.roll) == stamp:
            return _spend(act, held, None)
    raise Stale("You no longer hold that die.", reserve_card(act))


@reserve.command(Access.TABLE)
def spend(
    act: Act,
    aid: Annotated[str | None, Text("The help that you hope for")] = None,
    die: Annotated[
        HeldDie | None, Among("Which die (your oldest if left out)", _held, "You hold no die like {}.")
    ] = None,
) -> Card:
    """Spend your withheld die to call for aid."""
    with offering(*stale_session_offer(act)):
        held = die.held if die else rules.oldest(act.ledger, act.user.id)
    return _spend(act, held, aid)


def _spend(act: Act, held: Reserved, aid: str | None) -> Card:
    with offering(*stale_session_offer(act)):
        roll = act.put(rules.spent(held, act.session))
    pc, face, result = act.ledger.get(Character, roll.pc), held.die.face, held.die.result
    words = f"$pc spent a withheld {face} with $npc for {MEANINGS[face]}{': $aid' if aid else '.'}"
    act.record(words, pc=pc, npc=result.npc, aid=aid or "")
    lines = [die_line(act, held.die) + aside(result.note), f"{SPARKS[face]} **{MEANINGS[face].capitalize()}.**"]
    lines.append(f"> {escape(aid)}" if aid else "Work out with the GM what form the help takes.")
    record = complicate.button("GM: record the complication", session=roll.session, pc=pc.id).once()
    buttons, colour = ([record], Colour.MIXED) if face == 5 else ([], Colour.GOOD)
    return Card(f"{pc.name} calls for aid", lines, buttons, colour)


@control("relationships.complication", Access.GM, form="The complication")
def complicate(act: Act, session: int, pc: int, complication: Annotated[str, Text("What the aid costs")]) -> Card:
    roll = act.ledger.find(Roll, session, pc)
    if not roll or not roll.spent or roll.kept is None:
        raise Refusal("That die is too long ago, or its spending was undone.")
    who, npc = act.ledger.get(Character, pc), roll.boons[roll.kept].result.npc
    told = act.tell("$pc's aid from $npc came with a complication: $what", pc=who, npc=npc, what=complication)
    return Card(lines=[told], colour=Colour.MIXED)


def remind_holders(act: Act) -> None:
    for held in rules.reserve(act.ledger):
        if (player := held.die.roll.player) and rules.is_spendable(held, act.session):
            lines = [held_line(act, held), f"Call on it with `/reserve spend` in <#{act.channel}>."]
            act.dm(player, Card(f"{act.campaign.name}: you hold a die", lines, colour=Colour.GOOD))
