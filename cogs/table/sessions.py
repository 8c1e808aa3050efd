"""/session: starting and ending, and the cures for forgetting to."""

from datetime import datetime, timedelta
from typing import Annotated

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import Group, control
from bot.actions.options import Member, Text
from bot.messages.cards import Button, Card, Colour, Control, Menu, Offer
from bot.messages.text import moment
from cogs.table.reach import no_bot_warning
from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.table import sessions as rules
from rules.table.campaign import Gm, Pace, Player
from rules.table.schedule import Slot, waiting_slot
from rules.table.sessions import Absence, Reminder, Session
from rules.table.times import read_length

session = Group("session", "Start, end and schedule sessions")

Length = Annotated[str | None, Text("How long, like 3h, 2h30, 7d or none (4 hours if left out)", 40)]


def length_of(act: Act, typed: str | None) -> timedelta | None:
    if typed:
        return read_length(typed)
    return rules.USUAL_LENGTH if act.campaign.pace is Pace.LIVE else None


def can_begin(act: Act) -> bool:
    """Whether a session can start without another being ended."""
    if not act.session.running:
        return True
    return not act.session.started and not any(mechanic.has_wrapped_up(act) for mechanic in act.bot.mechanics)


def begin(act: Act, at: datetime, length: timedelta | None, *, scheduled: bool = False) -> Card:
    begun = act.put(rules.started(act.session, at, length, scheduled=scheduled))
    set_reminder(act, begun.until)
    act.record(f"Session {begun.number} began.")
    for cog in act.bot.all_cogs:
        cog.session_began(act)
    words = (
        f"Closing rolls: {moment(begun.until, 't')}, {moment(begun.until)}."
        if begun.until
        else "It has no set length, so use `/session end` when the story pauses."
    )
    return Card(f"Session {begun.number} begins", [words, *no_bot_warning(act)], colour=Colour.GOOD)


def set_reminder(act: Act, at: datetime | None) -> None:
    act.drop(*act.ledger.all(Reminder))
    if at:
        act.put(Reminder(at, act.channel))


def drop_session(act: Act) -> str:
    number = act.session.number
    act.put(rules.cancelled(act.session, act.now))
    set_reminder(act, None)
    act.drop(*(absence for absence in act.ledger.all(Absence) if absence.session == number))
    return act.tell(f"Session {number} was not played, and does not count.")


def closing_prompt(act: Act, title: str, *extra: Control) -> Card:
    """What is left to do at a session's end. The changes that each mechanic may have seen share one menu."""
    lines: list[str] = []
    controls: list[Control] = []
    changes: list[Button] = []
    for mechanic in act.bot.mechanics:
        prompt = mechanic.prompt(act)
        lines += (f"{mechanic.emoji} {line}" for line in prompt.lines)
        controls += prompt.controls
        changes += (each._replace(label=f"{mechanic.emoji} {each.label}") for each in prompt.changes)
    if changes:
        lines.append("✏️ Did any tie grow, fade or begin?")
        controls.append(Menu("Record a change…", changes))
    players = dict.fromkeys(pc.player for pc in rules.present(act.ledger, act.session.number) if pc.player)
    return Card(title, lines or ["Nothing needs settling."], [*controls, *extra], Colour.MIXED, pings=list(players))


def this_one(act: Act) -> dict[str, int]:
    """What a button carries to name the session. One that is dropped and played later has the same number."""
    return {"number": act.session.number, "since": int(act.session.since.timestamp())}


def catch_up(act: Act, length: str | None = None) -> Button:
    """The button that moves a forgotten session count on by one."""
    number = act.session.number
    if act.session.running:
        label = f"End {number} and start {number + 1}"
        return go_on.button(label, **this_one(act), length=length).primary().once()
    return we_played.button(f"We played {number + 1}: close it and roll", **this_one(act)).primary().once()


def stale_session_offer(act: Act) -> list[Button]:
    """For a refusal that a forgotten start or end may have caused."""
    if not rules.looks_out_of_date(act.session, act.now):
        return []
    return [catch_up(act) if act.is_gm else nudge.button("Ask the GM to move the session on").once()]


def _still(act: Act, number: int, since: int | None, *, running: bool) -> Session:
    """A session button acts only on the session that it was made for."""
    now = act.session
    if (now.number, now.running) != (number, running) or since not in (None, this_one(act)["since"]):
        state = "is running" if now.running else "has ended"
        raise Refusal(f"That button is from earlier. Session {now.number} {state} now.")
    return now


def _close(act: Act) -> None:
    closed = act.put(rules.ended(act.session, act.now))
    set_reminder(act, None)
    act.record(f"Session {closed.number} ended.")
    for cog in act.bot.all_cogs:
        cog.session_ended(act)


def _overran(act: Act) -> bool:
    """Whether a live session was left running so long that the table may be at the next."""
    return act.session.running and act.campaign.pace is Pace.LIVE and rules.looks_out_of_date(act.session, act.now)


def _open(act: Act, slot: Slot) -> Card:
    return begin(act, slot.start, slot.length, scheduled=True)


def _end(act: Act) -> Card:
    slot = waiting_slot(act.ledger, act.now)
    late = _overran(act) and not slot
    _close(act)
    card = closing_prompt(act, f"Session {act.session.number} has ended", *[catch_up(act)] * late)
    if slot:
        act.post(_open(act, slot))
    return card


