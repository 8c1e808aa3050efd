"""What the buttons on bonds, meters and objectives act on, and what a stale press shows."""

from bot.commands.context import Context
from bot.commands.guards import Guard
from bot.messages.cards import Card
from cogs.bonds import meter, objective
from cogs.bonds.bond import coerce, declare, end, nourish, turns
from cogs.bonds.bond.list_ import list_card
from cogs.bonds.cards import gauge, title
from rules.bonds.coercions import open_coercion
from rules.bonds.meters import Meter, notches
from rules.bonds.objectives import Objective
from rules.bonds.slots import Bond, open_request
from rules.bonds.turns import BondTurn, waiting
from rules.core.ledger import Ledger
from rules.table.cast import Character


def _bond_value(ledger: Ledger, character: int, target: int) -> object:
    held = ledger.find(Bond, character, target)
    return held and (held.slot, held.value)


def _present_bond(ctx: Context, character: int, target: int) -> Card:
    if not (held := ctx.draft.find(Bond, character, target)):
        return list_card(ctx, ctx.draft.find(Character, character))
    return Card(title(ctx, held), [gauge(held.value, held.value)], nourish.change_buttons(held))


def _rank(ledger: Ledger, coercion: int) -> object:
    pressed = open_coercion(ledger, coercion)
    return pressed and pressed.rank


def _present_coercion(ctx: Context, coercion: int) -> Card:
    pressed = open_coercion(ctx.draft, coercion)
    return coerce.coercion_card(ctx, pressed) if pressed else list_card(ctx)


def _request_is_open(ledger: Ledger, request: int) -> bool:
    return open_request(ledger, request) is not None


def _present_requests(ctx: Context) -> Card:
    """The presser's own `/bond list`, because a closed request leaves no record of whose it was."""
    return list_card(ctx)


def _hardened(ledger: Ledger, character: int) -> list[int]:
    return [notches(ledger, character, each).hardened for each in Meter]


def _present_meters(ctx: Context, character: int) -> Card:
    pc = ctx.draft.find(Character, character)
    return meter.meters_card(ctx, pc) if pc else Card()


def _go_round(ledger: Ledger) -> int | None:
    return next((turn.go_round for turn in waiting(ledger)), None)


def _turn(ledger: Ledger, pc: int) -> object:
    turn = ledger.find(BondTurn, pc)
    return turn and turn.go_round


def _score(ledger: Ledger) -> object:
    goal = ledger.find(Objective)
    return goal and (goal.id, goal.score)


def _claim(ledger: Ledger) -> object:
    goal = ledger.find(Objective)
    return goal and (goal.id, goal.score, goal.claimed)


_ON_A_BOND = (nourish.nourish, nourish.neglect, nourish.abuse, end.end, end.end_spent)
_ON_A_REQUEST = (declare.approve, declare.decline, declare.withdraw)
_ON_THE_SCORE = (objective.start, objective.milestone, objective.reach, objective.finish)

GUARDS = {
    **dict.fromkeys(_ON_A_BOND, Guard(_bond_value, _present_bond)),
    **dict.fromkeys((coerce.answer, coerce.set_rank), Guard(_rank, _present_coercion)),
    **dict.fromkeys(_ON_A_REQUEST, Guard(_request_is_open, _present_requests)),
    meter.fill_in: Guard(_hardened, _present_meters),
    **dict.fromkeys((turns.turns, turns.again, turns.stop), Guard(_go_round, turns.turn_card)),
    **dict.fromkeys((turns.take, turns.pass_), Guard(_turn, turns.turn_card)),
    **dict.fromkeys(_ON_THE_SCORE, Guard(_score, objective.objective_card)),
    objective.rule_on: Guard(_claim, objective.objective_card),
}
