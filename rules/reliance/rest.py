"""Resting: new points, no more waits, and a day off each onset."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.reliance.invoke import Reroll
from rules.reliance.points import Holdings, holdings_of, put_holdings, rested, scored_holdings
from rules.reliance.severances import SeveranceDue
from rules.reliance.waits import Wait
from rules.table.cast import Character
from rules.table.draft import Draft


class Rested(NamedTuple):
    pc: Character
    before: Holdings
    after: Holdings
    onsets: list[SeveranceDue]  # The severances that have come a day closer.


def take_rest(draft: Draft, pc: Character) -> Rested:
    before, after = put_holdings(draft, rested(scored_holdings(draft, pc)))
    draft.drop(*draft.of(Wait, pc.id), *draft.of(Reroll, pc.id))
    onsets = [draft.put(replace(due, days=due.days - 1)) for due in draft.of(SeveranceDue, pc.id) if due.days]
    return Rested(pc, before, after, onsets)


def rest_party(draft: Draft, pcs: Sequence[Character]) -> list[Rested]:
    """Rest each of them who has a Strain Score."""
    scored = [pc for pc in pcs if holdings_of(draft, pc.id).strain.score]
    if not scored:
        raise Refusal("Nobody has a Strain Score yet. Type them in with `/strain score`.")
    return [take_rest(draft, pc) for pc in scored]
