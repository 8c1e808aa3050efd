"""/roll-relationships"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command, control
from bot.actions.lookup import PlayingIfNamed, acting
from bot.actions.options import Flag, Number, Rolled
from bot.actions.replies import by_gm
from bot.messages.cards import Card, Offer
from bot.messages.text import names
from cogs.relationships import scores
from cogs.relationships.choosing import crowd_card, dice_card, sealed_card
from cogs.table.sessions import stale_session_offer
from rules.core.dice import Throw, thrown, typed_in
from rules.core.refusal import Refusal
from rules.relationships import MECHANIC, rolls
from rules.relationships.rolls import SIDES, Result, Roll
from rules.relationships.scores import UnplacedPoints, points_left, relationships_of
from rules.table.campaign import Secrecy
from rules.table.cast import Character, Npc, characters_of
from rules.table.creation import creation_finished, in_creation

MOST_POSTS = 8  # More would flood the channel, and trickle in while their players' time to choose ran.


@command(Access.TABLE)
def roll_relationships(
    act: Act,
    everyone: Annotated[bool, Flag("Roll for everyone present who has not (GM only)")] = False,
    rolled: Rolled = None,
    session: Annotated[int | None, Number("The session that it is for, if you missed the last roll", 1, 10**6)] = None,
    character: PlayingIfNamed = None,
) -> Card:
    """Roll your relationship dice for this session."""
    number = _open_for_rolls(act, session or act.session.number)
    if everyone:
        if not act.is_gm:
            raise Refusal("Only a GM can roll for everyone.")
        if rolled or character:
            raise Refusal(
                "A roll for everyone takes no character and no typed dice. Type those one character at a time."
            )
        return _roll_for_all(act, number)
    pc = character or acting(act)
    if (
        not session
        and not act.ledger.find(Roll, number, pc.id)
        and rolls.may_mean_last_session(act.ledger, pc, act.now)
    ):
        raise Offer(
            f"{pc.name} did not roll for session {number - 1}, and {number} has only just begun. Which is this for?",
            roll_relationships.button(f"Session {number - 1}", **act.again(session=number - 1).options).once(),
            roll_relationships.button(f"Session {number}", **act.again(session=number).options).once(),
        )
    return _roll_for(act, pc, number, rolled)


@control("relationships.roll", Access.TABLE)
def roll_mine(act: Act, session: int) -> Card:
    """The reminder's button, which rolls each of the presser's PCs in turn."""
    _open_for_rolls(act, session)
    mine = characters_of(act.ledger, act.user.id)
    if act.is_gm and not mine:
        everyone = roll_relationships.button("Roll for everyone", everyone=True, session=session).once()
        raise Offer("That button is the players'. You can roll for all who have not.", everyone)
    active = acting(act)
    waiting = [pc for pc in (active, *mine) if relationships_of(act.ledger, pc.id)]
    pc = next((pc for pc in waiting if not act.ledger.find(Roll, session, pc.id)), active)
    return _roll_for(act, pc, session, None)


def call_stragglers(act: Act) -> None:
    last = act.session.last_ended
    if waiting := rolls.still_to_roll(act.ledger, last):
        lines = [f"{names(pc.name for pc in waiting)} can still roll for session {last}."]
        act.post(Card(lines=lines, controls=[roll_mine.button(f"Roll for session {last}", session=last)]))


def _open_for_rolls(act: Act, session: int) -> int:
    if session not in (act.session.number, act.session.last_ended):
        raise Refusal(f"Session {session} is not open for rolls. This is session {act.session.number}.")
    return session


def _roll_for(act: Act, pc: Character, session: int, rolled: str | None) -> Card:
    if earlier := act.ledger.find(Roll, session, pc.id):
        card = (
            sealed_card(act, earlier) if earlier.hidden and earlier.player != act.user.id else dice_card(act, earlier)
        )
        card.lines = [f"Each character rolls once a session, and session {session}'s roll stands.", *card.lines]
        card.controls = [*card.controls, *stale_session_offer(act)]
        return card
    if not relationships_of(act.ledger, pc.id):
        raise Offer(
            f"{pc.name} has no relationships to roll yet.", scores.add.button("Add a relationship", character=pc.id)
        )
    if session < act.session.number and not (act.is_gm or rolls.was_in_play(act.ledger, pc, session)):
        raise Refusal(f"{pc.name} had no relationships in session {session}, so only a GM can roll for it.")
    [roll] = _roll(act, [pc], session, rolled)
    if roll.hidden and roll.player == act.user.id:
        sealed = sealed_card(act, roll)
        sealed.footer = "Dice typed in" if rolled else ""
        act.post(sealed)
        card = dice_card(act, roll)
        card.private = True
        return card
    return _public_card(act, roll)


def _roll_for_all(act: Act, session: int) -> Card:
    waiting = rolls.still_to_roll(act.ledger, session)
    if not waiting:
        raise Offer(f"Nobody present has a roll left for session {session}.", *stale_session_offer(act))
    made = _roll(act, waiting, session)
    title = f"Session {session}: everyone rolls"
    if len(made) > MOST_POSTS:
        card = crowd_card(act, title, made)
        card.pings, card.footer = _choosers(act, made), by_gm(act)
        return card
    for roll in made:
        card = _public_card(act, roll)
        card.footer = by_gm(act, act.name(roll.pc))
        act.post(card)
    return Card(title, [f"Rolling for {names(pc.name for pc in waiting)}."])


def _public_card(act: Act, roll: Roll) -> Card:
    card = sealed_card(act, roll) if roll.hidden else dice_card(act, roll)
    card.pings = _choosers(act, [roll])
    return card


def _choosers(act: Act, made: list[Roll]) -> list[str]:
    """The players whose time to choose is running, and who may not know it."""
    players = dict.fromkeys(roll.player for roll in made if roll.pending)
    return [player for player in players if player and player != act.user.id]


def _roll(act: Act, pcs: Sequence[Character], session: int, rolled: str | None = None) -> list[Roll]:
    withholders = rolls.open_withholders(act.ledger, session)
    secret = act.campaign.dice is Secrecy.HIDDEN
    deadline = act.now + timedelta(minutes=act.campaign.withhold_minutes)
    made = []
    for pc in pcs:
        hidden = secret and bool(pc.player)
        if hidden:
            how = ", with dice typed in" if rolled else ""
            act.record(f"$pc rolled relationships in secret for session {session}{how}.", pc=pc)
        results = _results(act, pc, session, rolled, only_for=pc.player if hidden else None)
        roll = Roll(session, pc.id, pc.player, results, act.now, hidden=hidden)
        made.append(act.put(rolls.awaiting_choice(roll, withholders, deadline)))
        if in_creation(act.ledger, pc.id, MECHANIC):
            _finish_creation(act, pc)
    return made


def _finish_creation(act: Act, pc: Character) -> None:
    """Starting points that are left stay for as long as creation would have lasted."""
    creation = act.put(creation_finished(act.ledger, pc.id, MECHANIC))
    if left := points_left(relationships_of(act.ledger, pc.id)):
        act.put(UnplacedPoints(pc.id, left, creation.ends_with))


def _results(act: Act, pc: Character, session: int, rolled: str | None, only_for: str | None) -> tuple[Result, ...]:
    """Each relationship's dice, with a line of history for each."""
    relationships = relationships_of(act.ledger, pc.id)
    count = sum([each.score for each in relationships])
    throw = typed_in(rolled, count, SIDES) if rolled else thrown(act.bot.chance, count, SIDES)
    results = rolls.results_of(act.ledger, relationships, throw.faces)
    for result in results:
        act.note_throw(Throw(SIDES, result.faces, throw.typed))
        words = f"$pc rolled the {result.type} relationship with $npc for session {session}."
        act.record(words, pc=pc, npc=act.ledger.get(Npc, result.npc.id), only_for=only_for, routine=True)
    return results
