"""Percentile checks on a bond, and the coercions that they can win."""

import re
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Annotated

from msgspec import Meta

from rules.bonds import MECHANIC
from rules.core.fields import CastId, Note, PcId
from rules.core.ledger import Ledger
from rules.core.records import Record

D100 = 100
BASE_RANK = 1
MAX_RANK = 10


class Replaceable(StrEnum):
    """The abilities that a bond may stand in for, when its target is involved."""

    CONNECT = "Connect"
    LIE = "Lie"
    NOTICE = "Notice"
    STATUS = "Status"
    STRUGGLE = "Struggle"


class Result(StrEnum):
    CRITICAL = "critical success"
    MATCHED_SUCCESS = "matched success"
    SUCCESS = "success"
    FAILURE = "failure"
    MATCHED_FAILURE = "matched failure"
    FUMBLE = "fumble"

    @property
    def succeeds(self) -> bool:
        return self in (Result.CRITICAL, Result.MATCHED_SUCCESS, Result.SUCCESS)


class Coercion(Record, frozen=True):
    """A successful coercion whose target has yet to choose."""

    belongs_to = MECHANIC
    keyed_by = ("pc", "target")
    id: int
    pc: PcId
    target: CastId
    demand: Note = ""
    rank: Annotated[int, Meta(ge=BASE_RANK, le=MAX_RANK)] = BASE_RANK


def open_coercion(ledger: Ledger, wanted: int) -> Coercion | None:
    return next((each for each in ledger.all(Coercion) if each.id == wanted), None)


def judged(face: int, chance: int) -> Result:
    if face == 1:
        return Result.CRITICAL
    if face == D100:
        return Result.FUMBLE
    matched = face // 10 == face % 10
    if face <= chance:
        return Result.MATCHED_SUCCESS if matched else Result.SUCCESS
    return Result.MATCHED_FAILURE if matched else Result.FAILURE


@cache
def chances(chance: int) -> Mapping[Result, Fraction]:
    counts = Counter(judged(face, chance) for face in range(1, D100 + 1))
    return {result: Fraction(counts[result], D100) for result in Result if counts[result]}


def as_one_die(rolled: str) -> str:
    """A real d100 is a tens die and a units die, so `30 4` and `3 4` both mean 34."""
    pair = re.fullmatch(r"(\d)0?(?:[\s,;+/&]|and)+(\d)", rolled)
    return pair[1] + pair[2] if pair else rolled.removesuffix("%")
