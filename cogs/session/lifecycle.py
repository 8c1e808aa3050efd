"""/session: starting and ending, and the cures for forgetting to."""

from datetime import datetime, timedelta
from typing import Annotated

from bot.cog import loaded_cogs, mechanics
from bot.commands.access import Access
from bot.commands.action import Group, control
from bot.commands.context import Context
from bot.commands.options import Member, Text
from bot.messages.cards import Button, Card, Colour, Control, Menu, RefusalWithButtons
from bot.messages.text import moment
from cogs.common.reach import no_bot_warning
from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.table import sessions as rules
from rules.table.campaign import Gm, Pace, Player
from rules.table.schedule import Slot, waiting_slot
from rules.table.sessions import Absence, Reminder, Session
from rules.table.times import read_length

session = Group("session", "Start, end and schedule sessions")

Length = Annotated[str | None, Text("How long, like 3h, 2h30, 7d or none (4 hours if left out)", 40)]


def length_of(ctx: Context, typed: str | None) -> timedelta | None:
    if typed:
        return read_length(typed)
    return rules.USUAL_LENGTH if ctx.campaign.pace is Pace.LIVE else None


def can_begin(ctx: Context) -> bool:
    """Whether a session can start without another being ended."""
    if not ctx.session.running:
        return True
    return not ctx.session.started and not any(mechanic.has_wrapped_up(ctx) for mechanic in mechanics(ctx))


def begin(ctx: Context, at: datetime, length: timedelta | None, *, scheduled: bool = False) -> Card:
    begun = ctx.draft.put(rules.started(ctx.session, at, length, scheduled=scheduled))
    set_reminder(ctx, begun.until)
    ctx.record(f"Session {begun.number} began.")
    for cog in loaded_cogs(ctx):
        cog.session_began(ctx)
    words = (
        f"Closing rolls: {moment(begun.until, 't')}, {moment(begun.until)}."
        if begun.until
        else "It has no set length, so use `/session end` when the story pauses."
    )
    return Card(f"Session {begun.number} begins", [words, *no_bot_warning(ctx)], colour=Colour.GOOD)


def set_reminder(ctx: Context, at: datetime | None) -> None:
    ctx.draft.drop(*ctx.draft.all(Reminder))
    if at:
        ctx.draft.put(Reminder(at, ctx.channel))


def drop_session(ctx: Context) -> str:
    number = ctx.session.number
    ctx.draft.put(rules.cancelled(ctx.session, ctx.now))
    set_reminder(ctx, None)
    ctx.draft.drop(*(absence for absence in ctx.draft.all(Absence) if absence.session == number))
    return ctx.tell(f"Session {number} was not played, and does not count.")


def closing_prompt(ctx: Context, title: str, *extra: Control) -> Card:
    """What is left to do at a session's end. The changes that each mechanic may have seen share one menu."""
    lines: list[str] = []
    controls: list[Control] = []
    changes: list[Button] = []
    for mechanic in mechanics(ctx):
        prompt = mechanic.prompt(ctx)
        lines += (f"{mechanic.emoji} {line}" for line in prompt.lines)
        controls += prompt.controls
        changes += (each._replace(label=f"{mechanic.emoji} {each.label}") for each in prompt.changes)
    if changes:
        lines.append("✏️ Did any tie grow, fade or begin?")
        controls.append(Menu("Record a change…", changes))
    players = dict.fromkeys(pc.player for pc in rules.present(ctx.draft, ctx.session.number) if pc.player)
    return Card(title, lines or ["Nothing needs settling."], [*controls, *extra], Colour.MIXED, pings=list(players))


def this_one(ctx: Context) -> dict[str, int]:
    """What a button carries to name the session. One that is dropped and played later has the same number."""
    return {"number": ctx.session.number, "since": int(ctx.session.since.timestamp())}


def catch_up(ctx: Context, length: str | None = None) -> Button:
    """The button that moves a forgotten session count on by one."""
    number = ctx.session.number
    if ctx.session.running:
        label = f"End {number} and start {number + 1}"
        return go_on.button(label, **this_one(ctx), length=length).primary().once()
    return we_played.button(f"We played {number + 1}: close it and roll", **this_one(ctx)).primary().once()


