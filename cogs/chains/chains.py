"""/chain"""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.lookup import NO_SUCH_PC, Among, Crewmate, Looking, Playing, every_pc
from bot.commands.notes import new_note, noted
from bot.commands.options import Number, Pick, Rolled, Text
from bot.messages.cards import Button, Card, Colour, RefusalWithButtons
from bot.messages.text import bold, dice, signed
from cogs.chains.cards import COLOURS, chain_line, gauges
from rules import chains as rules
from rules.chains import Chain, Outcome, Tightness, between
from rules.core.refusal import Refusal
from rules.table.cast import Character, active_character
from rules.table.creation import creation_finished

chain = Group("chain", "The chains between player characters")

Tight = Annotated[Tightness | None, Pick("Slack is friendly, taut is strained, choking is hostile")]
Heat = Annotated[int | None, Number("How strong the feelings are", 0, rules.MAX_HEAT)]
ChainNote = Annotated[str | None, Text("What lies between them")]
NewNote = Annotated[str | None, new_note("What lies between them")]
# A chain to someone who has retired can still be broken.
_ANY_PC = Among("The other end", every_pc, NO_SUCH_PC)


class Move(StrEnum):
    HEAT = "Heat"
    COOL = "Cool"
    TIGHTEN = "Tighten"
    LOOSEN = "Loosen"


MOVES: dict[Move, tuple[Callable[[Chain], Chain], str]] = {
    Move.HEAT: (rules.heated, "heated"),
    Move.COOL: (rules.cooled, "cooled"),
    Move.TIGHTEN: (rules.tightened, "tightened"),
    Move.LOOSEN: (rules.loosened, "loosened"),
}
OUTCOMES = {
    Outcome.STRONG_HIT: ("It goes as hoped.", Colour.GOOD),
    Outcome.WEAK_HIT: ("It works, with a cost or a catch.", Colour.MIXED),
    Outcome.MISS: ("The GM says what goes wrong.", Colour.BAD),
}


def _forged(ctx: Context, pc: Character, other: Character) -> Chain:
    if found := ctx.draft.find(Chain, *between(pc, other)):
        return found
    offer = forge.button("Forge one", character=pc.id, target=other.id).once()
    raise RefusalWithButtons(f"{pc.name} and {other.name} have no chain yet.", offer)


def _or_new(ctx: Context, pc: Character, other: Character) -> Chain:
    ends = between(pc, other)
    return ctx.draft.find(Chain, *ends) or Chain(*ends)


def move_buttons(a: int, b: int) -> tuple[Button, ...]:
    return tuple(moved.button(move.value, a=a, b=b, move=move) for move in Move)


def _changed(
    ctx: Context, pc: Character, other: Character, before: Chain, after: Chain, deed: str, *lines: str
) -> Card:
    state = after.state if before.state == after.state else f"{before.state} → {after.state}"
    ctx.draft.put(after)
    ctx.record(f"$pc {deed}: {state}.", pc=pc, other=other)
    buttons = move_buttons(pc.id, other.id)
    return Card(f"{pc.name} ⛓️ {other.name}", [*lines, *gauges(before, after)], buttons, COLOURS[after.tightness])


def _move(ctx: Context, pc: Character, other: Character, move: Move) -> Card:
    rule, verb = MOVES[move]
    before = _or_new(ctx, pc, other)
    if not ctx.draft.find(Chain, *before.key) and move in (Move.COOL, Move.LOOSEN):
        return _changed(ctx, pc, other, before, before, "forged a chain with $other", "A new chain can go no lower.")
    return _changed(ctx, pc, other, before, rule(before), f"{verb} the chain with $other")


def _with(before: Chain, tightness: Tightness | None, heat: int | None, note: str | None) -> Chain:
    heat = before.heat if heat is None else heat
    return replace(before, tightness=tightness or before.tightness, heat=heat, note=noted(note, before.note))


@chain.command(Access.TABLE, form="New chain")
def forge(
    ctx: Context,
    character: Playing,
    target: Crewmate,
    tightness: Tight = None,
    heat: Heat = None,
    note: ChainNote = None,
) -> Card:
    """Forge a chain with a crewmate: slack +0 unless you say."""
    ends = between(character, target)
    if found := ctx.draft.find(Chain, *ends):
        raise Refusal(f"{character.name} and {target.name} already share a {found.state} chain. See `/chain set`.")
    made = _with(Chain(*ends), tightness, heat, note)
    return _changed(ctx, character, target, made, made, "forged a chain with $other", "A new chain is forged.")


