"""Story time, and what has to wait for it. Each session has its own, so a new one clears every wait."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.core.fields import PcId, SessionNumber
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.reliance import MECHANIC
from rules.reliance.motivations import Id, Motivation
from rules.table.sessions import Session

MINUTE = 10
MAX_STEP = 60 * MINUTE
MAX_ROUND = 1_000_000


class Bar(StrEnum):
    """Why something waits."""

    INVOKED = "invoked"  # Any motivation, this round.
    LOCKED = "locked"  # Invoked on a skill check or an attack.
    GUARDED = "guarded"  # Its owner's invocation keeps others off it.
    EXPLOITED = "exploited"


class Clock(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("session",)
    session: SessionNumber
    round: Annotated[int, Meta(ge=1, le=MAX_ROUND)] = 1


class Wait(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("session", "pc", "bar", "motivation")
    session: SessionNumber
    pc: PcId
    bar: Bar
    motivation: Id
    until: Annotated[int, Meta(ge=1, le=MAX_ROUND + MINUTE)]  # The first round that is free of it.


class TooSoon(Refusal):
    def __init__(self, reason: str, until: int) -> None:
        super().__init__(f"{reason} The wait ends in round {until}.")
        self.until = until


_REASONS = {
    Bar.INVOKED: "A character invokes one motivation a round, and this one already has.",
    Bar.LOCKED: "“{}” was invoked on a skill check or an attack less than a minute ago.",
    Bar.GUARDED: "“{}” was invoked by its owner less than a minute ago, which blocks exploiting it.",
    Bar.EXPLOITED: "“{}” was exploited less than a minute ago.",
}


def clock_of(ledger: Ledger) -> Clock:
    session = ledger.get(Session).number
    return ledger.find(Clock, session) or Clock(session)


def advanced(clock: Clock, rounds: int) -> Clock:
    if clock.round + rounds > MAX_ROUND:
        raise Refusal(f"A session holds up to {MAX_ROUND:,} rounds. The next one starts again from 1.")
    return replace(clock, round=clock.round + rounds)


def is_running(wait: Wait, clock: Clock) -> bool:
    return wait.session == clock.session and wait.until > clock.round


def wait_for(clock: Clock, motivation: Motivation, bar: Bar) -> Wait:
    return Wait(clock.session, motivation.pc, bar, motivation.id, clock.round + (1 if bar is Bar.INVOKED else MINUTE))


def check_free(ledger: Ledger, motivation: Motivation, *bars: Bar) -> None:
    """Refuse with the longest of these waits, so that sitting it out is enough."""
    clock = clock_of(ledger)
    running = [
        wait
        for wait in ledger.of(Wait, motivation.pc)
        if wait.bar in bars
        and is_running(wait, clock)
        and (wait.bar is Bar.INVOKED or wait.motivation == motivation.id)
    ]
    if running:
        longest = max(running, key=lambda wait: wait.until)
        raise TooSoon(_REASONS[longest.bar].format(motivation.name), longest.until)
