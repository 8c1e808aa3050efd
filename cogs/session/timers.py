"""The timer that opens scheduled sessions and calls for a session's close."""

from contextlib import aclosing

from bot.cog import every_mechanic
from bot.commands.action import timer
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from cogs.session import announce
from cogs.session.cards import reminder_post
from cogs.session.catch_up import Offer, catch_up
from data import journal
from rules.maintenance.undo import UNDO
from rules.table import schedule_moves
from rules.table.schedule import Schedule, ScheduledStart
from rules.table.schedule_moves import GameTime
from rules.table.sessions import Reminder, Session, gms_of

ENTRIES_AT_ONCE = 16  # A session that was played shows it within its last few.


@timer(Schedule, Reminder)
async def keep_time(ctx: Context, _: Schedule | Reminder) -> None:
    """One timer serves both, so that whatever was missed in downtime comes as one message."""
    begun, held_up, blocking = await _open_scheduled(ctx) if schedule_moves.is_game_time(ctx.draft) else GameTime()
    opening = await announce.beginning(ctx, begun) if begun else None
    offer = _offer(ctx, blocking, held_up) if blocking and held_up else Offer()
    reminded = []
    for reminder in schedule_moves.take_due_reminders(ctx.draft):
        ctx.record(f"Session {reminder.session}'s time was up.")
        if session := ctx.draft.find(Session, reminder.session):
            card = reminder_post(ctx, ctx.draft.turn_to(session).number)
            if session == blocking:  # The reminder already names the dice, and offers to drop the session.
                card.controls = [*card.controls, offer.buttons[0]]
            elif session == begun and opening:
                card.controls = [*card.controls, *opening.controls]
            ctx.post(card, reminder.channel)
            reminded.append(session)
    if opening and begun not in reminded:
        ctx.post(opening)
    if blocking and blocking not in reminded:
        lines = [f"It is time to play, but session {blocking.number} was never ended."]
        pings = gms_of(ctx.draft, blocking.number)
        ctx.post(offer.add_to(Card("Game time", lines, colour=Colour.MIXED, pings=pings)))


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


def _offer(ctx: Context, blocking: Session, held_up: ScheduledStart) -> Offer:
    return catch_up(ctx, blocking, f"{held_up.length.total_seconds() // 60:.0f}m" if held_up.length else "none")