@chain.command(Access.TABLE, form="Heat a chain")
def heat(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Deepen the feelings between you and a crewmate."""
    return _move(ctx, character, target, Move.HEAT)


@chain.command(Access.TABLE, form="Cool a chain")
def cool(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Let the feelings between you and a crewmate fade a step."""
    return _move(ctx, character, target, Move.COOL)


@chain.command(Access.TABLE, form="Tighten a chain")
def tighten(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Make things a step worse with a crewmate."""
    return _move(ctx, character, target, Move.TIGHTEN)


@chain.command(Access.TABLE, form="Loosen a chain")
def loosen(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Make things a step better with a crewmate."""
    return _move(ctx, character, target, Move.LOOSEN)


@control("chain.move", Access.TABLE)
def moved(ctx: Context, a: int, b: int, move: Move) -> Card:
    """Either end may press, so the button names both."""
    pc, other = ctx.draft.find(Character, a), ctx.draft.find(Character, b)
    if not (pc and other and ctx.draft.find(Chain, *between(pc, other))):
        raise Refusal("That chain has been broken. Make another with `/chain forge`.")
    if pc.retired or other.retired:
        raise Refusal(f"{pc.name if pc.retired else other.name} has retired, so that chain stays as it is.")
    if pc.player != ctx.user.id and other.player == ctx.user.id:
        pc, other = other, pc
    ctx.play(pc)
    return _move(ctx, pc, other, move)


@chain.command(Access.TABLE)
def set_(
    ctx: Context, character: Playing, target: Crewmate, tightness: Tight = None, heat: Heat = None, note: NewNote = None
) -> Card:
    """Put a chain straight into any state, or change its note."""
    before = _or_new(ctx, character, target)
    after = _with(before, tightness, heat, note)
    if after == ctx.draft.find(Chain, *before.key):
        raise Refusal(f"That chain is already {after.state}. Give a new tightness, heat or note.")
    return _changed(ctx, character, target, before, after, "set the chain with $other")


@chain.command(Access.TABLE)
def roll(
    ctx: Context,
    character: Playing,
    target: Crewmate,
    rolled: Rolled = None,
    modifier: Annotated[int, Number("Anything else to add, such as +1 forward", -10, 10)] = 0,
) -> Card:
    """Roll 2d6 + the heat of your chain with a crewmate."""
    found = _forged(ctx, character, target)
    faces = ctx.draft.roll(2, 6, rolled)
    outcome, total = rules.judged(faces, found.heat + modifier), sum(faces) + found.heat + modifier
    ctx.draft.put(creation_finished(ctx.draft, character.id, rules.MECHANIC))
    ctx.record(f"$pc rolled on the chain with $other: {total}, a {outcome}.", pc=character, other=target)
    meaning, colour = OUTCOMES[outcome]
    extra = f" {signed(modifier)}" if modifier else ""
    lines = [
        f"{dice(faces, standing_out=faces)} +{found.heat} for heat{extra} = **{total}**",
        f"**{outcome.capitalize()}.** {meaning}",
    ]
    return Card(f"{character.name} ⛓️ {target.name}", lines, colour=colour, footer=f"A {found.state} chain")


@chain.command(Access.TABLE)
def help_(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Give a crewmate +1 forward, and loosen your chain."""
    before, gift = _or_new(ctx, character, target), f"{signed(rules.HELP)} forward"
    line = f"{bold(character.name)} helps, and {bold(target.name)} takes **{gift}**."
    return _changed(ctx, character, target, before, rules.helped(before), f"helped $other for {gift}", line)


@chain.command(Access.TABLE)
def hinder(ctx: Context, character: Playing, target: Crewmate) -> Card:
    """Give a crewmate −2 on their roll, and tighten your chain."""
    before, cost = _or_new(ctx, character, target), signed(rules.HINDER)
    line = f"{bold(character.name)} gets in the way, and {bold(target.name)} takes **{cost}** on the roll."
    return _changed(ctx, character, target, before, rules.hindered(before), f"hindered $other for {cost}", line)


@chain.command(Access.TABLE)
def break_(ctx: Context, character: Playing, target: Annotated[Character, _ANY_PC]) -> Card:
    """End a chain altogether."""
    broken = _forged(ctx, character, target)
    ctx.draft.drop(broken)
    told = ctx.tell(f"$pc broke the {broken.state} chain with $other.", pc=character, other=target)
    return Card(lines=[told], colour=Colour.QUIET)


def chains_of(ctx: Context, pc: Character) -> list[str]:
    return [chain_line(each, ctx.name(each.other_end(pc.id))) for each in ctx.draft.of(Chain, pc.id)]


@chain.command(Access.TABLE)
def list_(ctx: Context, character: Looking = None) -> Card:
    """See your chains. A GM sees the whole coterie's."""
    if pc := character or (None if ctx.is_gm else active_character(ctx.draft, ctx.user.id)):
        title, lines = f"{pc.name}'s chains", chains_of(ctx, pc)
    else:
        title = "The coterie's chains"
        lines = [chain_line(each, ctx.name(each.first), ctx.name(each.second)) for each in ctx.draft.all(Chain)]
    return Card(title, lines or ["None yet. Make one with `/chain forge`."], shareable=True)
