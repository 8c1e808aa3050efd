"""Telling the history, the table and the other cogs that a session has begun, ended or been dropped."""

from bot.cog import loaded_cogs
from bot.commands.context import Context
from bot.messages.cards import Card, Colour, Control
from bot.messages.text import moment
from cogs.common.reach import no_bot_warning
from cogs.session import prep
from cogs.session.cards import closing_prompt
from rules.table import session_moves
from rules.table.schedule import ScheduledStart
from rules.table.session_moves import Ended
from rules.table.sessions import Session


async def beginning(ctx: Context, begun: Session) -> Card:
    ctx.record(f"Session {begun.number} began.")
    await prep.send(ctx)
    for cog in loaded_cogs(ctx):
        cog.session_began(ctx)
    words = (
        f"Closing rolls: {moment(begun.until, 't')}, {moment(begun.until)}."
        if begun.until
        else "It has no set length, so use `/session end` when the story pauses."
    )
    return Card(f"Session {begun.number} begins", [words, *no_bot_warning(ctx)], colour=Colour.GOOD)


def end(ctx: Context, ended: Ended) -> None:
    ctx.record(f"Session {ended.number} ended.")
    for cog in loaded_cogs(ctx):
        cog.session_ended(ctx)


async def end_with_prompt(ctx: Context, ended: Ended, *extra: Control) -> Card:
    end(ctx, ended)
    card = closing_prompt(ctx, f"Session {ended.number} has ended", *extra)
    await start_waiting(ctx, ended.waiting)
    return card


def not_played(ctx: Context, number: int) -> str:
    return ctx.tell(f"Session {number} was not played, and does not count.")


async def start_waiting(ctx: Context, waiting: ScheduledStart | None) -> None:
    """Start the scheduled session that was held up, if there is one, with a post of its own."""
    if waiting:
        ctx.post(await beginning(ctx, session_moves.start_scheduled(ctx.draft, waiting, ctx.channel)))
