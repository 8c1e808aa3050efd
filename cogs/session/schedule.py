"""The weekly schedule, and the timer that opens sessions and calls for their close."""

from typing import Annotated

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import timer
from bot.commands.context import Context
from bot.commands.options import Number, Pick, Text
from bot.messages.cards import Button, Card, Colour
from bot.messages.text import escape, moment
from cogs.common.reach import no_bot_warning
from cogs.session import lifecycle as sessions
from cogs.session.lifecycle import Length, session
from cogs.session.zones import ZoneName, chosen_zone, present_time
from data import journal
from rules.core.refusal import Refusal
from rules.table import schedule as rules
from rules.table.campaign import Gm
from rules.table.schedule import Day, Schedule
from rules.table.sessions import OUT_OF_DATE, Reminder
from rules.table.times import length_in_words, read_clock
from rules.table.zones import label


def _current(ctx: Context) -> Schedule:
    if found := ctx.draft.find(Schedule):
        return found
    raise Refusal("This campaign has no schedule. Set one with `/session schedule`.")


def _next_up(of: Schedule) -> str:
    return f"The next session opens {moment(of.due, 'F')}, {moment(of.due)}."


@session.command(Access.GM)
def schedule(
    ctx: Context,
    day: Annotated[Day, Pick("The day that you play")],
    time: Annotated[str, Text("When you start, like 19:30 or 7:30pm", 60)],
    timezone: Annotated[str, ZoneName("A big city in your time zone")],
    length: Length = None,
    every: Annotated[int, Number("Weeks between sessions (1 if left out)", 1, rules.MAX_WEEKS_APART)] = 1,
) -> Card:
    """Open a session at the same local time every week, or every few."""
    clock, lasts = read_clock(time, ctx.now), sessions.length_of(ctx, length)
    made = ctx.draft.put(rules.scheduled(ctx.now, day, clock.hour, chosen_zone(ctx, timezone, clock), lasts, every))
    often = f"every {day}" if every == 1 else f"every {every} weeks on {day}"
    lasting = f", for {length_in_words(made.length)}" if made.length else ""
    told = ctx.tell(f"Sessions were scheduled for {often} at {made.hour:%H:%M}{lasting}.")
    clocks = f"On the clocks of {escape(label(made.zone))}, which now say {present_time(ctx, made.zone)}."
    return Card(lines=[told, _next_up(made), clocks, *no_bot_warning(ctx)])


@session.command(Access.GM)
def skip(ctx: Context) -> Card:
    """Skip the next scheduled session."""
    skipped = _current(ctx)
    told = ctx.tell(f"The session of {skipped.next_date.day} {skipped.next_date:%B} was skipped.")
    return Card(lines=[told, _next_up(ctx.draft.put(rules.following(skipped)))])


@session.command(Access.GM)
def unschedule(ctx: Context) -> Card:
    """Stop opening sessions on a schedule."""
    ctx.draft.drop(_current(ctx))
    return Card(lines=[ctx.tell("The schedule was cleared."), "Start sessions with `/session start`."])


@timer(Schedule, Reminder)
async def keep_time(ctx: Context, _: Schedule | Reminder) -> None:
    """One timer serves both, so that whatever was missed in downtime comes as one message."""
    news = None
    if (due := ctx.draft.find(Schedule)) and due.due <= ctx.now:
        news = await _open_scheduled(ctx, rules.latest(due, ctx.now))
    if (reminder := ctx.draft.find(Reminder)) and reminder.at <= ctx.now:
        ctx.draft.drop(reminder)
        ctx.record(f"Session {ctx.session.number}'s time was up.")
        offers = [control for control in news.controls if isinstance(control, Button)] if news else []
        ctx.post(_reminder(ctx, offers), reminder.channel)
    elif news:
        ctx.post(news)


async def _open_scheduled(ctx: Context, slot: Schedule) -> Card | None:
    last_acted = await journal.last_acted(ctx.database, ctx.campaign_id)
    ctx.draft.put(rules.following(slot))
    current = ctx.session
    # A session as long as the gap between two has had no time for its closing rolls.
    just_over = current.until and slot.due - current.until < OUT_OF_DATE
    if current.running and current.scheduled and not just_over and not (last_acted and last_acted >= current.since):
        sessions.drop_session(ctx)
    if sessions.can_begin(ctx):
        return sessions.begin(ctx, slot.due, slot.length, scheduled=True)
    ctx.record(f"A scheduled start came while session {current.number} was running.")
    if slot.due - current.since < OUT_OF_DATE:  # The GM has started this very session by hand.
        return None
    ctx.draft.put(replace(rules.following(slot), held_up=slot.due))
    if slot.length and not ctx.draft.find(Reminder):
        sessions.set_reminder(ctx, slot.due + slot.length)
    length = f"{slot.length.total_seconds() // 60:.0f}m" if slot.length else "none"
    lines = [f"It is time to play, but session {current.number} was never ended."]
    gms = [gm.user for gm in ctx.draft.all(Gm)]
    return Card("Game time", lines, [sessions.catch_up(ctx, length)], Colour.MIXED, pings=gms)


def _reminder(ctx: Context, offers: list[Button]) -> Card:
    number, this = ctx.session.number, sessions.this_one(ctx)
    return sessions.closing_prompt(
        ctx,
        f"Session {number}: time is up",
        sessions.snooze.button("Snooze 30 min", **this),
        sessions.end_now.button("End session", **this).once(),
        sessions.did_not_play.button("We didn't play", **this).once(),
        *offers,
    )
