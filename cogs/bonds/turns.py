"""/bond turns: the go-round."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.options import Text
from bot.messages.cards import Card, Colour, Form
from bot.messages.text import bold, names
from cogs.bonds.cards import quoted
from cogs.bonds.options import bond, declaration_form
from rules.bonds import MECHANIC
from rules.bonds.slots import LATER_VALUE
from rules.bonds.turns import BondTurn, entrants, turns_of, waiting
from rules.core.refusal import Refusal
from rules.table.cast import Character
from rules.table.creation import in_creation

_ELEMENT = Text("The person, place or event that you are bringing into the story")


@bond.command(Access.TABLE)
def turns(ctx: Context, element: Annotated[str | None, _ELEMENT] = None) -> Card:
    """Start a go-round, in which each player declares a bond (GM), or see whose turn it is."""
    if waiting(ctx.draft) and not element:
        return turn_card(ctx)
    if not ctx.is_gm:
        raise Refusal("Only a GM can start a go-round. You can use `/bond declare` without one.")
    return _begin(ctx, element or "")


@control("bond.go-round", Access.GM, form="Another go-round")
def again(ctx: Context, element: Annotated[str, _ELEMENT]) -> Card:
    return _begin(ctx, element)


def _begin(ctx: Context, element: str) -> Card:
    if not (everyone := entrants(ctx.draft)):
        raise Refusal("No player here has a character with room for another bond. See `/bond list`.")
    if waiting(ctx.draft):
        ctx.confirm("A go-round is under way. Drop the turns that are left, and start again?", "Start again")
    ctx.draft.drop(*ctx.draft.all(BondTurn))
    go_round = ctx.draft.new_id()
    for pc in everyone:
        ctx.draft.put(BondTurn(pc.id, go_round, element))
    ctx.record("$gm started a go-round of bonds" + (": $element" if element else "."), gm=ctx.user, element=element)
    return turn_card(ctx)


def turn_card(ctx: Context) -> Card:
    """Whose turn it is. It pings them only as part of a public post."""
    if not (left := waiting(ctx.draft)):
        lines = ["Everyone has had a turn."]
        return Card("The go-round is over", lines, [again.button("GM: another go-round")], Colour.QUIET)
    turn, *later = left
    pc = ctx.draft.get(Character, turn.pc)
    lines = [*quoted(turn.element), f"It is {bold(pc.name)}'s turn: who matters to you, and how?"]
    if later:
        lines.append(f"Still to come: {names(ctx.name(each.pc) for each in later)}.")
    if settled := [ctx.name(each.pc) for each in left if not in_creation(ctx.draft, each.pc, MECHANIC)]:
        lines.append(
            f"Creation is over for {names(settled)}: a new bond starts at **{LATER_VALUE}%**, if a GM approves."
        )
    controls = [
        take.button("Declare a bond", go_round=turn.go_round, pc=pc.id).primary().once(),
        pass_.button("Pass", go_round=turn.go_round, pc=pc.id).once(),
        stop.button("GM: end the go-round", go_round=turn.go_round).once(),
    ]
    return Card("The go-round", lines, controls, pings=[pc.player] if pc.player and ctx.events else [])


def pass_on(ctx: Context, pc: Character) -> None:
    """Use up the turn of a PC's player, if they have one, and call the next in a post of its own."""
    if taken := turns_of(ctx.draft, pc):
        was_up = waiting(ctx.draft)[0] in taken
        _use_up(ctx, *taken)
        if was_up:
            ctx.post(turn_card(ctx))


def _use_up(ctx: Context, *taken: BondTurn) -> None:
    ctx.draft.drop(*taken)
    if not waiting(ctx.draft):
        ctx.draft.drop(*ctx.draft.all(BondTurn))


def _own_turn(ctx: Context, go_round: int, pc: int) -> tuple[BondTurn, Character]:
    turn = ctx.draft.find(BondTurn, pc)
    if not turn or turn.go_round != go_round:
        raise Refusal("That turn is over. See whose it is now with `/bond turns`.")
    character = ctx.draft.get(Character, pc)
    ctx.play(character)
    return turn, character


@control("bond.turn", Access.TABLE)
def take(ctx: Context, go_round: int, pc: int) -> Form:
    _, character = _own_turn(ctx, go_round, pc)
    return declaration_form(ctx, character)


@control("bond.pass", Access.TABLE)
def pass_(ctx: Context, go_round: int, pc: int) -> Card:
    turn, character = _own_turn(ctx, go_round, pc)
    _use_up(ctx, turn)
    told = ctx.tell("$pc passed in the go-round.", pc=character)
    card = turn_card(ctx)
    card.lines = [told, *card.lines]
    return card


@control("bond.stop", Access.GM)
def stop(ctx: Context, go_round: int) -> Card:
    if not (left := [turn for turn in ctx.draft.all(BondTurn) if turn.go_round == go_round]):
        raise Refusal("That go-round is already over.")
    ctx.draft.drop(*left)
    return Card(lines=[ctx.tell("$gm ended the go-round.", gm=ctx.user)], colour=Colour.QUIET)
