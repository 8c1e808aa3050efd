"""/session cancel"""

from bot.cog import has_wrapped_up
from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from cogs.session import announce
from cogs.session.group import session
from rules.table import session_moves
from rules.table.session_moves import check_still


@session.command(Access.GM)
async def cancel(ctx: Context) -> Card:
    """We didn't play: drop the running session without counting it."""
    return await _cancel(ctx)


@control("session.cancel", Access.GM)
async def did_not_play(ctx: Context, number: int, since: int | None = None) -> Card:
    check_still(ctx.draft, number, since, running=True)
    return await _cancel(ctx)


async def _cancel(ctx: Context) -> Card:
    cancelled = session_moves.cancel(ctx.draft, wrapped_up=has_wrapped_up(ctx))
    told = announce.not_played(ctx, cancelled.number)
    await announce.start_waiting(ctx, cancelled.waiting)
    return Card(lines=[told, "Nobody has lost a die or a roll."], colour=Colour.QUIET)
