"""/session start"""

from bot.cog import has_wrapped_up
from bot.commands.access import Access
from bot.commands.context import Context
from bot.messages.cards import Card, with_buttons
from cogs.session import announce
from cogs.session.catch_up import catch_up
from cogs.session.group import session
from cogs.session.options import Length
from rules.table import session_moves


@session.command(Access.GM)
async def start(ctx: Context, length: Length = None) -> Card:
    """Start the next session, and set its closing reminder."""
    lasts = session_moves.length_of(ctx.draft, length)
    with with_buttons(catch_up(ctx, length)):
        begun = session_moves.start(ctx.draft, lasts, ctx.channel, wrapped_up=has_wrapped_up(ctx))
    return await announce.beginning(ctx, begun)
