"""/session absent"""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.commands.options import Member
from bot.messages.cards import Button, Card, RefusalWithButtons
from cogs.session.group import session
from rules.core.fields import Person
from rules.table import session_moves
from rules.table.session_moves import WhichSession
from rules.table.sessions import is_absent


@session.command(Access.GM)
def absent(ctx: Context, player: Annotated[Person, Member("Who missed the session")]) -> Card:
    """Mark a player absent from this session, or present again. A withheld die waits for them."""
    try:
        away = session_moves.toggle_absence(ctx.draft, player)
    except WhichSession as question:
        raise RefusalWithButtons(str(question), *(_button(ctx, player, each) for each in question.numbers)) from None
    return _announce(ctx, player, ctx.session.number, away=away)


@control("session.absent", Access.GM)
def absent_from(ctx: Context, player: Person, number: int, away: bool) -> Card:
    session_moves.set_absence(ctx.draft, player, number, away=away)
    return _announce(ctx, player, number, away=away)


def _button(ctx: Context, player: Person, number: int) -> Button:
    away = not is_absent(ctx.draft, number, player.id)
    label = f"Session {number}: {'absent' if away else 'present'}"
    return absent_from.button(label, player=player, number=number, away=away).once()


def _announce(ctx: Context, player: Person, number: int, *, away: bool) -> Card:
    if not away:
        return Card(lines=[ctx.tell(f"$player was marked present for session {number}.", player=player)])
    told = ctx.tell(f"$player was marked absent from session {number}.", player=player)
    return Card(lines=[told, "If they hold a die, it lasts a session more."])
