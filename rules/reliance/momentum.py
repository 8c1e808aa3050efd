"""Motivated Momentum: spending an ally's points."""

from collections.abc import Sequence

from rules.core.refusal import Refusal
from rules.reliance.feats import Feat, feats_of
from rules.reliance.motivations import Motivation
from rules.reliance.points import Holdings, HoldingsChange, check_settled, holdings_of, in_points, put_holdings, spent
from rules.table.cast import Character
from rules.table.draft import Draft


class SeveralCouldPay(Refusal):
    def __init__(self, source: Character, motivations: Sequence[Motivation]) -> None:
        super().__init__(f"From which of {source.name}'s motivations?")
        self.motivations = motivations


def spend_momentum(
    draft: Draft, pc: Character, source: Character, points: int, motivation: Motivation | None = None
) -> HoldingsChange:
    """Spend points from one of `source`'s motivations. It need not be named if only one holds enough."""
    if source == pc:
        raise Refusal(f"Only an ally can spend {source.name}'s points as momentum. See `/reliance invoke`.")
    if Feat.MOTIVATED_MOMENTUM not in feats_of(draft, source.id):
        raise Refusal(f"{source.name} has not taken the feat {Feat.MOTIVATED_MOMENTUM}. See `/reliance feat`.")
    held = holdings_of(draft, source.id)
    check_settled(held.strain)
    return put_holdings(draft, spent(held, motivation or _only_payer(source, held, points), points))


def _only_payer(source: Character, held: Holdings, points: int) -> Motivation:
    able = [each for each in held.motivations if each.points >= points]
    if not able:
        most = max((each.points for each in held.motivations), default=0)
        raise Refusal(f"That costs {in_points(points)}, and {source.name} has at most {most} on one motivation.")
    if len(able) > 1:
        raise SeveralCouldPay(source, able)
    return able[0]
