"""/roll-relationships"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import PlayingIfNamed, acting
from bot.commands.options import Flag, Number, Rolled
from bot.messages.cards import Card, RefusalWithButtons
from bot.messages.text import names
from bot.runner.replies import by_gm
from cogs.relationships import scores
from cogs.relationships.choosing import crowd_card, dice_card, sealed_card
from cogs.session.lifecycle import stale_session_offer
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
    ctx: Context,
    everyone: Annotated[bool, Flag("Roll for everyone present who has not (GM only)")] = False,
    rolled: Rolled = None,
    session: Annotated[int | None, Number("The session that it is for, if you missed the last roll", 1, 10**6)] = None,
    character: PlayingIfNamed = None,
) -> Card:
    """Roll your relationship dice for this session."""
    number = _open_for_rolls(ctx, session or ctx.session.number)
    if everyone:
        if not ctx.is_gm:
            raise Refusal("Only a GM can roll for everyone.")
        if rolled or character:
            raise Refusal(
                "A roll for everyone takes no character and no typed dice. Type those one character at a time."
            )
        return _roll_for_all(ctx, number)
    pc = character or acting(ctx)
    if not session and not ctx.draft.find(Roll, number, pc.id) and rolls.may_mean_last_session(ctx.draft, pc, ctx.now):
        raise RefusalWithButtons(
            f"{pc.name} did not roll for session {number - 1}, and {number} has only just begun. Which is this for?",
            roll_relationships.button(f"Session {number - 1}", **ctx.again(session=number - 1).options).once(),
            roll_relationships.button(f"Session {number}", **ctx.again(session=number).options).once(),
        )
    return _roll_for(ctx, pc, number, rolled)


@control("relationships.roll", Access.TABLE)
def roll_mine(ctx: Context, session: int) -> Card:
    """The reminder's button, which rolls each of the presser's PCs in turn."""
    _open_for_rolls(ctx, session)
    mine = characters_of(ctx.draft, ctx.user.id)
    if ctx.is_gm and not mine:
        everyone = roll_relationships.button("Roll for everyone", everyone=True, session=session).once()
        raise RefusalWithButtons("That button is the players'. You can roll for all who have not.", everyone)
    active = acting(ctx)
    waiting = [pc for pc in (active, *mine) if relationships_of(ctx.draft, pc.id)]
    pc = next((pc for pc in waiting if not ctx.draft.find(Roll, session, pc.id)), active)
    return _roll_for(ctx, pc, session, None)


def call_stragglers(ctx: Context) -> None:
    last = ctx.session.last_ended
    if waiting := rolls.still_to_roll(ctx.draft, last):
        lines = [f"{names(pc.name for pc in waiting)} can still roll for session {last}."]
        ctx.post(Card(lines=lines, controls=[roll_mine.button(f"Roll for session {last}", session=last)]))


def _open_for_rolls(ctx: Context, session: int) -> int:
    if session not in (ctx.session.number, ctx.session.last_ended):
        raise Refusal(f"Session {session} is not open for rolls. This is session {ctx.session.number}.")
    return session


def _roll_for(ctx: Context, pc: Character, session: int, rolled: str | None) -> Card:
    if earlier := ctx.draft.find(Roll, session, pc.id):
        card = (
            sealed_card(ctx, earlier) if earlier.hidden and earlier.player != ctx.user.id else dice_card(ctx, earlier)
        )
        card.lines = [f"Each character rolls once a session, and session {session}'s roll stands.", *card.lines]
        card.controls = [*card.controls, *stale_session_offer(ctx)]
        return card
    if not relationships_of(ctx.draft, pc.id):
        raise RefusalWithButtons(
            f"{pc.name} has no relationships to roll yet.", scores.add.button("Add a relationship", character=pc.id)
        )
    if session < ctx.session.number and not (ctx.is_gm or rolls.was_in_play(ctx.draft, pc, session)):
        raise Refusal(f"{pc.name} had no relationships in session {session}, so only a GM can roll for it.")
    [roll] = _roll(ctx, [pc], session, rolled)
    if roll.hidden and roll.player == ctx.user.id:
        sealed = sealed_card(ctx, roll)
        sealed.footer = "Dice typed in" if rolled else ""
        ctx.post(sealed)
        card = dice_card(ctx, roll)
        card.private = True
        return card
    return _public_card(ctx, roll)


def _roll_for_all(ctx: Context, session: int) -> Card:
    waiting = rolls.still_to_roll(ctx.draft, session)
    if not waiting:
        raise RefusalWithButtons(f"Nobody present has a roll left for session {session}.", *stale_session_offer(ctx))
    made = _roll(ctx, waiting, session)
    title = f"Session {session}: everyone rolls"
    if len(made) > MOST_POSTS:
        card = crowd_card(ctx, title, made)
        card.pings, card.footer = _choosers(ctx, made), by_gm(ctx)
        return card
    for roll in made:
        card = _public_card(ctx, roll)
        card.footer = by_gm(ctx, ctx.name(roll.pc))
        ctx.post(card)
    return Card(title, [f"Rolling for {names(pc.name for pc in waiting)}."])


def _public_card(ctx: Context, roll: Roll) -> Card:
    card = sealed_card(ctx, roll) if roll.hidden else dice_card(ctx, roll)
    card.pings = _choosers(ctx, [roll])
    return card


def _choosers(ctx: Context, made: list[Roll]) -> list[str]:
    """The players whose time to choose is running, and who may not know it."""
    players = dict.fromkeys(roll.player for roll in made if roll.pending)
    return [player for player in players if player and player != ctx.user.id]


def _roll(ctx: Context, pcs: Sequence[Character], session: int, rolled: str | None = None) -> list[Roll]:
    withholders = rolls.open_withholders(ctx.draft, session)
    secret = ctx.campaign.dice is Secrecy.HIDDEN
    deadline = ctx.now + timedelta(minutes=ctx.campaign.withhold_minutes)
    made = []
    for pc in pcs:
        hidden = secret and bool(pc.player)
        if hidden:
            how = ", with dice typed in" if rolled else ""
            ctx.record(f"$pc rolled relationships in secret for session {session}{how}.", pc=pc)
        results = _results(ctx, pc, session, rolled, only_for=pc.player if hidden else None)
        roll = Roll(session, pc.id, pc.player, results, ctx.now, hidden=hidden)
        made.append(ctx.draft.put(rolls.awaiting_choice(roll, withholders, deadline)))
        if in_creation(ctx.draft, pc.id, MECHANIC):
            _finish_creation(ctx, pc)
    return made


def _finish_creation(ctx: Context, pc: Character) -> None:
    """Starting points that are left stay for as long as creation would have lasted."""
    creation = ctx.draft.put(creation_finished(ctx.draft, pc.id, MECHANIC))
    if left := points_left(relationships_of(ctx.draft, pc.id)):
        ctx.draft.put(UnplacedPoints(pc.id, left, creation.ends_with))


def _results(ctx: Context, pc: Character, session: int, rolled: str | None, only_for: str | None) -> tuple[Result, ...]:
    """Each relationship's dice, with a line of history for each."""
    relationships = relationships_of(ctx.draft, pc.id)
    count = sum([each.score for each in relationships])
    throw = typed_in(rolled, count, SIDES) if rolled else thrown(ctx.draft.chance, count, SIDES)
    results = rolls.results_of(ctx.draft, relationships, throw.faces)
    for result in results:
        ctx.draft.note_throw(Throw(SIDES, result.faces, throw.typed))
        words = f"$pc rolled the {result.type} relationship with $npc for session {session}."
        ctx.record(words, pc=pc, npc=ctx.draft.get(Npc, result.npc.id), only_for=only_for, routine=True)
    return results
