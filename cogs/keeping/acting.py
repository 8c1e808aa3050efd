"""Slow work lets go of its campaign's lock, and comes back for it here."""

from collections.abc import Callable

from bot.commands.context import Context
from bot.messages.control_ids import ControlIds
from bot.runner.pipeline import perform
from data.campaigns import OpenCampaign


async def carry_on(ctx: Context, held: OpenCampaign, step: Callable[[Context], object]) -> None:
    """Take a further step in a user's action, as a commit of its own. The caller holds the lock."""
    await perform(held, Context(ctx.bot, held, ctx.call, ctx.origin), ControlIds(held.id), step, lambda _: None)
