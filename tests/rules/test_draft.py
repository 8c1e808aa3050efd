"""A draft shows its own changes, and nobody else's ledger does."""

import pytest

from rules.chains.contacts import MAX_CONTACTS, Contact, Role
from rules.core.refusal import Refusal
from rules.table.cast import Npc


def test_changes_are_seen_through_the_draft_alone(draft, ana, osk):
    before = draft.base
    contact = draft.put(Contact(ana.id, osk.id))
    assert (draft.of(Contact, osk.id), before.of(Contact, osk.id)) == ([contact], [])
    committed = before.after(draft.changes.values())
    draft.put(Contact(ana.id, osk.id, Role.RIVAL))
    assert committed.of(Contact, ana.id) == [contact]


def test_a_change_that_is_put_back_is_no_change(draft, ana, osk):
    draft.drop(draft.put(Contact(ana.id, osk.id)))
    assert (Contact, (ana.id, osk.id)) not in draft.changes


def test_a_record_over_its_types_limit_is_refused_but_one_in_place_may_change(draft, ana, osk):
    npcs = [draft.put(Npc(draft.new_id(), f"Sailor {number}")) for number in range(MAX_CONTACTS)]
    for npc in npcs:
        draft.put(Contact(ana.id, npc.id))
    draft.put(Contact(ana.id, npcs[0].id, Role.FRIEND))
    with pytest.raises(Refusal, match="up to 50 contacts"):
        draft.put(Contact(ana.id, osk.id))
