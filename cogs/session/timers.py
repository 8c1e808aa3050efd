"""The timer that opens scheduled sessions and calls for a session's close."""

from contextlib import aclosing

from bot.cog import every_mechanic
from bot.commands.action import timer
from bot.commands.context import Context
from cogs.session import announce
from cogs.session.cards import as_typed
from cogs.session.notice import post_notice
from cogs.session.posts import game_time_post, reminder_post
from data import journal
from rules.maintenance.undo import UNDO
from rules.table import schedule_moves
from rules.table.game_night import GameNight, take_due_notice
from rules.table.schedule import Schedule
from rules.table.schedule_moves import GameTime
from rules.table.sessions import Reminder, Session

ENTRIES_AT_ONCE = 16  # A session that was played shows it within its last few.


@timer(Schedule, Reminder, GameNight)
async def keep_time(ctx: Context, _: Schedule | Reminder | GameNight) -> None:
    """One timer serves all three, so that whatever was missed in downtime comes as one message."""
    begun, held_up, blocking = await _open_scheduled(ctx) if schedule_moves.is_game_time(ctx.draft) else GameTime()
    opening = await announce.beginning(ctx, begun) if begun else None
    next_length = as_typed(held_up.length) if held_up else ""
    reminded = []
    for reminder in schedule_moves.take_due_reminders(ctx.draft):
        ctx.record(f"Session {reminder.session}'s time was up.")
        if session := ctx.draft.find(Session, reminder.session):
            ctx.draft.turn_to(session)
            key = session.number, session.opened_in, int(session == begun), next_length if session == blocking else ""
            ctx.post(reminder_post.card(ctx, *key), reminder.channel)
            reminded.append(session)
    if opening and begun not in reminded:
        ctx.post(opening)
    if blocking and blocking not in reminded:
        ctx.post(game_time_post.card(ctx, blocking.number, blocking.opened_in, next_length))
    if night := take_due_notice(ctx.draft):
        post_notice(ctx, night)
    if not ctx.events:
        ctx.record("The next game night's notice fell due.", routine=True)


async def _open_scheduled(ctx: Context) -> GameTime:
    last = schedule_moves.maybe_not_played(ctx.draft, ctx.channel)
    if last and not await _was_played(ctx, last):
        announce.drop(ctx, last)
    game_time = schedule_moves.open_session(ctx.draft, ctx.channel)
    if not game_time.begun:
        state = "was running" if ctx.session.running else "had just been played"
        ctx.record(f"A scheduled start came while session {ctx.session.number} {state}.")
    return game_time


async def _was_played(ctx: Context, session: Session) -> bool:
    """Whether a die was rolled or spent in a session, or a tie changed, and not undone."""
    if any(mechanic.was_used(ctx, session.number) for mechanic in every_mechanic(ctx)):
        return True
    newest_first = journal.told(ctx.database, ctx.campaign_id, expected=ENTRIES_AT_ONCE, session=session.number)
    async with aclosing(newest_first) as entries:
        async for entry, undone_by in entries:
            if entry.at < session.since:
                break
            if not (undone_by or entry.action == UNDO) and schedule_moves.shows_play(entry):
                return True
    return False
