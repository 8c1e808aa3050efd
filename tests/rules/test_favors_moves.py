"""The whole moves of Standing and Favors."""

import pytest

from rules.core.refusal import Refusal
from rules.favors.call_in import call_in, drop_old_requests, push_request, request_to_push, settle_request
from rules.favors.carouse import AlreadyCaroused, HeldBack, Outing, carouse
from rules.favors.complications import (
    Complication,
    ComplicationKind,
    NotWanted,
    WayOut,
    WayOutNeeded,
    name_enemy,
    resolve,
)
from rules.favors.downtime import Carousing, FavorRules
from rules.favors.favors import Favor, NoUsableFavor, grant, known_debtor, name_debtor, spend_favor
from rules.favors.know_a_guy import AlreadyKnown, know_a_guy, meet
from rules.favors.negotiate import negotiate
from rules.favors.next_downtime import begin_downtime
from rules.favors.standing import CalledFavor, adjust_standing, helps_as, remove_standing, set_standing, standing_with

DICE_NIGHT = Outing("Dice at the docks", "Sway")


@pytest.fixture
def favors(draft, ana):
    draft.chance.next.append(6)
    return carouse(draft, ana, DICE_NIGHT).earned


def fail(draft, pc, kind):
    draft.chance.next.extend([1, list(ComplicationKind).index(kind) + 1])
    return carouse(draft, pc, DICE_NIGHT).setback.complication


@pytest.mark.parametrize(("face", "earned", "complications"), [(6, 2, 0), (4, 1, 0), (3, 1, 1)])
def test_a_carouse_earns_by_its_outcome(draft, ana, face, earned, complications):
    draft.chance.next.append(face)
    assert carouse(draft, ana, DICE_NIGHT).roll.throw.faces == (face,)
    assert (draft.count(Favor), draft.count(Complication)) == (earned, complications)


def test_a_second_carouse_is_refused_before_its_dice(draft, ana, favors):
    with pytest.raises(AlreadyCaroused):
        carouse(draft, ana, DICE_NIGHT)
    assert len(draft.throws) == 1


def test_a_new_venue_ends_a_blacklisting(draft, ana):
    ban = fail(draft, ana, ComplicationKind.BLACKLISTED)
    begin_downtime(draft, 2)
    with pytest.raises(HeldBack) as refusal:
        carouse(draft, ana, DICE_NIGHT)
    assert refusal.value.complication == ban
    assert carouse(draft, ana, DICE_NIGHT._replace(venue="The Eel")).left_blacklist
    assert not draft.find(Complication, ban.id)


def test_a_debt_locks_its_favor_until_it_is_resolved(draft, ana):
    debt = fail(draft, ana, ComplicationKind.DEBT)
    with pytest.raises(NoUsableFavor) as refusal:
        spend_favor(draft)
    assert refusal.value.locks == [debt]
    with pytest.raises(NotWanted):
        resolve(draft, debt, WayOut.FINE, by_gm=False)
    resolve(draft, debt, by_gm=False)
    assert spend_favor(draft).id == debt.locks


def test_lying_low_takes_the_whole_of_the_next_downtime(draft, ana):
    wanted = fail(draft, ana, ComplicationKind.WANTED)
    with pytest.raises(WayOutNeeded):
        resolve(draft, wanted, by_gm=False)
    hiding = resolve(draft, wanted, WayOut.HIDING, by_gm=False).complication
    assert begin_downtime(draft, 2).forgotten == []
    assert begin_downtime(draft, 3).forgotten == [hiding]
    assert draft.count(Complication) == 0


def test_only_the_next_downtime_can_begin(draft):
    with pytest.raises(Refusal, match="It is downtime 1 now"):
        begin_downtime(draft, 3)


def test_a_grudge_costs_a_level_until_it_is_appeased(draft, ana, osk):
    grudge = fail(draft, ana, ComplicationKind.GRUDGE)
    with pytest.raises(Refusal, match="nobody to appease"):
        resolve(draft, grudge, by_gm=False)
    assert name_enemy(draft, grudge, osk) == (osk.id, 0, -1)
    assert resolve(draft, draft.get(Complication, grudge.id), by_gm=False).appeased == (osk.id, -1, 0)


def test_a_standing_stops_at_the_end_of_the_scale(draft, osk):
    assert set_standing(draft, osk, 2) == (osk.id, 0, 2)
    assert adjust_standing(draft, osk, 4) == (osk.id, 2, 3)
    with pytest.raises(Refusal, match="as high as it goes"):
        adjust_standing(draft, osk, 1)
    assert remove_standing(draft, osk).level == 3
    assert standing_with(draft, osk.id).level == 0


def test_a_new_contact_is_warmer_until_the_first_meeting(draft, ana, osk, favors):
    assert know_a_guy(draft, osk, "A boat", ana.id).spent == favors[0]
    assert helps_as(draft, osk.id) == 1
    meet(draft, osk)
    assert helps_as(draft, osk.id) == 0
    with pytest.raises(AlreadyKnown):
        know_a_guy(draft, osk, "Another boat", ana.id)


@pytest.mark.parametrize(("level", "push", "helps", "after"), [(0, False, 1, 0), (0, True, 2, -1), (-3, True, -1, -3)])
def test_a_favor_lifts_one_negotiation(draft, ana, osk, favors, level, push, helps, after):
    set_standing(draft, osk, level)
    assert call_in(draft, osk, ana.id, push=push).before == level
    assert negotiate(draft, osk).level == helps
    assert negotiate(draft, osk).level == after


def test_an_open_request_is_pushed_once_and_for_no_more_favors(draft, ana, osk, favors):
    request = call_in(draft, osk, ana.id, push=False).request
    assert push_request(draft, request).resentment == (osk.id, 0, -1)
    assert draft.count(Favor) == 1
    with pytest.raises(Refusal, match="already been pushed"):
        request_to_push(draft, osk, request.favor)
    drop_old_requests(draft)
    assert draft.count(CalledFavor) == 1
    settle_request(draft, osk, request.favor)
    assert helps_as(draft, osk.id) == -1


def test_free_carouses_are_numbered_within_each_downtime(draft, ana):
    draft.put(FavorRules(Carousing.FREELY))
    assert [fail(draft, ana, ComplicationKind.AILMENT).carouse for _ in range(2)] == [1, 2]
    begin_downtime(draft, 2)
    assert fail(draft, ana, ComplicationKind.AILMENT).carouse == 1


def test_a_favor_is_named_once_and_is_then_spent_first_on_that_npc(draft, osk):
    _, newer = grant(draft, 2)
    named = name_debtor(draft, newer.id, osk)
    assert known_debtor(draft, named).name == osk.name
    with pytest.raises(Refusal, match="already says"):
        name_debtor(draft, newer.id, osk)
    assert spend_favor(draft, osk) == named
    with pytest.raises(Refusal, match="no longer holds"):
        name_debtor(draft, newer.id, osk)