def _cancel(act: Act) -> Card:
    if not act.session.running or can_begin(act):
        raise Refusal("No session is running, so there is none to drop. To take back an end, use `/session reopen`.")
    slot = waiting_slot(act.ledger, act.now)
    told = drop_session(act)
    if slot:
        act.post(_open(act, slot))
    return Card(lines=[told, "Nobody has lost a die or a roll."], colour=Colour.QUIET)


@session.command(Access.GM)
def start(act: Act, length: Length = None) -> Card:
    """Start the next session, and set its closing reminder."""
    span = length_of(act, length)
    if not can_begin(act):
        raise Offer(f"Session {act.session.number} is still running.", catch_up(act, length))
    return begin(act, act.now, span)


@session.command(Access.GM)
def end(act: Act) -> Card:
    """End the session, and call for the closing rolls."""
    if not act.session.running:
        raise Offer(f"Session {act.session.number} has already ended, and no other was started.", catch_up(act))
    return _end(act)


@session.command(Access.GM)
def cancel(act: Act) -> Card:
    """We didn't play: drop the running session without counting it."""
    return _cancel(act)


@session.command(Access.GM)
def reopen(act: Act) -> Card:
    """Take back the last session's end, expired dice included."""
    last = act.session.last_ended
    if not last:
        raise Refusal("No session has ended yet.")
    if act.session.running:
        sure = drop_and_reopen.button(f"Reopen session {last}", **this_one(act)).danger().once()
        raise Offer(f"Session {last + 1} is running. Reopening {last} drops it, uncounted.", sure)
    return _reopen(act)


@control("session.reopen", Access.GM)
def drop_and_reopen(act: Act, number: int, since: int | None = None) -> Card:
    _still(act, number, since, running=True)
    drop_session(act)
    return _reopen(act)


def _reopen(act: Act) -> Card:
    last = act.session.last_ended
    act.put(rules.reopened(act.session, act.now))
    return Card(lines=[act.tell(f"Session {last} was reopened."), "Any die that expired with it is back."])


@session.command(Access.GM)
def absent(act: Act, player: Annotated[Person, Member("Who missed the session")]) -> Card:
    """Mark a player absent from this session, or present again. A withheld die waits for them."""
    if not act.ledger.find(Player, player.id):
        raise Refusal(f"{player.name} has no character in this campaign.")
    number = act.session.number
    if _overran(act) or (not act.session.running and rules.looks_out_of_date(act.session, act.now)):
        buttons = [_absence_button(act, player, each) for each in (number, number + 1)]
        raise Offer(f"Session {number} was a while ago, and {number + 1} has not begun. Which do you mean?", *buttons)
    return _toggle(act, player, number)


def _absence_button(act: Act, player: Person, number: int) -> Button:
    away = not rules.is_absent(act.ledger, number, player.id)
    label = f"Session {number}: {'absent' if away else 'present'}"
    return absent_from.button(label, player=player, number=number, away=away).once()


@control("session.absent", Access.GM)
def absent_from(act: Act, player: Person, number: int, away: bool) -> Card:
    if number not in (act.session.number, act.session.number + 1) or not act.ledger.find(Player, player.id):
        raise Refusal("That button is from earlier. Use `/session absent` again.")
    if rules.is_absent(act.ledger, number, player.id) == away:
        raise Refusal(f"{player.name} is already marked {'absent from' if away else 'present for'} session {number}.")
    return _toggle(act, player, number)


def _toggle(act: Act, player: Person, number: int) -> Card:
    absence = Absence(number, player.id)
    if act.ledger.find(Absence, *absence.key):
        act.drop(absence)
        return Card(lines=[act.tell(f"$player was marked present for session {absence.session}.", player=player)])
    act.put(absence)
    told = act.tell(f"$player was marked absent from session {absence.session}.", player=player)
    return Card(lines=[told, "If they hold a die, it lasts a session more."])


@control("session.go-on", Access.GM)
def go_on(act: Act, number: int, since: int | None = None, length: str | None = None) -> Card:
    _still(act, number, since, running=True)
    span, slot = length_of(act, length), waiting_slot(act.ledger, act.now)
    _close(act)
    return _open(act, slot) if slot and (not length or span == slot.length) else begin(act, act.now, span)


@control("session.we-played", Access.GM)
def we_played(act: Act, number: int, since: int | None = None) -> Card:
    _still(act, number, since, running=False)
    return _end(act)


@control("session.end", Access.GM)
def end_now(act: Act, number: int, since: int | None = None) -> Card:
    _still(act, number, since, running=True)
    return _end(act)


@control("session.cancel", Access.GM)
def did_not_play(act: Act, number: int, since: int | None = None) -> Card:
    _still(act, number, since, running=True)
    return _cancel(act)


@control("session.snooze", Access.TABLE)
def snooze(act: Act, number: int, since: int | None = None) -> Card:
    _still(act, number, since, running=True)
    set_reminder(act, act.now + rules.SNOOZE)
    told = act.tell("$who snoozed the reminder.", who=act.user)
    return Card(lines=[f"{told} I will call again {moment(act.now + rules.SNOOZE)}."], colour=Colour.QUIET)


@control("session.nudge", Access.TABLE)
def nudge(act: Act) -> Card:
    if not rules.looks_out_of_date(act.session, act.now):
        raise Refusal("The session count is up to date now. Try again.")
    state = "running" if act.session.running else "the last one played"
    told = act.tell("$who asked for the session count to be moved on.", who=act.user)
    lines = [told, f"I still have session {act.session.number} as {state}."]
    return Card(lines=lines, controls=[catch_up(act)], pings=[gm.user for gm in act.ledger.all(Gm)])
