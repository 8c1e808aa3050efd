"""A roll's card, and the choice that follows it: withhold a die, or give all to the GM."""

from collections.abc import Sequence
from zlib import crc32

from bot.commands.access import Access
from bot.commands.action import control, timer
from bot.commands.context import Context
from bot.messages.cards import Card, Colour, Control, Menu, Stale
from bot.messages.pages import MENU
from bot.messages.text import bold, moment, names, shorten
from bot.messages.wire import footer_of
from cogs.relationships.cards import die_line, faces_line, last_session_words, result_lines, unplaced_lines
from rules.core.refusal import Refusal
from rules.relationships import reserve, rolls
from rules.relationships.rolls import MEANINGS, Die, Roll
from rules.relationships.scores import unplaced
from rules.table.cast import Character

MOST_BUTTONS = 4


def dice_card(ctx: Context, roll: Roll) -> Card:
    lines = [result_lines(ctx, result) for result in roll.results]
    boons = roll.boons
    if roll.pending and boons:
        lines.append(_invitation(roll))
    elif roll.pending:
        lines.append("No 5s or 6s. Confirm anyway, so that nobody can tell.")
    elif roll.kept is not None:
        lines.append(f"Withheld: {die_line(ctx, boons[roll.kept])}.")
    else:
        lines.append("The 5s and 6s go to the GM." if boons else "No 5s or 6s this time.")
    lines += unplaced_lines(ctx, roll.pc)
    colour = Colour.GOOD if boons else Colour.QUIET
    return Card(_title(ctx, roll), lines, _choices(ctx, roll, boons) if roll.pending else [], colour)


def _settled_card(ctx: Context, roll: Roll) -> Card:
    """What the post becomes. It reads the same whatever was chosen."""
    lines = [result_lines(ctx, result) for result in roll.results]
    lines.append("Settled. Any 5 or 6 that was not withheld went to the GM.")
    lines += unplaced_lines(ctx, roll.pc)
    pressed = ctx.origin.interaction.message
    footer = pressed and footer_of(pressed)  # It says if the dice were typed in.
    return Card(_title(ctx, roll), lines, colour=Colour.GOOD if roll.boons else Colour.QUIET, footer=footer or "")


def sealed_card(ctx: Context, roll: Roll) -> Card:
    """All that anyone but its player sees of a hidden roll."""
    lines = [f"{bold(ctx.name(roll.pc))} has rolled in secret.", *unplaced_lines(ctx, roll.pc)]
    return Card(_title(ctx, roll), lines, [peek.button("See my dice", session=roll.session, pc=roll.pc)])


def crowd_card(ctx: Context, title: str, made: Sequence[Roll]) -> Card:
    """Many rolls in one post, a line each. A player's buttons come with their own dice."""
    lines = [f"{bold(ctx.name(roll.pc))}: {'in secret' if roll.hidden else faces_line(roll)}" for roll in made]
    if placing := [ctx.name(roll.pc) for roll in made if unplaced(ctx.draft, roll.pc)]:
        lines += ["", f"Starting points can be placed until {_next_end(ctx)} ends: {names(placing)}."]
    choosing = [roll for roll in made if roll.pending]
    if choosing:
        lines += ["", _invitation(choosing[0])]
    mine = peek.button("See my dice, and choose" if choosing else "See my dice", session=made[0].session)
    return Card(title, lines, [mine.primary()], Colour.GOOD)


def _next_end(ctx: Context) -> str:
    return f"session {ctx.session.number}" if ctx.session.running else "their next session"


def _invitation(roll: Roll) -> str:
    """The offer to withhold. Nothing edits the post when the time runs out, so it must still be true then."""
    return f"One 5 or 6 may be withheld for next session. The rest go to the GM.\nDeadline: {moment(roll.at)}"


def _title(ctx: Context, roll: Roll) -> str:
    return f"{ctx.name(roll.pc)}'s relationships · session {roll.session}"


def _choices(ctx: Context, roll: Roll, boons: list[Die]) -> list[Control]:
    which = {"session": roll.session, "pc": roll.pc, "stamp": roll_stamp(roll)}
    keeps = [
        choose.button(f"Withhold {die.face} · {shorten(ctx.name(die.result.npc), 60)}", **which, keep=die.place)
        .primary()
        .once()
        for die in boons
    ]
    give = choose.button("Give all to the GM", **which).once()
    return [*keeps, give] if len(keeps) <= MOST_BUTTONS else [Menu("Withhold a die", keeps), give]


def roll_stamp(roll: Roll) -> int:
    """Tells a roll's buttons from those of one that was undone and rolled again."""
    return crc32(bytes(roll.faces)) % 100_000


@control("relationships.peek", Access.TABLE)
def peek(ctx: Context, session: int, pc: int | None = None) -> Card:
    """Show the presser their own dice. With no PC named, a roll that waits for a choice comes first."""
    if pc:
        return dice_card(ctx, rolls.own_roll(ctx.draft, ctx.user.id, session, pc))
    mine = [roll for roll in ctx.draft.all(Roll) if (roll.session, roll.player) == (session, ctx.user.id)]
    if not mine:
        raise Refusal(f"I hold no roll of yours for session {session}.")
    shown = next((roll for roll in mine if roll.pending), mine[0])
    card = dice_card(ctx, shown)
    others = [peek.button(ctx.name(roll.pc), session=session, pc=roll.pc) for roll in mine[:MENU] if roll is not shown]
    card.controls = [*card.controls, Menu("Your other characters' dice", others)]
    return card


@control("relationships.choose", Access.TABLE)
def choose(ctx: Context, session: int, pc: int, stamp: int, keep: int | None = None) -> Card:
    roll = rolls.own_roll(ctx.draft, ctx.user.id, session, pc)
    if stamp != roll_stamp(roll) or (keep is not None and not 0 <= keep < len(roll.boons)):
        raise Stale("That roll was undone. This is the new one.", dice_card(ctx, roll))
    settled = _settled_card(ctx, roll)
    if not roll.pending:
        outcome = "you withheld a die" if roll.kept is not None else "its 5s and 6s went to the GM"
        return Card(lines=[f"Session {session}'s roll is settled: {outcome}."], colour=Colour.QUIET, leaves=settled)
    ctx.personal = roll.hidden
    if keep is None:
        _record_choice(ctx, rolls.give_all(ctx.draft, roll), "$pc gave every die to the GM.")
        return Card(lines=["Done. The GM gets any 5s and 6s."], private=True, leaves=settled)
    die = roll.boons[keep]
    _record_choice(ctx, rolls.withhold(ctx.draft, roll, keep), f"$pc withheld a {die.face}.")
    last = last_session_words(reserve.term_of(ctx.draft, roll))
    lines = [
        f"{die_line(ctx, die)}: {MEANINGS[die.face]}.",
        f"Call on it with `/reserve spend` in {last}. After that it is gone.",
    ]
    return Card("Withheld", lines, colour=Colour.GOOD, private=True, leaves=settled)


@timer(Roll)
def lapse(ctx: Context, roll: Roll) -> None:
    _record_choice(ctx, rolls.give_all(ctx.draft, roll), "$pc's time to choose ran out, and every die went to the GM.")


def _record_choice(ctx: Context, roll: Roll, words: str) -> None:
    pc = ctx.draft.get(Character, roll.pc)
    if roll.hidden:
        ctx.record("$pc's secret roll was settled.", pc=pc)
    if roll.player or not roll.hidden:  # A forgotten player's secret is for nobody.
        ctx.record(words, pc=pc, only_for=roll.player if roll.hidden else None)
