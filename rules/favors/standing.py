"""How NPCs and factions regard the party, and the two ways in which a Favor lifts that for a while."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.core.fields import Note, NpcId, SessionNumber
from rules.core.ledger import Ledger
from rules.core.records import Record, Tie, Tone
from rules.favors import MECHANIC
from rules.table.cast import Character
from rules.table.sessions import Session

RIVAL, OPPONENT, NEUTRAL, ALLY = -3, -1, 0, 3
NAMES = dict(enumerate(("Rival", "Enemy", "Opponent", "Neutral", "Acquaintance", "Friend", "Ally"), RIVAL))
INTRODUCED = 1
CALLED = 1
PUSHED = 2


class Standing(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("npc",)
    suits_hidden_npc = True
    npc: NpcId
    level: Annotated[int, Meta(ge=RIVAL, le=ALLY)] = NEUTRAL
    service: Note = ""  # What the party knows them for.

    def tie(self) -> Tie:
        tone = Tone.WARM if self.level > 0 else Tone.HOSTILE if self.level < 0 else Tone.NEUTRAL
        strength = (abs(self.level) + 1) / (ALLY + 1)
        return Tie(None, self.npc, f"{level_name(self.level)} standing", tone, strength, note=self.service)


class Introduction(Record, frozen=True):
    """A contact from Know a Guy, whom the party has yet to meet."""

    belongs_to = MECHANIC
    keyed_by = ("npc",)
    npc: NpcId
    caller: int | None = None  # The PC for whom the Favor was spent. The meeting outlives them.


class CalledFavor(Record, frozen=True):
    """A request that is still open."""

    belongs_to = MECHANIC
    keyed_by = ("npc",)
    npc: NpcId
    favor: int  # The one that was spent, which tells this request from an earlier one.
    session: SessionNumber  # It lapses when this one ends.
    lift: Annotated[int, Meta(ge=CALLED, le=PUSHED + 1)] = CALLED
    caller: int | None = None  # The PC for whom the Favor was spent. The request outlives them.

    @property
    def is_pushed(self) -> bool:
        return self.lift > CALLED

    def has_lapsed(self, ledger: Ledger) -> bool:
        return self.session <= ledger.get(Session).last_ended


def level_name(level: int) -> str:
    return f"{NAMES[level]} {level:+}".replace("+0", "0").replace("-", "−")


def standing_with(ledger: Ledger, npc: int) -> Standing:
    return ledger.find(Standing, npc) or Standing(npc)


def _on_the_scale(level: int) -> int:
    return min(max(level, RIVAL), ALLY)


def moved(standing: Standing, change: int) -> Standing:
    return replace(standing, level=_on_the_scale(standing.level + change))


def pushed(standing: Standing, request: CalledFavor) -> tuple[Standing, CalledFavor]:
    """The level falls at once, but the help is measured from where it was."""
    resentful = moved(standing, -1)
    return resentful, replace(request, lift=PUSHED + standing.level - resentful.level)


def open_request(ledger: Ledger, npc: int) -> CalledFavor | None:
    request = ledger.find(CalledFavor, npc)
    return request if request and not request.has_lapsed(ledger) else None


def helps_as(ledger: Ledger, npc: int) -> int:
    """The level that counts for the next negotiation."""
    request = open_request(ledger, npc)
    return would_help_as(ledger, npc, request.lift if request else 0)


def would_help_as(ledger: Ledger, npc: int, lift: int) -> int:
    """The level that would count if a request lifted it by this much."""
    first_meeting = INTRODUCED if ledger.find(Introduction, npc) else 0
    return _on_the_scale(standing_with(ledger, npc).level + first_meeting + lift)


def call_gains(ledger: Ledger, npc: int) -> bool:
    return would_help_as(ledger, npc, CALLED) > would_help_as(ledger, npc, 0)


def push_gains(ledger: Ledger, npc: int) -> bool:
    return would_help_as(ledger, npc, PUSHED) > would_help_as(ledger, npc, CALLED)


def caller_of(ledger: Ledger, npc: int) -> Character | None:
    """The PC for whom the open request or the first meeting was arranged, if they are still in play."""
    lift = open_request(ledger, npc) or ledger.find(Introduction, npc)
    pc = ledger.find(Character, lift.caller) if lift else None
    return pc if pc and not pc.retired else None


def lifts(ledger: Ledger, npc: int) -> list[Record]:
    """What a negotiation uses up."""
    return [each for each in (ledger.find(Introduction, npc), open_request(ledger, npc)) if each]


def lifted(ledger: Ledger) -> list[int]:
    """The NPCs with a first meeting or a request still to come."""
    waiting = {each.npc for each in ledger.all(Introduction)}
    return sorted(waiting | {each.npc for each in ledger.all(CalledFavor) if open_request(ledger, each.npc)})
