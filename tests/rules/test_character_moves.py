import pytest

from rules.core.fields import Person
from rules.core.refusal import Refusal
from rules.table import characters
from rules.table.cast import Character, active_character
from rules.table.creation import Creation, in_creation

ANA, BO = Person("11", "ana"), Person("12", "bo")


def test_a_new_character_is_active_until_their_player_switches(draft, ana):
    dov = characters.create(draft, "Dov", ANA, by=ANA, by_gm=False)
    assert active_character(draft, ANA.id) == dov
    characters.switch(draft, ANA, ana)
    assert active_character(draft, ANA.id) == ana


def test_only_a_gm_makes_a_character_for_someone_else(draft):
    with pytest.raises(Refusal, match="Only a GM"):
        characters.create(draft, "Dov", BO, by=ANA, by_gm=False)


def test_a_retired_character_is_offered_back_by_name(draft, ana):
    characters.retire(draft, ana)
    with pytest.raises(characters.CanReturn) as refusal:
        characters.create(draft, "ana", ANA, by=ANA, by_gm=False)
    characters.bring_back(draft, refusal.value.pc)
    assert draft.get(Character, ana.id) == ana


def test_a_new_name_must_be_free(draft, ana):
    with pytest.raises(Refusal, match="already an NPC"):
        characters.rename(draft, ana, "osk")
    assert characters.rename(draft, ana, "Anna").name == "Anna"


def test_creation_ends_for_the_given_mechanics_and_only_a_gm_reopens_it(draft, ana):
    characters.ready(draft, ana, ["bonds"], reopen=False, by_gm=False)
    assert [in_creation(draft, ana.id, key) for key in ("bonds", "chains")] == [False, True]
    with pytest.raises(Refusal, match="Only a GM"):
        characters.ready(draft, ana, ["bonds"], reopen=True, by_gm=False)


@pytest.mark.parametrize(("by_gm", "giver"), [(False, ANA.id), (True, None)])
def test_a_gift_stays_in_the_givers_share_unless_a_gm_moves_it(draft, ana, by_gm, giver):
    characters.transfer(draft, ana, BO, by_gm=by_gm)
    assert draft.get(Character, ana.id) == Character(ana.id, "Ana", BO.id, giver=giver)


def test_a_removed_character_takes_their_records_along(draft, ana, bo):
    characters.ready(draft, ana, ["bonds"], reopen=False, by_gm=False)
    characters.remove(draft, ana)
    assert (draft.all(Character), draft.all(Creation)) == ((bo,), ())
