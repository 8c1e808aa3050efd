"""Ties between two NPCs, such as who serves whom."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from rules.core.fields import Name, NpcId
from rules.core.ledger import Ledger
from rules.core.names import fold
from rules.core.records import Limit, Record, Tie, Tone
from rules.core.refusal import Refusal
from rules.table.cast import Npc, Status, is_secret
from rules.table.draft import Draft

MAX_NPC_TIES = 5000


class How(StrEnum):
    """The usual ties. A GM may also use their own words."""

    SERVES = "serves"
    BELONGS_TO = "belongs to"
    OPPOSES = "opposes"


class NpcTie(Record, frozen=True):
    """One NPC's tie to another. It is secret while either is hidden.

    `Ledger.ties` lists only the party's ties, so a view that wants these asks `npc_ties`, which keeps that secret.
    """

    keyed_by = ("npc", "to")
    suits_hidden_npc = True
    limit = Limit(MAX_NPC_TIES, "ties between NPCs")
    npc: NpcId
    to: NpcId
    how: Name

    def as_tie(self) -> Tie:
        return Tie(self.npc, self.to, self.how, Tone.HOSTILE if self.how == How.OPPOSES else Tone.NEUTRAL, strength=0)

    def faults(self, ledger: Ledger) -> Iterator[str]:
        if self.npc == self.to:
            yield "an NPC is tied to themselves"


class Circle(NamedTuple):
    """Who can act for an NPC, or against them."""

    servants: list[Npc]
    members: list[Npc]
    opponents: list[Npc]


def tie_npcs(draft: Draft, npc: Npc, to: Npc, how: str) -> NpcTie:
    """Tie one NPC to another, in place of any tie that runs the same way."""
    if npc == to:
        raise Refusal(f"That is {npc.name} twice. Pick two NPCs.")
    tie = NpcTie(npc.id, to.id, next((usual.value for usual in How if fold(usual) == fold(how)), how))
    if draft.find(NpcTie, *tie.key) == tie:
        raise Refusal(f"That is already so: {npc.name} {tie.how} {to.name}.")
    return draft.put(tie)


def untie_npcs(draft: Draft, npc: Npc, to: Npc) -> NpcTie:
    """Remove the tie from one NPC to another, or else the one that runs back."""
    tie = draft.find(NpcTie, npc.id, to.id) or draft.find(NpcTie, to.id, npc.id)
    if not tie:
        raise Refusal(f"{npc.name} and {to.name} have no tie.")
    draft.drop(tie)
    return tie


def npc_ties(ledger: Ledger, about: int | None = None, *, secrets: bool) -> list[NpcTie]:
    """All of them, or those to and from one NPC."""
    ties = ledger.all(NpcTie) if about is None else ledger.of(NpcTie, about)
    return [tie for tie in ties if secrets or not is_secret(ledger, tie)]


def circle_of(ledger: Ledger, npc: int, *, secrets: bool) -> Circle:
    """Who serves, belongs to or opposes an NPC. The dead and the gone are left out."""
    inward = [(tie.how, ledger.get(Npc, tie.npc)) for tie in npc_ties(ledger, npc, secrets=secrets) if tie.to == npc]

    def who(how: How) -> list[Npc]:
        return [other for word, other in inward if word == how and other.status is Status.PRESENT]

    return Circle(who(How.SERVES), who(How.BELONGS_TO), who(How.OPPOSES))
