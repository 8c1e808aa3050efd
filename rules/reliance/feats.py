"""The ten feats, and the uses of an invocation that they open."""

from enum import StrEnum
from typing import NamedTuple

from rules.core.fields import PcId
from rules.core.ledger import Ledger
from rules.core.records import Record
from rules.core.refusal import Refusal
from rules.reliance import MECHANIC
from rules.table.cast import Character
from rules.table.draft import Draft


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


class UseTerms(NamedTuple):
    """What one use of an invocation needs, costs and does."""

    feat: Feat | None = None
    cost: int = 3
    rolls: bool = True
    on_d20: bool = False
    locks: bool = False


TERMS = {
    Use.SKILL_CHECK: UseTerms(on_d20=True, locks=True),
    Use.ATTACK: UseTerms(on_d20=True, locks=True),
    Use.SAVING_THROW: UseTerms(Feat.KEEP_HOLDING_OUT, on_d20=True),
    Use.HEALING: UseTerms(Feat.DESPERATE_VITALITY),
    Use.CHANNEL_ENERGY: UseTerms(Feat.DETERMINED_CHANNELING, rolls=False),
    Use.INSPIRATION: UseTerms(Feat.DETERMINED_INVESTIGATOR, rolls=False),
    Use.TEMPORARY_HIT_POINTS: UseTerms(Feat.NOT_GIVING_UP_YET),
    Use.SPELL_RESISTANCE: UseTerms(Feat.PASSION_DRIVEN_MAGIC, on_d20=True),
    Use.SPELL_POINTS: UseTerms(Feat.PASSION_DRIVEN_MAGIC, cost=6),
}


class FeatTaken(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("pc", "feat")
    pc: PcId
    feat: Feat


def feats_of(ledger: Ledger, pc: int) -> list[Feat]:
    return [each.feat for each in ledger.of(FeatTaken, pc)]


def take_feat(draft: Draft, pc: Character, feat: Feat) -> None:
    if draft.find(FeatTaken, pc.id, feat):
        raise Refusal(f"{pc.name} already has {feat}.")
    draft.put(FeatTaken(pc.id, feat))


def give_up_feat(draft: Draft, pc: Character, feat: Feat) -> None:
    taken = draft.find(FeatTaken, pc.id, feat)
    if not taken:
        raise Refusal(f"{pc.name} has not taken {feat}.")
    draft.drop(taken)


def open_uses(ledger: Ledger, pc: int) -> list[Use]:
    """What a character may invoke a motivation for."""
    feats = feats_of(ledger, pc)
    return [use for use in Use if TERMS[use].feat in (None, *feats)]
