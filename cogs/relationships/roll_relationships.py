"""/roll-relationships"""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import command, control
from bot.commands.context import Context
from bot.commands.lookup import PlayingIfNamed, acting
from bot.commands.options import Flag, Number, Rolled
from bot.messages.cards import Card, RefusalWithButtons
from bot.messages.text import escape, names
from bot.runner.replies import by_gm
from cogs.relationships import relationship
from cogs.relationships.withhold import crowd_card, dice_card, sealed_card
from cogs.session.catch_up import offering_catch_up, stale_session_offer
from rules.core.refusal import Refusal
from rules.relationships import rolls, session_roll
from rules.relationships.rolls import Roll
from rules.table.cast import Character, Npc, characters_of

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
    played = session_roll.open_for_rolls(ctx.draft, session)
    number = played.number
    if everyone:
        if not ctx.is_gm:
            raise Refusal("Only a GM can roll for everyone.")
        if rolled or character:
            raise Refusal(
                "A roll for everyone takes no character and no typed dice. Type those one character at a time."
            )
        return _roll_for_all(ctx, number)
    pc = character or acting(ctx)
    last = None if session else rolls.missed_roll(ctx.draft, pc, played, ctx.now)
    if last and not ctx.draft.find(Roll, number, pc.id):
        raise RefusalWithButtons(
            f"{pc.name} did not roll for session {last}, and {number} has only just begun. Which is this for?",
            roll_relationships.button(f"Session {last}", **ctx.again(session=last).options).once(),
            roll_relationships.button(f"Session {number}", **ctx.again(session=number).options).once(),
        )
    return _roll_for(ctx, pc, number, rolled)


@control("relationships.roll", Access.TABLE)
def roll_mine(ctx: Context, session: int) -> Card:
    """The reminder's button, which rolls each of the presser's PCs in turn."""
    session_roll.open_for_rolls(ctx.draft, session)
    mine = characters_of(ctx.draft, ctx.user.id)
    if ctx.is_gm and not mine:
        everyone = roll_relationships.button("Roll for everyone", everyone=True, session=session).once()
        raise RefusalWithButtons("That button is the players'. You can roll for all who have not.", everyone)
    pc = session_roll.next_to_roll(ctx.draft, [acting(ctx), *mine], session)
    return _roll_for(ctx, pc, session, None)


def call_stragglers(ctx: Context) -> None:
    last = ctx.session.number
    if waiting := rolls.still_to_roll(ctx.draft, last):
        lines = [f"{names(pc.name for pc in waiting)} can still roll for session {last}."]
        ctx.post(Card(lines=lines, controls=[roll_mine.button(f"Roll for session {last}", session=last)]))


def _roll_for(ctx: Context, pc: Character, session: int, rolled: str | None) -> Card:
    if earlier := ctx.draft.find(Roll, session, pc.id):
        card = (
            sealed_card(ctx, earlier) if earlier.hidden and earlier.player != ctx.user.id else dice_card(ctx, earlier)
        )
        offer = stale_session_offer(ctx)
        stands = f"Each character rolls once a session, and session {session}'s roll stands."
        card.lines = [stands, *card.lines, *map(escape, offer.warnings)]
        card.controls = [*card.controls, *offer.buttons]
        return card
    try:
        roll = _record(ctx, session_roll.roll_for(ctx.draft, pc, session, rolled, by_gm=ctx.is_gm))
    except session_roll.NoRelationships as refusal:
        raise RefusalWithButtons(str(refusal), relationship.add.button("Add a relationship", character=pc.id)) from None
    if roll.hidden and roll.player == ctx.user.id:
        sealed = sealed_card(ctx, roll)
        sealed.footer = "Dice typed in" if rolled else ""
        ctx.post(sealed)
        card = dice_card(ctx, roll)
        card.private = True
        return card
    return _public_card(ctx, roll)


def _roll_for_all(ctx: Context, session: int) -> Card:
    with offering_catch_up(ctx):
        made = [_record(ctx, each) for each in session_roll.roll_for_everyone(ctx.draft, session)]
    title = f"Session {session}: everyone rolls"
    if len(made) > MOST_POSTS:
        card = crowd_card(ctx, title, made)
        card.pings, card.footer = _choosers(ctx, made), by_gm(ctx)
        return card
    for roll in made:
        card = _public_card(ctx, roll)
        card.footer = by_gm(ctx, ctx.name(roll.pc))
        ctx.post(card)
    return Card(title, [f"Rolling for {names(ctx.name(roll.pc) for roll in made)}."])


def _public_card(ctx: Context, roll: Roll) -> Card:
    card = sealed_card(ctx, roll) if roll.hidden else dice_card(ctx, roll)
    card.pings = _choosers(ctx, [roll])
    return card


def _choosers(ctx: Context, made: list[Roll]) -> list[str]:
    """The players whose time to choose is running, and who may not know it."""
    players = dict.fromkeys(roll.player for roll in made if roll.pending)
    return [player for player in players if player and player != ctx.user.id]


def _record(ctx: Context, new: session_roll.NewRoll) -> Roll:
    """Put a roll in the history, with a line for each relationship's dice."""
    roll, throws = new
    pc, only_for = ctx.draft.get(Character, roll.pc), roll.player if roll.hidden else None
    if roll.hidden:
        how = ", with dice typed in" if throws[0].typed else ""
        ctx.record(f"$pc rolled relationships in secret for session {roll.session}{how}.", pc=pc, throws=[])
    for result, throw in zip(roll.results, throws, strict=True):
        words = f"$pc rolled the {result.type} relationship with $npc for session {roll.session}."
        ctx.record(words, pc=pc, npc=ctx.draft.get(Npc, result.npc.id), only_for=only_for, routine=True, throws=[throw])
    return roll
