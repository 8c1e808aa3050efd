"""A bond that a GM gives a value."""

import pytest

from rules.bonds.slots import Bond

MENTOR = {"slot": "Mentor", "target": "Osk", "description": "taught me locks"}


async def values(table):
    return [bond.value for bond in (await table.ledger()).all(Bond)]


@pytest.mark.parametrize("value", [0, 35, 100])
async def test_no_meter_moves_it(table, value):
    card = await table.gm.does("bond declare", character="Ana", value=value, **MENTOR)
    assert "bonds no longer follow the meters" in card
    await table.ana.does("meter set", meter="Violence", hardened=5)
    assert await values(table) == [value]


async def test_the_gm_is_asked_before_other_bonds_stop_following(table):
    await table.ana.does("bond declare", slot="Guru", target="Bo", description="has seen it")
    question = await table.gm.refused("bond declare", character="Ana", value=35, **MENTOR)
    assert "other bonds will stop following the meters" in question
    assert (await table.gm.press(question, "Declare it")).public
    assert sorted(await values(table)) == [35, 60]


async def test_all_five_slots_can_be_filled(table):
    for slot in ("Favourite", "Guru", "Mentor", "Protégé", "Responsibility"):
        await table.gm.does(
            "bond declare", character="Ana", slot=slot, target=f"{slot} One", description="old", value=20
        )
    assert await values(table) == [20] * 5


async def test_a_player_is_told_why_not_and_keeps_what_they_typed(table):
    refusal = await table.ana.refused("bond declare", value=90, **MENTOR)
    assert "Only a GM can give a bond a value. By the rules, this one starts where its meter puts it." in refusal
    assert "taught me locks" in await table.ana.press(refusal, "Declare it with no value")
    assert await values(table) == [60]
