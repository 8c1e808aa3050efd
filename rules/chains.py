"""Chains between crewmates, and contacts outside the crew."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.core.dice import Faces
from rules.core.fields import Note, NpcId, PcId
from rules.core.ledger import Ledger
from rules.core.records import Limit, Record, Tie, Tone
from rules.core.refusal import Refusal
from rules.table.cast import Character

MECHANIC = "chains"
MAX_HEAT = 3
MAX_CONTACTS = 50
HELP = 1
HINDER = -2


class Tightness(StrEnum):
    SLACK = "slack"
    TAUT = "taut"
    CHOKING = "choking"


class Role(StrEnum):
    FRIEND = "friend"
    NEUTRAL = "neutral"
    RIVAL = "rival"


class Outcome(StrEnum):
    STRONG_HIT = "strong hit"
    WEAK_HIT = "weak hit"
    MISS = "miss"


_LOOSEST_FIRST = list(Tightness)
_TONES = {
    Tightness.SLACK: Tone.WARM,
    Tightness.TAUT: Tone.MIXED,
    Tightness.CHOKING: Tone.HOSTILE,
    Role.FRIEND: Tone.WARM,
    Role.NEUTRAL: Tone.NEUTRAL,
    Role.RIVAL: Tone.HOSTILE,
}


class Chain(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("first", "second")
    first: PcId
    second: PcId
    tightness: Tightness = Tightness.SLACK
    heat: Annotated[int, Meta(ge=0, le=MAX_HEAT)] = 0
    note: Note = ""

    @property
    def state(self) -> str:
        return f"{self.tightness} +{self.heat}"

    def other_end(self, pc: int) -> int:
        return self.second if pc == self.first else self.first

    def tie(self) -> Tie:
        strength = (self.heat + 1) / (MAX_HEAT + 1)
        return Tie(self.first, self.second, f"{self.state} chain", _TONES[self.tightness], strength, True, self.note)

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.first >= self.second:
            yield "a chain's ends are the same or out of order"


class Contact(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("pc", "npc")
    limit = Limit(MAX_CONTACTS, "contacts", per_pc=True)
    pc: PcId
    npc: NpcId
    role: Role = Role.NEUTRAL
    note: Note = ""

    def tie(self) -> Tie:
        strength = 0.2 if self.role is Role.NEUTRAL else 0.5
        return Tie(self.pc, self.npc, f"{self.role} contact", _TONES[self.role], strength, note=self.note)


def between(one: Character, other: Character) -> tuple[int, int]:
    """The key of the one chain that a pair shares."""
    if one.id == other.id:
        raise Refusal(f"A chain has two ends, and {one.name} can't hold both. Pick another character.")
    return (one.id, other.id) if one.id < other.id else (other.id, one.id)


def heated(chain: Chain) -> Chain:
    if chain.heat == MAX_HEAT:
        raise Refusal("This chain already burns at +3, as hot as it gets.")
    return replace(chain, heat=chain.heat + 1)


def cooled(chain: Chain) -> Chain:
    if chain.heat == 0:
        raise Refusal("This chain is already at +0, as cold as it gets.")
    return replace(chain, heat=chain.heat - 1)


def tightened(chain: Chain) -> Chain:
    if chain.tightness is Tightness.CHOKING:
        raise Refusal("This chain is already choking, as tight as it gets.")
    return _pulled(chain, 1)


def loosened(chain: Chain) -> Chain:
    if chain.tightness is Tightness.SLACK:
        raise Refusal("This chain is already slack, as loose as it gets.")
    return _pulled(chain, -1)


def helped(chain: Chain) -> Chain:
    return _pulled(chain, -1)


def hindered(chain: Chain) -> Chain:
    return _pulled(chain, 1)


def _pulled(chain: Chain, step: int) -> Chain:
    place = min(max(_LOOSEST_FIRST.index(chain.tightness) + step, 0), len(_LOOSEST_FIRST) - 1)
    return replace(chain, tightness=_LOOSEST_FIRST[place])


def judged(faces: Faces, modifier: int) -> Outcome:
    total = sum(faces) + modifier
    return Outcome.STRONG_HIT if total >= 10 else Outcome.WEAK_HIT if total >= 7 else Outcome.MISS


def chances(heat: int) -> dict[Outcome, Fraction]:
    counts = Counter(judged(faces, heat) for faces in product(range(1, 7), repeat=2))
    return {outcome: Fraction(counts[outcome], counts.total()) for outcome in Outcome}


def needs_attention(chain: Chain) -> bool:
    return chain.heat == MAX_HEAT or chain.tightness is Tightness.CHOKING


def check_contact(contact: Contact, held: list[Contact], *, in_creation: bool) -> None:
    others = [each for each in held if each.npc != contact.npc]
    if len(others) >= MAX_CONTACTS:
        raise Refusal(f"A character has up to {MAX_CONTACTS} contacts. Let one go with `/contact remove`.")
    if in_creation and contact.role is not Role.NEUTRAL and any(each.role is contact.role for each in others):
        raise Refusal(
            f"A new character has one close friend and one rival, and the {contact.role} is chosen. "
            "Make this contact neutral, or change the other with `/contact edit`."
        )
