"""/round: story time."""

from collections.abc import Sequence
from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.options import Number
from bot.messages.cards import Button, Card, Colour, RefusalWithButtons
from bot.messages.text import bold, counted
from rules.reliance.motivations import Motivation
from rules.reliance.waits import MAX_STEP, MINUTE, Bar, TooSoon, Wait, advanced, check_free, clock_of, is_running

group = Group("round", "Story time, which Reliance's waits are counted in")


def onward(ctx: Context, rounds: int = 1) -> Button:
    """It names the round to reach, so two people who press it move time on once."""
    clock = clock_of(ctx.draft)
    label = {1: "Next round", MINUTE: "A minute passes"}.get(rounds, f"{rounds} rounds pass")
    return reach.button(label, session=clock.session, to=clock.round + rounds)


def time_buttons(ctx: Context) -> list[Button]:
    return [onward(ctx), onward(ctx, MINUTE)]


def check_waits(ctx: Context, motivation: Motivation, *bars: Bar) -> None:
    try:
        check_free(ctx.draft, motivation, *bars)
    except TooSoon as refusal:
        now = clock_of(ctx.draft).round
        sit_out, retry = onward(ctx, refusal.until - now).primary(), Button("Try again", ctx.again()).once()
        raise RefusalWithButtons(f"{refusal} This is round {now}.", sit_out, retry) from None


def _advance(ctx: Context, rounds: int) -> Card:
    before = clock_of(ctx.draft)
    after = ctx.draft.put(advanced(before, rounds))
    told = ctx.tell(f"$who moved the story on {counted(rounds, 'round')}.", who=ctx.user)
    over = [wait for wait in ctx.draft.all(Wait) if is_running(wait, before) and not is_running(wait, after)]
    return Card(f"Round {before.round} → {after.round}", [told, *_unlocked(ctx, over)], time_buttons(ctx), Colour.QUIET)


def _unlocked(ctx: Context, over: Sequence[Wait]) -> list[str]:
    freed = (ctx.draft.find(Motivation, wait.pc, wait.motivation) for wait in over if wait.bar is Bar.LOCKED)
    return [f"{bold(ctx.name(each.pc))} can invoke {bold(each.name)} again." for each in freed if each]


@group.command(Access.TABLE)
def next_(
    ctx: Context, rounds: Annotated[int, Number("How many (1 if left out). A minute is 10", 1, MAX_STEP)] = 1
) -> Card:
    """Move the story on by a round or more."""
    return _advance(ctx, rounds)


@control("round.reach", Access.TABLE)
def reach(ctx: Context, session: int, to: int) -> Card:
    clock = clock_of(ctx.draft)
    if session != clock.session or to <= clock.round:
        raise RefusalWithButtons(f"The story has already moved on: this is round {clock.round}.", onward(ctx))
    return _advance(ctx, to - clock.round)
