"""The Favors that the party holds."""

from collections.abc import Sequence

from rules.core.fields import Mention, Note
from rules.core.ledger import Ledger
from rules.core.records import Limit, Record
from rules.core.refusal import Refusal
from rules.favors import MECHANIC
from rules.favors.checks import CheckOutcome
from rules.favors.complications import TITLES, Complication
from rules.table.draft import Draft

MAX_FAVORS = 500
EARNED = {CheckOutcome.FULL: 2, CheckOutcome.PARTIAL: 1, CheckOutcome.FAILURE: 1}


class Favor(Record, frozen=True):
    """One Favor. A PC earns it, and anyone in the party may spend it."""

    belongs_to = MECHANIC
    keyed_by = ("id",)
    limit = Limit(MAX_FAVORS, "Favors", remedy="A carouse needs room for two more. See `/favor list`.")
    id: int
    earner: Mention
    story: Note  # How it was earned.


class NoUsableFavor(Refusal):
    """The party has no Favor to spend. `locks` are the complications that hold back any that it has."""

    def __init__(self, reason: str, locks: Sequence[Complication] = ()) -> None:
        super().__init__(reason)
        self.locks = locks


def locks(ledger: Ledger) -> dict[int, Complication]:
    """What holds back each locked Favor, by the Favor's id."""
    return {each.locks: each for each in ledger.all(Complication) if each.locks and ledger.find(Favor, each.locks)}


def usable(ledger: Ledger) -> list[Favor]:
    """The Favors that are not locked, oldest first."""
    locked = locks(ledger)
    return [favor for favor in ledger.all(Favor) if favor.id not in locked]


def check_can_spend(ledger: Ledger) -> None:
    if usable(ledger):
        return
    if locking := list(locks(ledger).values()):
        causes = " · ".join(dict.fromkeys(TITLES[each.trouble] for each in locking))
        reason = f"Every Favor that the party holds is locked by a complication: {causes}. See `/complication list`."
        raise NoUsableFavor(reason, locking)
    raise NoUsableFavor("The party holds no Favors. Earn some with `/carouse`.")


def spend_favor(draft: Draft) -> Favor:
    """Spend the oldest usable Favor."""
    check_can_spend(draft)
    oldest = usable(draft)[0]
    draft.drop(oldest)
    return oldest
