"""The GM's private report of 5s and 6s. It is worked out from the rolls, so whatever changes one mends it."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from bot.commands.access import Access
from bot.commands.action import control
from bot.commands.context import Context
from bot.messages.cards import Card, Colour, Control, Menu, Reference
from bot.messages.pages import MENU
from bot.messages.text import names, shorten
from cogs.relationships.cards import report_line
from rules.core.refusal import Refusal
from rules.relationships.report import given_key, is_woven, tick
from rules.relationships.reserve import SESSIONS_KEPT, is_history
from rules.relationships.rolls import Die, Roll, Woven, still_to_roll
from rules.table.cast import Character
from rules.table.sessions import ended_after, is_open

EDITED_FOR = timedelta(hours=1)  # An edit notifies nobody, so what comes later gets a message of its own.
ROOM = 2400  # Leaves space to say who is still to come.
NAMES_SHOWN = 4
WAITING = "A private report is waiting for you, but I can't DM you. Read it with `/session report`."

REPORT = Reference("session report", "session")  # The session cog's command, which shows `checklist`.
TICK_OFF = Reference("relationships.tick-off", "session")


class ReportPart(NamedTuple):
    opened: datetime
    dice: list[tuple[Die, str]]


def _parts(ctx: Context, rolls: Iterable[Roll], *, by_hour: bool) -> list[ReportPart]:
    """The released dice, in the order that they came, a message at a time."""
    parts: list[ReportPart] = []
    room = 0
    for roll in sorted((roll for roll in rolls if not roll.pending), key=lambda roll: roll.at):
        released: Sequence[Die | None] = roll.released or [None]  # A roll of none still opens the report.
        for die in released:
            line = report_line(ctx, die, woven=not by_hour and bool(ctx.draft.find(Woven, *die.key))) if die else ""
            late = by_hour and parts and roll.at - parts[-1].opened > EDITED_FOR
            if not parts or (die and (late or len(line) > room or len(parts[-1].dice) == MENU)):
                parts.append(ReportPart(roll.at, []))
                room = ROOM
            if die:
                parts[-1].dice.append((die, line))
                room -= len(line) + 1
    return parts


def _rolls_of(ctx: Context, session: int) -> list[Roll]:
    return [roll for roll in ctx.draft.all(Roll) if roll.session == session]


def _card(ctx: Context, session: int, parts: list[ReportPart], number: int, *controls: Control) -> Card:
    lines = [line for _, line in parts[number].dice] or ["No 5s or 6s so far."]
    if number == len(parts) - 1 and (missing := _what_is_missing(ctx, session)):
        lines += ["", missing]
    title = f"{shorten(ctx.campaign.name, 60)}: session {session} report{', continued' if number else ''}"
    return Card(title, lines, controls, Colour.MIXED, private=True)


def _what_is_missing(ctx: Context, session: int) -> str:
    """The report's last line. Nobody is still to roll for a closed session, and some of its rolls may be gone."""
    takes_rolls = is_open(ctx.draft, session)
    unrolled = still_to_roll(ctx.draft, session) if takes_rolls else []
    waiting = [pc.name for pc in unrolled] + [ctx.name(roll.pc) for roll in _rolls_of(ctx, session) if roll.pending]
    if waiting:
        shown = NAMES_SHOWN if sum(map(len, waiting)) > 300 else len(waiting)
        return f"Still to roll or choose: {names(waiting, shown)}."
    if len(ended_after(ctx.draft, session)) >= SESSIONS_KEPT:
        return "Any other rolls of that session are in `/history`."
    return "Everyone has rolled." if takes_rolls else ""


def send_reports(ctx: Context) -> None:
    changes = [change for (kind, _), change in ctx.draft.changes.items() if kind is Roll]
    before = [change.before for change in changes if isinstance(change.before, Roll)]
    after = [change.after for change in changes if isinstance(change.after, Roll)]
    altered = _settled(before) ^ _settled(after)
    for session in sorted({roll.session for roll in altered if not is_history(ctx.draft, roll)}):
        rolls = _rolls_of(ctx, session)
        parts = _parts(ctx, rolls, by_hour=True)
        keys = _keys(session, parts)
        for number, key in enumerate(keys):
            ticks = [REPORT.button("Tick off what you weave in", session=session)] if parts[number].dice else []
            card = _card(ctx, session, parts, number, *ticks)
            ctx.brief_gms(card, key=key, if_closed=WAITING, read_with=REPORT, session=session)
        if _settled(before):  # Something was taken back, which may have emptied a message.
            earlier = {*rolls} - {*after} | {roll for roll in before if roll.session == session}
            for key in sorted({*_keys(session, _parts(ctx, earlier, by_hour=True))} - {*keys}):
                card = Card(lines=[f"This part of session {session}'s report was undone."], colour=Colour.QUIET)
                ctx.brief_gms(card, key=key, session=session)


def _keys(session: int, parts: list[ReportPart]) -> list[str]:
    """Each part's outbox key. It holds the hour, so that a roll made again much later is not a silent edit."""
    return [f"report {session} {number} {part.opened:%Y%m%d%H}" for number, part in enumerate(parts)]


def _settled(rolls: list[Roll]) -> set[Roll]:
    """What a report depends on. Spending a die is no part of it."""
    return {replace(roll, spent=False, spent_in=None) for roll in rolls if not roll.pending}


def checklist(ctx: Context, session: int, page: int) -> Card:
    parts = _parts(ctx, _rolls_of(ctx, session), by_hour=False)
    if not parts:
        raise Refusal(f"I hold no settled rolls for session {session}. Older ones are in `/history`.")
    page = min(page, len(parts) - 1)
    ticks = [
        weave.button(
            f"{'Untick' if is_woven(ctx.draft, die) else 'Tick'} {die.face} · "
            f"{shorten(ctx.name(die.roll.pc), 30)} and {shorten(ctx.name(die.result.npc), 30)}",
            die=given_key(die),
            page=page,
        )
        for die, _ in parts[page].dice
    ]
    pager = ctx.pager(page, more=page + 1 < len(parts), of=REPORT.call(session=session))
    is_done = all(is_woven(ctx.draft, die) for part in parts for die, _ in part.dice)
    several = [] if is_done else [TICK_OFF.button("Tick several, or say how", session=session)]
    return _card(ctx, session, parts, page, Menu("Tick off what you have woven in", ticks), *several, *pager)


@control("relationships.weave", Access.GM)
def weave(ctx: Context, die: tuple[int, int, int], page: int) -> Card:
    boon, woven = tick(ctx.draft, die)
    record_tick(ctx, boon, woven=woven)
    card = checklist(ctx, boon.roll.session, page)
    card.replaces = True
    return card


def record_tick(ctx: Context, boon: Die, *, woven: bool) -> None:
    words = f"$pc's {boon.face} with $npc was {'woven into the story' if woven else 'unticked'}."
    ctx.record(words, pc=ctx.draft.get(Character, boon.roll.pc), npc=boon.result.npc, gm_only=True)
