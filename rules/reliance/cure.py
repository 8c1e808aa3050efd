"""Dormancy and cure: how a severance eases or ends."""

from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.reliance.motivations import Motivation
from rules.reliance.points import Holdings, HoldingsChange, holdings_of, put_holdings, without
from rules.table.draft import Draft


def set_dormancy(draft: Draft, motivation: Motivation, *, dormant: bool) -> Motivation:
    after = with_dormancy(motivation, dormant=dormant)
    if after == motivation:
        raise Refusal(f"“{motivation.name}” is already {'dormant' if dormant else 'active'}.")
    return draft.put(after)


def cure_severance(draft: Draft, motivation: Motivation) -> HoldingsChange:
    """End a severance. Its motivation goes too, unless the character had it first."""
    return put_holdings(draft, cured(holdings_of(draft, motivation.pc), motivation))


def with_dormancy(motivation: Motivation, *, dormant: bool) -> Motivation:
    if not motivation.severance:
        return motivation
    return replace(motivation, severance=replace(motivation.severance, dormant=dormant))


def cured(held: Holdings, motivation: Motivation) -> Holdings:
    if motivation.severance and not motivation.severance.converted:
        return without(held, motivation)
    motivations = (replace(each, severance=None) if each.id == motivation.id else each for each in held.motivations)
    return held._replace(motivations=tuple(motivations))
