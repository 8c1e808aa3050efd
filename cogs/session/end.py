"""/session end, and the reminder's buttons that end a session or put its end off."""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from bot.messages.text import moment
from cogs.session import announce
from cogs.session.group import session
from cogs.session.offers import catch_up
from rules.table import session_moves
from rules.table.session_moves import AlreadyEnded, still
from rules.table.sessions import Session


@session.command(Access.GM)
async def end(ctx: Context) -> Card:
    """End the session, and post what is still to do."""
    return await _end(ctx, ctx.draft.settle_session())


@control("session.end", Access.GM)
async def end_now(ctx: Context, number: int, since: int | None = None) -> Card:
    return await _end(ctx, still(ctx.draft, number, since, running=True))


async def _end(ctx: Context, ending: Session) -> Card:
    try:
        ended = session_moves.end(ctx.draft, ending)
    except AlreadyEnded as refusal:
        raise catch_up(ctx, ending).after(refusal) from None
    return await announce.end_with_prompt(ctx, ended)


@control("session.snooze", Access.TABLE)
def snooze(ctx: Context, number: int, since: int | None = None) -> Card:
    reminder = session_moves.snooze(ctx.draft, still(ctx.draft, number, since, running=True), ctx.channel)
    told = ctx.tell("$who snoozed the reminder.", who=ctx.user)
    return Card(lines=[f"{told} I will call again {moment(reminder.at)}."], colour=Colour.QUIET)
