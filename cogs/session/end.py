"""/session end, and the reminder's buttons that end a session or put its end off."""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, Colour, with_buttons
from bot.messages.text import moment
from cogs.session import announce
from cogs.session.catch_up import catch_up
from cogs.session.group import session
from rules.table import session_moves
from rules.table.session_moves import check_still


@session.command(Access.GM)
async def end(ctx: Context) -> Card:
    """End the session, and call for the closing rolls."""
    return await _end(ctx)


@control("session.end", Access.GM)
async def end_now(ctx: Context, number: int, since: int | None = None) -> Card:
    check_still(ctx.draft, number, since, running=True)
    return await _end(ctx)


async def _end(ctx: Context) -> Card:
    with with_buttons(catch_up(ctx)):
        ended = session_moves.end(ctx.draft)
    offers = [catch_up(ctx)] if ended.overran else []
    return await announce.end_with_prompt(ctx, ended, *offers)


@control("session.snooze", Access.TABLE)
def snooze(ctx: Context, number: int, since: int | None = None) -> Card:
    check_still(ctx.draft, number, since, running=True)
    reminder = session_moves.snooze(ctx.draft, ctx.channel)
    told = ctx.tell("$who snoozed the reminder.", who=ctx.user)
    return Card(lines=[f"{told} I will call again {moment(reminder.at)}."], colour=Colour.QUIET)
