"""Severances: when one is due, the table of Strained Motivations, dormancy and cure."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.core.fields import PcId
from rules.core.names import fold
from rules.core.records import Limit, Record
from rules.core.refusal import Refusal
from rules.reliance import MECHANIC
from rules.reliance.motivations import D20, Id, Kind, Motivation, Severance
from rules.reliance.points import Holdings, Strain, without

MAX_WAITING = 20
ONSET_SIDES = 4
SAVE_DC = {Kind.MINOR: 18, Kind.MAJOR: 24}

TABLE = (
    "Never let the light go out",
    "Always take the reckless way",
    "Stay out of sight",
    "Keep away from the one I dread",
    "Guard my charge at any cost",
    "Look away from blood and wounds",
    "Scorn ease and idleness",
    "Stay out of tight places",
    "Never be left alone",
    "Find the next fight",
    "Shun the magic that I dread",
    "Get away from the throng",
    "Do anything not to die",
    "Never be at another's mercy",
    "Solve the question that haunts me",
    "Make the one who wronged me pay",
    "Doubt even my companions",
    "Keep an evil power appeased",
    "Wipe out every trace of a secret",
    "Grow mightier, and never stop",
)


class SeveranceDue(Record, frozen=True):
    """A severance for the GM to give, once its onset has run."""

    belongs_to = MECHANIC
    keyed_by = ("pc", "id")
    limit = Limit(MAX_WAITING, "severances waiting", per_pc=True)
    pc: PcId
    id: Id
    kind: Kind
    days: Annotated[int, Meta(ge=0, le=ONSET_SIDES)] = 0


def due_from(strain: Strain, hit: int) -> Kind | None:
    """The severance that one hit causes. `strain` already counts it."""
    if strain.level is None or hit < 4 + strain.level // 3:
        return None
    return Kind.MAJOR if strain.at_half else Kind.MINOR


def check_room(waiting: Sequence[SeveranceDue]) -> None:
    if len(waiting) >= MAX_WAITING:
        raise Refusal(
            f"This character has {MAX_WAITING} severances waiting, which is the most. "
            "A GM can give or waive them from `/reliance show`."
        )


def soonest(waiting: Sequence[SeveranceDue], kind: Kind) -> SeveranceDue | None:
    return min((due for due in waiting if due.kind is kind), key=lambda due: due.days, default=None)


def a_day_later(due: SeveranceDue) -> SeveranceDue:
    return replace(due, days=max(due.days - 1, 0))


def resists(kind: Kind, face: int, modifier: int) -> bool:
    """As with any saving throw, a natural 20 succeeds and a natural 1 fails."""
    return face == D20 or (face > 1 and face + modifier >= SAVE_DC[kind])


def open_rows(held: Sequence[Motivation]) -> set[int]:
    """The table's results that a character does not have yet."""
    names = {fold(each.name) for each in held}
    rolled = {each.severance.row for each in held if each.severance}
    return {row for row, name in enumerate(TABLE, 1) if row not in rolled and fold(name) not in names}


def converted(motivation: Motivation, kind: Kind) -> Motivation:
    if motivation.severance:
        raise Refusal(f"“{motivation.name}” already comes with a severance. Pick or write another.")
    if motivation.kind is not kind:
        raise Refusal(f"“{motivation.name}” is {motivation.kind}, and a {kind.degree} severance strains a {kind} one.")
    return replace(motivation, severance=Severance(converted=True))


def with_dormancy(motivation: Motivation, *, dormant: bool) -> Motivation:
    if not motivation.severance:
        return motivation
    return replace(motivation, severance=replace(motivation.severance, dormant=dormant))


def stirred(held: Holdings) -> Holdings:
    """After damage: a greater severance wakes at any, and a lesser at half the Strain Score."""
    motivations = (
        with_dormancy(each, dormant=False) if each.kind is Kind.MAJOR or held.strain.at_half else each
        for each in held.motivations
    )
    return held._replace(motivations=tuple(motivations))


def rescored(held: Holdings, score: int, level: int | None) -> Holdings:
    after = held._replace(strain=replace(held.strain, score=score, level=level or held.strain.level))
    return stirred(after) if after.strain.at_half and not held.strain.at_half else after


def healed(held: Holdings, amount: int) -> Holdings:
    if not held.strain.damage:
        raise Refusal("This character has no strain damage to heal.")
    strain = replace(held.strain, damage=max(held.strain.damage - amount, 0))
    if strain.damage:
        return held._replace(strain=strain)
    return Holdings(strain, tuple(with_dormancy(each, dormant=True) for each in held.motivations))


def cured(held: Holdings, motivation: Motivation) -> Holdings:
    if motivation.severance and not motivation.severance.converted:
        return without(held, motivation)
    motivations = (replace(each, severance=None) if each.id == motivation.id else each for each in held.motivations)
    return held._replace(motivations=tuple(motivations))


def penalty_sides(motivation: Motivation) -> int:
    if not (motivation.severance and motivation.strained):
        raise Refusal(f"“{motivation.name}” is not strained while its severance is dormant, so it cannot be exploited.")
    return (Kind.MINOR if motivation.severance.dormant else motivation.kind).sides
