"""Placing unassigned points on motivations."""

from rules.core.refusal import Refusal
from rules.reliance.points import HoldingsChange, Split, check_placeable, holdings_of, in_points, placed, put_holdings
from rules.table.cast import Character
from rules.table.draft import Draft


def place_points(draft: Draft, pc: Character, split: Split) -> HoldingsChange:
    return put_holdings(draft, placed(holdings_of(draft, pc.id), split))


def repeat_split(draft: Draft, pc: Character, *, only_if_none_placed: bool = False) -> HoldingsChange:
    """Place what is still needed to match last time's split."""
    held = holdings_of(draft, pc.id)
    if only_if_none_placed and any(each.placed for each in held.motivations):
        left = in_points(held.strain.unassigned)
        raise Refusal(f"{pc.name} has placed points since that rest, and has {left} left to place.")
    check_placeable(held)
    if not held.last_split:
        raise Refusal(f"{pc.name} has no split from last time that is still to place.")
    return place_points(draft, pc, held.last_split)
