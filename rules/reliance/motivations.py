"""Motivations, ordinary and strained."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from rules.core.fields import Name, PcId, Value
from rules.core.names import fold
from rules.core.records import Limit, Record
from rules.core.refusal import Refusal
from rules.reliance import MECHANIC

MAX_MOTIVATIONS = 25
MAX_SCORE = 200
D20 = 20

Id = Annotated[int, Meta(ge=1, le=10**16)]
Points = Annotated[int, Meta(ge=0, le=MAX_SCORE)]
D20Face = Annotated[int, Meta(ge=1, le=D20)]


class Kind(StrEnum):
    MINOR = "minor"
    MAJOR = "major"

    @property
    def sides(self) -> int:
        return 4 if self is Kind.MINOR else 8

    @property
    def degree(self) -> str:
        """Of the severance that strains a motivation of this kind."""
        return "lesser" if self is Kind.MINOR else "greater"


class Severance(Value, frozen=True):
    dormant: bool = False
    converted: bool = False  # The motivation came first, and so outlasts a cure.
    row: D20Face | None = None  # Of the table, so that a renamed result is still not rolled twice.


class Motivation(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("pc", "id")
    limit = Limit(MAX_MOTIVATIONS, "motivations", per_pc=True)
    pc: PcId
    id: Id
    name: Name
    kind: Kind
    points: Points = 0
    placed: Points = 0  # Since the last rest, spent or not.
    last_time: Points = 0
    severance: Severance | None = None

    @property
    def label(self) -> str:
        return self.name

    @property
    def strained(self) -> bool:
        return self.severance is not None and (self.kind is Kind.MAJOR or not self.severance.dormant)


def check_motivation(motivation: Motivation, held: Sequence[Motivation]) -> None:
    """Refuse a new or renamed motivation that its character has no room for."""
    others = [each for each in held if each.id != motivation.id]
    for other in others:
        if fold(other.name) == fold(motivation.name):
            raise Refusal(f"“{other.name}” is already one of this character's motivations.")
    if len(others) >= MAX_MOTIVATIONS:
        raise Refusal(f"A character has up to {MAX_MOTIVATIONS} motivations. Let one go with `/motivation remove`.")
