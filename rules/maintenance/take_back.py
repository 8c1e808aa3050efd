"""The undo move: plan it, check it, and stage it."""

from collections.abc import Callable, Sequence

from rules.maintenance.essentials import check_essentials
from rules.maintenance.soundness import check_invariants
from rules.maintenance.undo import JournalEntry, UndoPlan, plan_undo
from rules.table.draft import Draft


def take_back_entries(
    draft: Draft,
    entries: Sequence[JournalEntry],
    later: Sequence[JournalEntry],
    *,
    is_taken: Callable[[str], bool],
    may_post: Callable[[str], bool],
) -> UndoPlan:
    """Put records back as they were before `entries`. Raises `DependedOn` if something in `later` needs them.

    The two questions about channels are for `check_essentials`.
    """
    plan = plan_undo(draft, entries, later, draft.now)
    check_essentials(draft, plan.changes.values(), is_taken=is_taken, may_post=may_post)
    check_invariants(draft, plan.changes.values(), later)
    for (kind, key), change in plan.changes.items():
        draft.stage(kind, key, change.after)
    return plan