def stale_session_offer(ctx: Context) -> list[Button]:
    """For a refusal that a forgotten start or end may have caused."""
    if not rules.looks_out_of_date(ctx.session, ctx.now):
        return []
    return [catch_up(ctx) if ctx.is_gm else nudge.button("Ask the GM to move the session on").once()]


def _still(ctx: Context, number: int, since: int | None, *, running: bool) -> Session:
    """A session button acts only on the session that it was made for."""
    now = ctx.session
    if (now.number, now.running) != (number, running) or since not in (None, this_one(ctx)["since"]):
        state = "is running" if now.running else "has ended"
        raise Refusal(f"That button is from earlier. Session {now.number} {state} now.")
    return now


def _close(ctx: Context) -> None:
    closed = ctx.draft.put(rules.ended(ctx.session, ctx.now))
    set_reminder(ctx, None)
    ctx.record(f"Session {closed.number} ended.")
    for cog in loaded_cogs(ctx):
        cog.session_ended(ctx)


def _overran(ctx: Context) -> bool:
    """Whether a live session was left running so long that the table may be at the next."""
    return ctx.session.running and ctx.campaign.pace is Pace.LIVE and rules.looks_out_of_date(ctx.session, ctx.now)


def _open(ctx: Context, slot: Slot) -> Card:
    return begin(ctx, slot.start, slot.length, scheduled=True)


def _end(ctx: Context) -> Card:
    slot = waiting_slot(ctx.draft, ctx.now)
    late = _overran(ctx) and not slot
    _close(ctx)
    card = closing_prompt(ctx, f"Session {ctx.session.number} has ended", *[catch_up(ctx)] * late)
    if slot:
        ctx.post(_open(ctx, slot))
    return card


def _cancel(ctx: Context) -> Card:
    if not ctx.session.running or can_begin(ctx):
        raise Refusal("No session is running, so there is none to drop. To take back an end, use `/session reopen`.")
    slot = waiting_slot(ctx.draft, ctx.now)
    told = drop_session(ctx)
    if slot:
        ctx.post(_open(ctx, slot))
    return Card(lines=[told, "Nobody has lost a die or a roll."], colour=Colour.QUIET)


@session.command(Access.GM)
def start(ctx: Context, length: Length = None) -> Card:
    """Start the next session, and set its closing reminder."""
    span = length_of(ctx, length)
    if not can_begin(ctx):
        raise RefusalWithButtons(f"Session {ctx.session.number} is still running.", catch_up(ctx, length))
    return begin(ctx, ctx.now, span)


@session.command(Access.GM)
def end(ctx: Context) -> Card:
    """End the session, and call for the closing rolls."""
    if not ctx.session.running:
        raise RefusalWithButtons(
            f"Session {ctx.session.number} has already ended, and no other was started.", catch_up(ctx)
        )
    return _end(ctx)


@session.command(Access.GM)
def cancel(ctx: Context) -> Card:
    """We didn't play: drop the running session without counting it."""
    return _cancel(ctx)


@session.command(Access.GM)
def reopen(ctx: Context) -> Card:
    """Take back the last session's end, expired dice included."""
    last = ctx.session.last_ended
    if not last:
        raise Refusal("No session has ended yet.")
    if ctx.session.running:
        sure = drop_and_reopen.button(f"Reopen session {last}", **this_one(ctx)).danger().once()
        raise RefusalWithButtons(f"Session {last + 1} is running. Reopening {last} drops it, uncounted.", sure)
    return _reopen(ctx)


@control("session.reopen", Access.GM)
def drop_and_reopen(ctx: Context, number: int, since: int | None = None) -> Card:
    _still(ctx, number, since, running=True)
    drop_session(ctx)
    return _reopen(ctx)


def _reopen(ctx: Context) -> Card:
    last = ctx.session.last_ended
    ctx.draft.put(rules.reopened(ctx.session, ctx.now))
    return Card(lines=[ctx.tell(f"Session {last} was reopened."), "Any die that expired with it is back."])


