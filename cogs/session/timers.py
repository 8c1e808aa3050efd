"""The timer that opens scheduled sessions and calls for a session's close."""

from collections.abc import Sequence

from bot.cog import has_wrapped_up
from bot.commands.action import timer
from bot.commands.context import Context
from bot.messages.cards import Card, Colour, Control
from cogs.session import announce
from cogs.session.cancel import did_not_play
from cogs.session.cards import closing_prompt, this_one
from cogs.session.catch_up import catch_up
from cogs.session.end import end_now, snooze
from data import journal
from rules.table import schedule_moves
from rules.table.schedule import Schedule, ScheduledStart
from rules.table.sessions import Reminder


@timer(Schedule, Reminder)
async def keep_time(ctx: Context, _: Schedule | Reminder) -> None:
    """One timer serves both, so that whatever was missed in downtime comes as one message."""
    news = await _open_scheduled(ctx) if schedule_moves.is_game_time(ctx.draft) else None
    if reminder := schedule_moves.take_due_reminder(ctx.draft):
        ctx.record(f"Session {ctx.session.number}'s time was up.")
        ctx.post(_reminder_card(ctx, news.controls if news else ()), reminder.channel)
    elif news:
        ctx.post(news)


async def _open_scheduled(ctx: Context) -> Card | None:
    last_acted = await journal.last_acted(ctx.database, ctx.campaign_id)
    dropped, begun, held_up = schedule_moves.open_session(
        ctx.draft, last_acted, ctx.channel, wrapped_up=has_wrapped_up(ctx)
    )
    if dropped:
        announce.not_played(ctx, dropped)
    if begun:
        return await announce.beginning(ctx, begun)
    ctx.record(f"A scheduled start came while session {ctx.session.number} was running.")
    return _held_up_card(ctx, held_up) if held_up else None


def _held_up_card(ctx: Context, held_up: ScheduledStart) -> Card:
    length = f"{held_up.length.total_seconds() // 60:.0f}m" if held_up.length else "none"
    lines = [f"It is time to play, but session {ctx.session.number} was never ended."]
    return Card("Game time", lines, [catch_up(ctx, length)], Colour.MIXED, pings=ctx.gms_to_ping())


def _reminder_card(ctx: Context, offers: Sequence[Control]) -> Card:
    this = this_one(ctx)
    return closing_prompt(
        ctx,
        f"Session {ctx.session.number}: time is up",
        snooze.button("Snooze 30 min", **this),
        end_now.button("End session", **this).once(),
        did_not_play.button("We didn't play", **this).once(),
        *offers,
    )
