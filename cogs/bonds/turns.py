"""/bond turns: the go-round."""

from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import control
from bot.actions.options import Text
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
def turns(act: Act, element: Annotated[str | None, _ELEMENT] = None) -> Card:
    """Start a go-round, in which each player declares a bond (GM), or see whose turn it is."""
    if waiting(act.ledger) and not element:
        return turn_card(act)
    if not act.is_gm:
        raise Refusal("Only a GM can start a go-round. You can use `/bond declare` without one.")
    return _begin(act, element or "")


@control("bond.go-round", Access.GM, form="Another go-round")
def again(act: Act, element: Annotated[str, _ELEMENT]) -> Card:
    return _begin(act, element)


def _begin(act: Act, element: str) -> Card:
    if not (everyone := entrants(act.ledger)):
        raise Refusal("No player here has a character with room for another bond. See `/bond list`.")
    if waiting(act.ledger):
        act.confirm("A go-round is under way. Drop the turns that are left, and start again?", "Start again")
    act.drop(*act.ledger.all(BondTurn))
    go_round = act.new_id()
    for pc in everyone:
        act.put(BondTurn(pc.id, go_round, element))
    act.record("$gm started a go-round of bonds" + (": $element" if element else "."), gm=act.user, element=element)
    return turn_card(act)


def turn_card(act: Act) -> Card:
    """Whose turn it is. It pings them only as part of a public post."""
    if not (left := waiting(act.ledger)):
        lines = ["Everyone has had a turn."]
        return Card("The go-round is over", lines, [again.button("GM: another go-round")], Colour.QUIET)
    turn, *later = left
    pc = act.ledger.get(Character, turn.pc)
    lines = [*quoted(turn.element), f"It is {bold(pc.name)}'s turn: who matters to you, and how?"]
    if later:
        lines.append(f"Still to come: {names(act.name(each.pc) for each in later)}.")
    if settled := [act.name(each.pc) for each in left if not in_creation(act.ledger, each.pc, MECHANIC)]:
        lines.append(
            f"Creation is over for {names(settled)}: a new bond starts at **{LATER_VALUE}%**, if a GM approves."
        )
    controls = [
        take.button("Declare a bond", go_round=turn.go_round, pc=pc.id).primary().once(),
        pass_.button("Pass", go_round=turn.go_round, pc=pc.id).once(),
        stop.button("GM: end the go-round", go_round=turn.go_round).once(),
    ]
    return Card("The go-round", lines, controls, pings=[pc.player] if pc.player and act.events else [])


def pass_on(act: Act, pc: Character) -> None:
    """Use up the turn of a PC's player, if they have one, and call the next in a post of its own."""
    if taken := turns_of(act.ledger, pc):
        was_up = waiting(act.ledger)[0] in taken
        _use_up(act, *taken)
        if was_up:
            act.post(turn_card(act))


def _use_up(act: Act, *taken: BondTurn) -> None:
    act.drop(*taken)
    if not waiting(act.ledger):
        act.drop(*act.ledger.all(BondTurn))


def _own_turn(act: Act, go_round: int, pc: int) -> tuple[BondTurn, Character]:
    turn = act.ledger.find(BondTurn, pc)
    if not turn or turn.go_round != go_round:
        raise Refusal("That turn is over. See whose it is now with `/bond turns`.")
    character = act.ledger.get(Character, pc)
    act.play(character)
    return turn, character


@control("bond.turn", Access.TABLE)
def take(act: Act, go_round: int, pc: int) -> Form:
    _, character = _own_turn(act, go_round, pc)
    return declaration_form(act, character)


@control("bond.pass", Access.TABLE)
def pass_(act: Act, go_round: int, pc: int) -> Card:
    turn, character = _own_turn(act, go_round, pc)
    _use_up(act, turn)
    told = act.tell("$pc passed in the go-round.", pc=character)
    card = turn_card(act)
    card.lines = [told, *card.lines]
    return card


@control("bond.stop", Access.GM)
def stop(act: Act, go_round: int) -> Card:
    if not (left := [turn for turn in act.ledger.all(BondTurn) if turn.go_round == go_round]):
        raise Refusal("That go-round is already over.")
    act.drop(*left)
    return Card(lines=[act.tell("$gm ended the go-round.", gm=act.user)], colour=Colour.QUIET)
