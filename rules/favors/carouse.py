"""Carousing: a PC spends a downtime making friends, and earns the party Favors."""

from typing import NamedTuple

from rules.core.ledger import Ledger
from rules.core.limits import check_limit
from rules.core.refusal import Refusal
from rules.favors.checks import Check, CheckOutcome, CheckRoll, check_of, roll_check
from rules.favors.complications import Complication, ComplicationKind, arisen, bars, is_left_behind, suffered
from rules.favors.downtime import Carousal, must_wait, this_downtime, times_caroused
from rules.favors.favors import EARNED, Favor, add_favors, check_may_owe
from rules.table.campaign import Campaign
from rules.table.cast import Character, Npc
from rules.table.draft import Draft


class Outing(NamedTuple):
    """How a PC means to carouse."""

    story: str
    skill: str
    venue: str = ""
    dice: int | None = None
    coins: int = 0
    rolled: str | None = None  # The faces of real dice, for the check.
    complication_face: int | None = None  # The face of a real d6, used only on a failure.
    owed_by: Npc | None = None  # Who will owe the Favors that it earns.

    def check(self, ledger: Ledger) -> Check:
        return check_of(ledger.get(Campaign).checks, self.dice, self.coins)

    def carousal(self, ledger: Ledger, pc: Character) -> Carousal:
        return Carousal(pc.id, this_downtime(ledger), self.skill, self.venue, times_caroused(ledger, pc.id) + 1)


class RolledComplication(NamedTuple):
    face: int
    complication: Complication


class Caroused(NamedTuple):
    roll: CheckRoll
    earned: list[Favor]
    left_blacklist: bool
    setback: RolledComplication | None


class AlreadyCaroused(Refusal):
    """The PC must wait for the next downtime."""


class HeldBack(Refusal):
    """A complication keeps the PC from this carouse."""

    def __init__(self, reason: str, complication: Complication) -> None:
        super().__init__(reason)
        self.complication = complication


def carouse(draft: Draft, pc: Character, outing: Outing) -> Caroused:
    """Roll the check and earn its Favors. A failure also brings a complication."""
    check_outing(draft, pc, outing)
    roll = roll_check(draft, outing.check(draft), outing.rolled)
    carousal = draft.put(outing.carousal(draft, pc))
    earned = add_favors(draft, EARNED[roll.outcome], pc, outing.story, outing.owed_by)
    past_bans = [ban for ban in suffered(draft, pc.id, ComplicationKind.BLACKLISTED) if is_left_behind(ban, carousal)]
    draft.drop(*past_bans)
    setback = None
    if roll.outcome is CheckOutcome.FAILURE:
        (face,) = draft.roll(1, 6, str(outing.complication_face) if outing.complication_face else None)
        setback = RolledComplication(face, draft.put(arisen(draft.new_id(), face, carousal, earned[0].id)))
    return Caroused(roll, earned, bool(past_bans), setback)


def check_free(ledger: Ledger, pc: Character) -> None:
    """Refuse if a PC cannot carouse anywhere just now."""
    if must_wait(ledger, pc.id):
        raise AlreadyCaroused(
            f"{pc.name} has already caroused in downtime {this_downtime(ledger)}. Only a GM begins the next."
        )
    for wanted in suffered(ledger, pc.id, ComplicationKind.WANTED):
        if wanted.hiding_through:
            reason = f"{pc.name} is lying low until downtime {wanted.hiding_through} ends. Paying the fine is quicker."
            raise HeldBack(reason, wanted)
        raise HeldBack(f"{pc.name} is wanted by the law, and must first pay a fine or lie low.", wanted)
    check_limit(ledger, Favor, adding=max(EARNED.values()))
    check_limit(ledger, Complication)


def check_outing(ledger: Ledger, pc: Character, outing: Outing) -> None:
    """Raise any refusal that this carouse would meet. One that came after the dice would be a free reroll."""
    check_free(ledger, pc)
    check_may_owe(outing.owed_by)
    for ban in suffered(ledger, pc.id, ComplicationKind.BLACKLISTED):
        if bars(ban, outing.carousal(ledger, pc)):
            place = ban.venue or f"where they last caroused with {ban.skill}"
            raise HeldBack(f"{pc.name} is blacklisted from {place}, and needs a new venue.", ban)
    if outing.complication_face and not ledger.get(Campaign).typed_dice:
        raise Refusal("This campaign has typed-in dice switched off. Leave out the complication, and I will roll it.")
