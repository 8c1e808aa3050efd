"""The weekly schedule, and the timer that opens sessions and calls for their close."""

from typing import Annotated

from msgspec.structs import replace

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import timer
from bot.actions.options import Number, Pick, Text
from bot.messages.cards import Button, Card, Colour
from bot.messages.text import escape, moment
from cogs.table import sessions
from cogs.table.reach import no_bot_warning
from cogs.table.sessions import Length, session
from cogs.table.zones import ZoneName, chosen_zone, present_time
from data import journal
from rules.core.refusal import Refusal
from rules.table import schedule as rules
from rules.table.campaign import Gm
from rules.table.schedule import Day, Schedule
from rules.table.sessions import OUT_OF_DATE, Reminder
from rules.table.times import length_in_words, read_clock
from rules.table.zones import label


def _current(act: Act) -> Schedule:
    if found := act.ledger.find(Schedule):
        return found
    raise Refusal("This campaign has no schedule. Set one with `/session schedule`.")


def _next_up(of: Schedule) -> str:
    return f"The next session opens {moment(of.due, 'F')}, {moment(of.due)}."


@session.command(Access.GM)
def schedule(
    act: Act,
    day: Annotated[Day, Pick("The day that you play")],
    time: Annotated[str, Text("When you start, like 19:30 or 7:30pm", 60)],
    timezone: Annotated[str, ZoneName("A big city in your time zone")],
    length: Length = None,
    every: Annotated[int, Number("Weeks between sessions (1 if left out)", 1, rules.MAX_WEEKS_APART)] = 1,
) -> Card:
    """Open a session at the same local time every week, or every few."""
    clock, lasts = read_clock(time, act.now), sessions.length_of(act, length)
    made = act.put(rules.scheduled(act.now, day, clock.hour, chosen_zone(act, timezone, clock), lasts, every))
    often = f"every {day}" if every == 1 else f"every {every} weeks on {day}"
    lasting = f", for {length_in_words(made.length)}" if made.length else ""
    told = act.tell(f"Sessions were scheduled for {often} at {made.hour:%H:%M}{lasting}.")
    clocks = f"On the clocks of {escape(label(made.zone))}, which now say {present_time(act, made.zone)}."
    return Card(lines=[told, _next_up(made), clocks, *no_bot_warning(act)])


@session.command(Access.GM)
def skip(act: Act) -> Card:
    """Skip the next scheduled session."""
    skipped = _current(act)
    told = act.tell(f"The session of {skipped.next_date.day} {skipped.next_date:%B} was skipped.")
    return Card(lines=[told, _next_up(act.put(rules.following(skipped)))])


@session.command(Access.GM)
def unschedule(act: Act) -> Card:
    """Stop opening sessions on a schedule."""
    act.drop(_current(act))
    return Card(lines=[act.tell("The schedule was cleared."), "Start sessions with `/session start`."])


@timer(Schedule, Reminder)
async def keep_time(act: Act, _: Schedule | Reminder) -> None:
    """One timer serves both, so that whatever was missed in downtime comes as one message."""
    news = None
    if (due := act.ledger.find(Schedule)) and due.due <= act.now:
        news = await _open_scheduled(act, rules.latest(due, act.now))
    if (reminder := act.ledger.find(Reminder)) and reminder.at <= act.now:
        act.drop(reminder)
        act.record(f"Session {act.session.number}'s time was up.")
        offers = [control for control in news.controls if isinstance(control, Button)] if news else []
        act.post(_reminder(act, offers), reminder.channel)
    elif news:
        act.post(news)


async def _open_scheduled(act: Act, slot: Schedule) -> Card | None:
    last_acted = await journal.last_acted(act.bot.database, act.campaign_id)
    act.put(rules.following(slot))
    current = act.session
    # A session as long as the gap between two has had no time for its closing rolls.
    just_over = current.until and slot.due - current.until < OUT_OF_DATE
    if current.running and current.scheduled and not just_over and not (last_acted and last_acted >= current.since):
        sessions.drop_session(act)
    if sessions.can_begin(act):
        return sessions.begin(act, slot.due, slot.length, scheduled=True)
    act.record(f"A scheduled start came while session {current.number} was running.")
    if slot.due - current.since < OUT_OF_DATE:  # The GM has started this very session by hand.
        return None
    act.put(replace(rules.following(slot), held_up=slot.due))
    if slot.length and not act.ledger.find(Reminder):
        sessions.set_reminder(act, slot.due + slot.length)
    length = f"{slot.length.total_seconds() // 60:.0f}m" if slot.length else "none"
    lines = [f"It is time to play, but session {current.number} was never ended."]
    gms = [gm.user for gm in act.ledger.all(Gm)]
    return Card("Game time", lines, [sessions.catch_up(act, length)], Colour.MIXED, pings=gms)


def _reminder(act: Act, offers: list[Button]) -> Card:
    number, this = act.session.number, sessions.this_one(act)
    return sessions.closing_prompt(
        act,
        f"Session {number}: time is up",
        sessions.snooze.button("Snooze 30 min", **this),
        sessions.end_now.button("End session", **this).once(),
        sessions.did_not_play.button("We didn't play", **this).once(),
        *offers,
    )
