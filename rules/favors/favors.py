"""The Favors that the party holds."""

from rules.core.fields import Mention, Note
from rules.core.ledger import Ledger
from rules.core.records import Limit, Record
from rules.core.refusal import Refusal
from rules.favors import MECHANIC
from rules.favors.checks import Outcome
from rules.favors.complications import MAX_COMPLICATIONS, Complication

MAX_FAVORS = 500
EARNED = {Outcome.FULL: 2, Outcome.PARTIAL: 1, Outcome.FAILURE: 1}


class Favor(Record, frozen=True):
    belongs_to = MECHANIC
    keyed_by = ("id",)
    limit = Limit(MAX_FAVORS, "Favors")
    id: int
    earner: Mention
    story: Note  # How it was earned.


def locks(ledger: Ledger) -> dict[int, Complication]:
    """What holds back each locked Favor, by the Favor's id."""
    return {each.locks: each for each in ledger.all(Complication) if each.locks and ledger.find(Favor, each.locks)}


def usable(ledger: Ledger) -> list[Favor]:
    """Oldest first, which is the order in which they are spent."""
    locked = locks(ledger)
    return [favor for favor in ledger.all(Favor) if favor.id not in locked]


def check_room(ledger: Ledger) -> None:
    """Asked before the dice fall, since refusing afterwards would be a free reroll."""
    if len(ledger.all(Favor)) + max(EARNED.values()) > MAX_FAVORS:
        raise Refusal(f"A party holds up to {MAX_FAVORS} Favors, and has no room for two more. See `/favor list`.")
    if len(ledger.all(Complication)) >= MAX_COMPLICATIONS:
        raise Refusal(f"A party has up to {MAX_COMPLICATIONS} complications. End one with `/complication resolve`.")
