"""Invoking a motivation: the Reliance Die, and the waits that follow."""

from collections.abc import Collection
from fractions import Fraction
from itertools import product
from typing import Annotated, NamedTuple

from msgspec import Meta

from rules.core.fields import PcId, SessionNumber, Value
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.reliance import MECHANIC
from rules.reliance.feats import TERMS, Feat, Use
from rules.reliance.motivations import D20Face, Id, Kind, Motivation
from rules.reliance.waits import Bar, Clock, Wait, wait_for

MAX_MODIFIER = 100
CONVICTION_SIDES = 12
REROLLED = (1, 2)


class Purpose(Value, frozen=True):
    """What a motivation is invoked for."""

    use: Use
    d20: D20Face | None = None
    modifier: Annotated[int, Meta(ge=-MAX_MODIFIER, le=MAX_MODIFIER)] = 0

    def total(self, face: int) -> int:
        return (self.d20 or 0) + self.modifier + face


class Reroll(Record, frozen=True):
    """Desperate Dedication's open offer. The next invocation, rest or session ends it."""

    belongs_to = MECHANIC
    keyed_by = ("pc",)
    pc: PcId
    id: Id
    session: SessionNumber
    motivation: Id
    purpose: Purpose
    sides: Annotated[int, Meta(ge=4, le=CONVICTION_SIDES)]
    face: Annotated[int, Meta(ge=min(REROLLED), le=max(REROLLED))]


class RelianceDie(NamedTuple):
    sides: int
    rerolled: tuple[int, ...] = ()

    def chance_of(self, least: int) -> Fraction:
        """Of `least` or more, for a player who rerolls whenever the first face falls short and may be rerolled."""
        pairs = product(range(1, self.sides + 1), repeat=2)
        hits = sum(first >= least or (first in self.rerolled and second >= least) for first, second in pairs)
        return Fraction(hits, self.sides**2)


def reliance_die(motivation: Motivation, feats: Collection[Feat]) -> RelianceDie:
    convinced = motivation.kind is Kind.MAJOR and Feat.INCREDIBLE_CONVICTION in feats
    desperate = motivation.strained and Feat.DESPERATE_DEDICATION in feats
    return RelianceDie(CONVICTION_SIDES if convinced else motivation.kind.sides, REROLLED if desperate else ())


def check_purpose(purpose: Purpose, feats: Collection[Feat]) -> None:
    terms = TERMS[purpose.use]
    if terms.feat and terms.feat not in feats:
        raise Refusal(f"Invoking for {purpose.use} needs the feat {terms.feat}. Take it with `/reliance feat`.")
    if not terms.on_d20 and (purpose.d20 or purpose.modifier):
        raise Refusal(f"Invoking for {purpose.use} is not a d20 roll. Leave out the d20 and the modifier.")


def adds_to_damage(use: Use, feats: Collection[Feat]) -> bool:
    return use is Use.ATTACK and Feat.MAKE_THEM_FALL in feats


def waits_after(clock: Clock, motivation: Motivation, use: Use) -> list[Wait]:
    bars = {Bar.INVOKED: True, Bar.LOCKED: TERMS[use].locks, Bar.GUARDED: motivation.strained}
    return [wait_for(clock, motivation, bar) for bar, applies in bars.items() if applies]
