"""What the buttons of Reliance act on, and what a stale press shows."""

from bot.commands.context import Context
from bot.commands.guards import Guard
from bot.messages.cards import Card
from cogs.reliance import damage, feats, invoking, losing, motivations, placing, resting, rounds, severing
from cogs.reliance.sheet import reliance_card
from rules.core.ledger import Ledger
from rules.reliance.invoking import Reroll
from rules.reliance.motivations import Motivation
from rules.reliance.points import holdings_of
from rules.reliance.severances import SeveranceDue
from rules.reliance.waits import clock_of
from rules.table.cast import Character


def _unspent(ledger: Ledger, character: int) -> object:
    held = holdings_of(ledger, character)
    return held.strain.owed, held.piles


def _unassigned(ledger: Ledger, character: int) -> int:
    return holdings_of(ledger, character).strain.unassigned


def _loss(ledger: Ledger, character: int, pile: int) -> object:
    held = holdings_of(ledger, character)
    return held.strain.owed, held.piles.get(pile)


def _points(ledger: Ledger, character: int, motivation: int) -> object:
    found = ledger.find(Motivation, character, motivation)
    return found and found.points


def _name(ledger: Ledger, character: int, motivation: int) -> object:
    found = ledger.find(Motivation, character, motivation)
    return found and found.name


def _score(ledger: Ledger, character: int) -> object:
    strain = holdings_of(ledger, character).strain
    return strain.score, strain.level


def _reroll(ledger: Ledger, character: int) -> object:
    offer = ledger.find(Reroll, character)
    return offer and offer.id


def _is_waiting(ledger: Ledger, character: int, due: int) -> bool:
    return ledger.find(SeveranceDue, character, due) is not None


def _present(ctx: Context, character: int) -> Card:
    pc = ctx.draft.find(Character, character)
    return reliance_card(ctx, pc) if pc else Card()


def _present_round(ctx: Context) -> Card:
    return Card(lines=[f"This is round {clock_of(ctx.draft).round}."], controls=rounds.time_buttons(ctx))


GUARDS = {
    **dict.fromkeys((resting.rest, losing.lose_split), Guard(_unspent, _present)),
    **dict.fromkeys((placing.place, placing.repeat), Guard(_unassigned, _present)),
    **dict.fromkeys((severing.roll_due, severing.write_due, severing.waive), Guard(_is_waiting, _present)),
    losing.lose: Guard(_loss, _present),
    invoking.invoke: Guard(_points, _present),
    invoking.reroll: Guard(_reroll, _present),
    feats.momentum: Guard(
        lambda ledger, source, motivation: _points(ledger, source, motivation),
        lambda ctx, source: _present(ctx, source),
    ),
    motivations.rename: Guard(_name, _present),
    damage.score: Guard(_score, _present),
    rounds.reach: Guard(clock_of, _present_round),
}
