from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.favors.checks import MAX_DICE, Check, CheckOutcome, chances
from rules.favors.downtime import MAX_COINS
from rules.table.campaign import Checks

BY_FACE = {
    1: CheckOutcome.FAILURE,
    2: CheckOutcome.FAILURE,
    3: CheckOutcome.FAILURE,
    4: CheckOutcome.PARTIAL,
    5: CheckOutcome.PARTIAL,
    6: CheckOutcome.FULL,
}


def throws(count):
    return list(product(range(1, 7), repeat=count))


def shares(outcomes):
    counts = Counter(outcomes)
    return {outcome: Fraction(counts[outcome], len(outcomes)) for outcome in CheckOutcome}


@pytest.mark.parametrize("size", range(-3, 7))
def test_every_throw_of_a_pool_is_judged_and_counted_rightly(size):
    check = Check(Checks.POOL, 1, size - 1)
    every = throws(size if size > 0 else 2)
    expected = [BY_FACE[sorted(faces)[-1 if size > 0 else 0]] for faces in every]
    assert [check.judged(faces) for faces in every] == expected
    assert chances(check) == shares(expected)


@pytest.mark.parametrize("size", range(1, MAX_DICE + MAX_COINS + 1))
def test_the_chances_of_any_pool_match_the_closed_form(size):
    no_six, nothing_over_three = Fraction(5, 6) ** size, Fraction(1, 2) ** size
    assert chances(Check(Checks.POOL, 0, size)) == {
        CheckOutcome.FULL: 1 - no_six,
        CheckOutcome.PARTIAL: no_six - nothing_over_three,
        CheckOutcome.FAILURE: nothing_over_three,
    }


@pytest.mark.parametrize("bonus", range(-13, 21))
def test_every_throw_of_2d6_is_judged_and_counted_rightly(bonus):
    check = Check(Checks.TWO_D6, 1, bonus - 1)
    totals = [a + b + bonus for a, b in throws(2)]
    expected = [
        CheckOutcome.FAILURE if n <= 6 else CheckOutcome.PARTIAL if n <= 9 else CheckOutcome.FULL for n in totals
    ]
    assert [check.judged(faces) for faces in throws(2)] == expected
    assert chances(check) == shares(expected)
