"""/session reopen"""

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, RefusalWithButtons
from cogs.session import announce
from cogs.session.cards import naming
from cogs.session.group import session
from rules.table import session_moves
from rules.table.session_moves import NextIsRunning, still
from rules.table.sessions import Session


@session.command(Access.GM)
def reopen(ctx: Context) -> Card:
    """Take back the last session's end, expired dice included."""
    try:
        return _reopen(ctx, session_moves.to_reopen(ctx.draft))
    except NextIsRunning as refusal:
        sure = drop_and_reopen.button(f"Reopen session {refusal.last}", **naming(refusal.following))
        raise RefusalWithButtons(str(refusal), sure.danger().once()) from None


@control("session.reopen", Access.GM)
def drop_and_reopen(ctx: Context, number: int, since: int | None = None) -> Card:
    still(ctx.draft, number, since, running=True)
    last = session_moves.to_reopen(ctx.draft)
    announce.drop(ctx, ctx.session)
    return _reopen(ctx, last)


def _reopen(ctx: Context, last: Session) -> Card:
    reopened = session_moves.reopen(ctx.draft, last)
    return Card(lines=[ctx.tell(f"Session {reopened.number} was reopened."), "Any die that expired with it is back."])
