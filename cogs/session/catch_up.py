"""The buttons for a table that forgot to start or end a session."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bot.cog import mechanics
from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Button, Card, RefusalWithButtons
from bot.messages.text import escape
from cogs.session import announce
from cogs.session.cancel import did_not_play
from cogs.session.cards import naming
from rules.core.refusal import Refusal
from rules.table import session_moves
from rules.table.session_moves import still
from rules.table.sessions import Session, looks_out_of_date, newest


class Offer(NamedTuple):
    """A way to move the session count on, with what it would cost."""

    warnings: Sequence[str] = ()  # Plain text.
    buttons: Sequence[Button] = ()

    def after(self, refusal: Refusal) -> RefusalWithButtons:
        return RefusalWithButtons(" ".join([str(refusal), *self.warnings]), *self.buttons)

    def add_to(self, card: Card) -> Card:
        card.lines = [*card.lines, *map(escape, self.warnings)]
        card.controls = [*card.controls, *self.buttons]
        return card


def catch_up(ctx: Context, session: Session, length: str | None = None) -> Offer:
    """The offer to move a forgotten session count on by one. If that would expire dice, it has another way out."""
    following, this = newest(ctx.draft).number + 1, naming(session)
    if session.running:
        ending = session.number
        onward = go_on.button(f"End {ending} and start {following}", **this, length=length)
        unplayed = did_not_play.button("We didn't play", **this)
    else:
        ending = following
        onward = we_played.button(f"We played {ending}: close it and roll", **this)
        unplayed = did_not_play.button("We didn't play", number=ending)
    warnings = [line for mechanic in mechanics(ctx) for line in mechanic.at_stake(ctx, ending)]
    return Offer(warnings, [onward.primary().once(), *([unplayed.once()] if warnings else [])])


def stale_session_offer(ctx: Context) -> Offer:
    """The offer, if any, for a refusal that a forgotten start or end may have caused."""
    if not looks_out_of_date(ctx.session, ctx.now):
        return Offer()
    if ctx.is_gm:
        return catch_up(ctx, ctx.session)
    return Offer(buttons=[nudge.button("Ask the GM to move the session on").once()])


@contextmanager
def offering_catch_up(ctx: Context) -> Iterator[None]:
    """Add that offer to a rule's refusal."""
    try:
        yield
    except Refusal as refusal:
        raise stale_session_offer(ctx).after(refusal) from None


@control("session.go-on", Access.GM)
async def go_on(ctx: Context, number: int, since: int | None = None, length: str | None = None) -> Card:
    ended = session_moves.end(ctx.draft, still(ctx.draft, number, since, running=True))
    announce.end(ctx, ended)
    card = await announce.beginning(ctx, session_moves.start_after(ctx.draft, ended, length, ctx.channel))
    with ctx.draft.looking_at(number):
        for mechanic in mechanics(ctx):
            mechanic.prompt_skipped(ctx)
    return card


@control("session.we-played", Access.GM)
async def we_played(ctx: Context, number: int, since: int | None = None) -> Card:
    still(ctx.draft, number, since, running=False)
    return await announce.end_with_prompt(ctx, session_moves.count_as_played(ctx.draft, ctx.channel))


@control("session.nudge", Access.TABLE)
def nudge(ctx: Context) -> Card:
    session_moves.check_out_of_date(ctx.draft)
    state = "running" if ctx.session.running else "the last one played"
    told = ctx.tell("$who asked for the session count to be moved on.", who=ctx.user)
    lines = [told, f"I still have session {ctx.session.number} as {state}."]
    return catch_up(ctx, ctx.session).add_to(Card(lines=lines, pings=ctx.gms_to_ping()))
