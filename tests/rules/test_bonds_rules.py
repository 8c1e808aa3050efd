from fractions import Fraction

import pytest

from rules.bonds.checks import CheckResult, chances
from rules.bonds.objectives import Objective
from rules.bonds.slots import Bond, Slot
from rules.core.ledger import Ledger


def test_the_odds_at_45_are_as_counted_by_hand():
    assert {result: chance * 100 for result, chance in chances(45).items()} == {
        CheckResult.CRITICAL: 1,
        CheckResult.MATCHED_SUCCESS: 4,
        CheckResult.SUCCESS: 40,
        CheckResult.FAILURE: 49,
        CheckResult.MATCHED_FAILURE: 5,
        CheckResult.FUMBLE: 1,
    }


def test_a_bond_succeeds_as_often_as_its_value_but_never_always_or_never():
    for value in range(101):
        succeeding = sum(chance for result, chance in chances(value).items() if result.succeeds)
        assert succeeding == Fraction(min(max(value, 1), 99), 100)


def test_one_target_in_two_slots_is_a_collision_of_keys():
    assert Bond(1, 2, Slot.GURU, "", 5).key == Bond(1, 2, Slot.MENTOR, "", 5).key


@pytest.mark.parametrize(
    ("records", "fault"),
    [
        ([Bond(1, 2, Slot.GURU, "", 5), Bond(1, 3, Slot.GURU, "", 5)], "two bonds in the Guru slot"),
        ([Bond(1, 1, Slot.GURU, "", 5)], "with themselves"),
        ([Objective(9, 1, 1, Slot.GURU, "")], "with themselves"),
    ],
)
def test_what_no_command_allows_is_a_fault_for_undo_and_import(records, fault):
    ledger = Ledger(records)
    for record in records:
        (found,) = record.faults(ledger)
        assert fault in found