@session.command(Access.GM)
def absent(ctx: Context, player: Annotated[Person, Member("Who missed the session")]) -> Card:
    """Mark a player absent from this session, or present again. A withheld die waits for them."""
    if not ctx.draft.find(Player, player.id):
        raise Refusal(f"{player.name} has no character in this campaign.")
    number = ctx.session.number
    if _overran(ctx) or (not ctx.session.running and rules.looks_out_of_date(ctx.session, ctx.now)):
        buttons = [_absence_button(ctx, player, each) for each in (number, number + 1)]
        raise RefusalWithButtons(
            f"Session {number} was a while ago, and {number + 1} has not begun. Which do you mean?", *buttons
        )
    return _toggle(ctx, player, number)


def _absence_button(ctx: Context, player: Person, number: int) -> Button:
    away = not rules.is_absent(ctx.draft, number, player.id)
    label = f"Session {number}: {'absent' if away else 'present'}"
    return absent_from.button(label, player=player, number=number, away=away).once()


@control("session.absent", Access.GM)
def absent_from(ctx: Context, player: Person, number: int, away: bool) -> Card:
    if number not in (ctx.session.number, ctx.session.number + 1) or not ctx.draft.find(Player, player.id):
        raise Refusal("That button is from earlier. Use `/session absent` again.")
    if rules.is_absent(ctx.draft, number, player.id) == away:
        raise Refusal(f"{player.name} is already marked {'absent from' if away else 'present for'} session {number}.")
    return _toggle(ctx, player, number)


def _toggle(ctx: Context, player: Person, number: int) -> Card:
    absence = Absence(number, player.id)
    if ctx.draft.find(Absence, *absence.key):
        ctx.draft.drop(absence)
        return Card(lines=[ctx.tell(f"$player was marked present for session {absence.session}.", player=player)])
    ctx.draft.put(absence)
    told = ctx.tell(f"$player was marked absent from session {absence.session}.", player=player)
    return Card(lines=[told, "If they hold a die, it lasts a session more."])


@control("session.go-on", Access.GM)
def go_on(ctx: Context, number: int, since: int | None = None, length: str | None = None) -> Card:
    _still(ctx, number, since, running=True)
    span, slot = length_of(ctx, length), waiting_slot(ctx.draft, ctx.now)
    _close(ctx)
    return _open(ctx, slot) if slot and (not length or span == slot.length) else begin(ctx, ctx.now, span)


@control("session.we-played", Access.GM)
def we_played(ctx: Context, number: int, since: int | None = None) -> Card:
    _still(ctx, number, since, running=False)
    return _end(ctx)


@control("session.end", Access.GM)
def end_now(ctx: Context, number: int, since: int | None = None) -> Card:
    _still(ctx, number, since, running=True)
    return _end(ctx)


@control("session.cancel", Access.GM)
def did_not_play(ctx: Context, number: int, since: int | None = None) -> Card:
    _still(ctx, number, since, running=True)
    return _cancel(ctx)


@control("session.snooze", Access.TABLE)
def snooze(ctx: Context, number: int, since: int | None = None) -> Card:
    _still(ctx, number, since, running=True)
    set_reminder(ctx, ctx.now + rules.SNOOZE)
    told = ctx.tell("$who snoozed the reminder.", who=ctx.user)
    return Card(lines=[f"{told} I will call again {moment(ctx.now + rules.SNOOZE)}."], colour=Colour.QUIET)


@control("session.nudge", Access.TABLE)
def nudge(ctx: Context) -> Card:
    if not rules.looks_out_of_date(ctx.session, ctx.now):
        raise Refusal("The session count is up to date now. Try again.")
    state = "running" if ctx.session.running else "the last one played"
    told = ctx.tell("$who asked for the session count to be moved on.", who=ctx.user)
    lines = [told, f"I still have session {ctx.session.number} as {state}."]
    return Card(lines=lines, controls=[catch_up(ctx)], pings=[gm.user for gm in ctx.draft.all(Gm)])
