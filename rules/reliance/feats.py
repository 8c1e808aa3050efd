"""The ten feats, and the uses of an invocation that they open."""

from enum import StrEnum
from typing import NamedTuple

from rules.core.fields import PcId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.reliance import MECHANIC


class Feat(StrEnum):
    DESPERATE_DEDICATION = "Desperate Dedication"
    DESPERATE_VITALITY = "Desperate Vitality"
    DETERMINED_CHANNELING = "Determined Channeling"
    DETERMINED_INVESTIGATOR = "Determined Investigator"
    INCREDIBLE_CONVICTION = "Incredible Conviction"
    KEEP_HOLDING_OUT = "Keep Holding Out"
    MAKE_THEM_FALL = "Make Them Fall"
    MOTIVATED_MOMENTUM = "Motivated Momentum"
    NOT_GIVING_UP_YET = "Not Giving Up Yet"
    PASSION_DRIVEN_MAGIC = "Passion-Driven Magic"


class Use(StrEnum):
    SKILL_CHECK = "skill check"
    ATTACK = "attack"
    SAVING_THROW = "saving throw"
    HEALING = "healing"
    CHANNEL_ENERGY = "channel energy"
    INSPIRATION = "inspiration"
    TEMPORARY_HIT_POINTS = "temporary hit points"
    SPELL_RESISTANCE = "spell resistance"
    SPELL_POINTS = "spell points"


class Terms(NamedTuple):
    feat: Feat | None = None
    cost: int = 3
    rolls: bool = True
    on_d20: bool = False
    locks: bool = False


TERMS = {
    Use.SKILL_CHECK: Terms(on_d20=True, locks=True),
    Use.ATTACK: Terms(on_d20=True, locks=True),
    Use.SAVING_THROW: Terms(Feat.KEEP_HOLDING_OUT, on_d20=True),
    Use.HEALING: Terms(Feat.DESPERATE_VITALITY),
    Use.CHANNEL_ENERGY: Terms(Feat.DETERMINED_CHANNELING, rolls=False),
    Use.INSPIRATION: Terms(Feat.DETERMINED_INVESTIGATOR, rolls=False),
    Use.TEMPORARY_HIT_POINTS: Terms(Feat.NOT_GIVING_UP_YET),
    Use.SPELL_RESISTANCE: Terms(Feat.PASSION_DRIVEN_MAGIC, on_d20=True),
    Use.SPELL_POINTS: Terms(Feat.PASSION_DRIVEN_MAGIC, cost=6),
}


class FeatTaken(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("pc", "feat")
    pc: PcId
    feat: Feat


def feats_of(ledger: Ledger, pc: int) -> list[Feat]:
    return [each.feat for each in ledger.of(FeatTaken, pc)]
