"""/session cancel"""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from cogs.session import announce
from cogs.session.group import session
from rules.table.session_moves import still
from rules.table.sessions import Session, newest


@session.command(Access.GM)
async def cancel(ctx: Context) -> Card:
    """We didn't play: drop the running session without counting it."""
    return await _cancel(ctx, ctx.draft.settle_session())


@control("session.cancel", Access.GM)
async def did_not_play(ctx: Context, number: int, since: int | None = None) -> Card:
    if since is None and number > newest(ctx.draft).number:
        return Card(lines=[f"Session {number} has not been counted, so nobody has lost a die."], colour=Colour.QUIET)
    return await _cancel(ctx, still(ctx.draft, number, since, running=True))


async def _cancel(ctx: Context, dropped: Session) -> Card:
    lines, waiting = announce.drop(ctx, dropped)
    await announce.start_waiting(ctx, waiting)
    return Card(lines=[*lines, "Nobody has lost a die or a roll."], colour=Colour.QUIET)
