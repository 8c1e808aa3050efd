"""/round: story time."""

from collections.abc import Sequence
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group, control
from bot.actions.options import Number
from bot.messages.cards import Button, Card, Colour, Offer
from bot.messages.text import bold, counted
from rules.reliance.motivations import Motivation
from rules.reliance.waits import MAX_STEP, MINUTE, Bar, TooSoon, Wait, advanced, check_free, clock_of, is_running

group = Group("round", "Story time, which Reliance's waits are counted in")


def onward(act: Act, rounds: int = 1) -> Button:
    """It names the round to reach, so two people who press it move time on once."""
    clock = clock_of(act.ledger)
    label = {1: "Next round", MINUTE: "A minute passes"}.get(rounds, f"{rounds} rounds pass")
    return reach.button(label, session=clock.session, to=clock.round + rounds)


def time_buttons(act: Act) -> list[Button]:
    return [onward(act), onward(act, MINUTE)]


def check_waits(act: Act, motivation: Motivation, *bars: Bar) -> None:
    try:
        check_free(act.ledger, motivation, *bars)
    except TooSoon as refusal:
        now = clock_of(act.ledger).round
        sit_out, retry = onward(act, refusal.until - now).primary(), Button("Try again", act.again()).once()
        raise Offer(f"{refusal} This is round {now}.", sit_out, retry) from None


def _advance(act: Act, rounds: int) -> Card:
    before = clock_of(act.ledger)
    after = act.put(advanced(before, rounds))
    told = act.tell(f"$who moved the story on {counted(rounds, 'round')}.", who=act.user)
    over = [wait for wait in act.ledger.all(Wait) if is_running(wait, before) and not is_running(wait, after)]
    return Card(f"Round {before.round} → {after.round}", [told, *_unlocked(act, over)], time_buttons(act), Colour.QUIET)


def _unlocked(act: Act, over: Sequence[Wait]) -> list[str]:
    freed = (act.ledger.find(Motivation, wait.pc, wait.motivation) for wait in over if wait.bar is Bar.LOCKED)
    return [f"{bold(act.name(each.pc))} can invoke {bold(each.name)} again." for each in freed if each]


@group.command(Access.TABLE)
def next_(
    act: Act, rounds: Annotated[int, Number("How many (1 if left out). A minute is 10", 1, MAX_STEP)] = 1
) -> Card:
    """Move the story on by a round or more."""
    return _advance(act, rounds)


@control("round.reach", Access.TABLE)
def reach(act: Act, session: int, to: int) -> Card:
    clock = clock_of(act.ledger)
    if session != clock.session or to <= clock.round:
        raise Offer(f"The story has already moved on: this is round {clock.round}.", onward(act))
    return _advance(act, to - clock.round)
