"""Buttons on relationships and their dice, pressed after their value has moved by another route."""

import pytest


@pytest.fixture
async def table(table):
    await table.ana.does("relationship add", npc="Duke", type="positive", score=2)
    await table.bo.does("relationship add", npc="Duke", type="negative")
    return table


async def test_a_relationship_that_has_grown_is_not_ended_by_an_old_question(table):
    question = await table.bo.refused("relationship adjust", npc="Duke", change=-1)
    await table.gm.does("relationship adjust", character="Bo", npc="Duke", change=1)
    stale = await table.bo.press(question, "End the")
    assert stale.private
    assert "negative 2" in stale
    assert "2 → 1" in await table.bo.press(stale, "Lower")


async def test_the_reminders_roll_is_judged_for_each_person(table):
    await table.hold_back_edits()
    prompt = await table.gm.does("session end")
    assert (await table.ana.press(prompt, "Roll")).public
    assert (await table.bo.press(prompt, "Roll")).public
    again = await table.ana.press(prompt, "Roll")
    assert again.private
    assert "roll stands" in again


async def test_an_old_tick_does_not_untick(table):
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6 5"), "Give all")
    first, second = await table.gm("session report"), await table.gm("session report")
    await table.gm.press(first, "Tick 6")
    assert (await table.gm.press(second, "Tick 6")).labels[:2] == ["Untick 6 · Ana and Duke", "Tick 5 · Ana and Duke"]
    assert "Untick 5 · Ana and Duke" in (await table.gm.press(second, "Tick 5")).labels


async def test_withhold_on_an_undone_roll_shows_the_new_one(table):
    await table.hold_back_edits()
    old = await table.ana.does("roll-relationships", rolled="6 1")
    await table.gm.does("undo", change="rolled")
    assert "Has not rolled" in await table.ana.press(old, "Withhold")
    await table.ana.does("roll-relationships", rolled="5 1")
    stale = await table.ana.press(old, "Withhold")
    assert "Withheld" in await table.ana.press(stale, "Withhold 5")


async def test_spend_it_spends_only_the_die_that_it_showed(table):
    await table.gm.does("session end")
    await table.ana.press(await table.ana.does("roll-relationships", rolled="6 5"), "Withhold 6")
    shown = await table.ana("reserve show")
    await table.ana.does("undo")
    await table.ana.press(await table.ana("reserve withhold"), "Withhold 5")
    stale = await table.ana.press(shown, "Spend it")
    assert "no longer hold that die" in stale
    assert "Aid with a complication" in await table.ana.press(stale, "Spend it")
