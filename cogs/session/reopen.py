"""/session reopen"""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, RefusalWithButtons
from cogs.session import announce
from cogs.session.cards import this_one
from cogs.session.group import session
from rules.table import session_moves
from rules.table.session_moves import NextIsRunning, check_still


@session.command(Access.GM)
def reopen(ctx: Context) -> Card:
    """Take back the last session's end, expired dice included."""
    try:
        return _reopen(ctx)
    except NextIsRunning as refusal:
        sure = drop_and_reopen.button(f"Reopen session {ctx.session.last_ended}", **this_one(ctx))
        raise RefusalWithButtons(str(refusal), sure.danger().once()) from None


@control("session.reopen", Access.GM)
def drop_and_reopen(ctx: Context, number: int, since: int | None = None) -> Card:
    check_still(ctx.draft, number, since, running=True)
    announce.not_played(ctx, session_moves.drop_running(ctx.draft))
    return _reopen(ctx)


def _reopen(ctx: Context) -> Card:
    reopened = session_moves.reopen(ctx.draft)
    return Card(lines=[ctx.tell(f"Session {reopened.number} was reopened."), "Any die that expired with it is back."])
