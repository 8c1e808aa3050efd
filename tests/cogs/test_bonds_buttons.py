"""Buttons whose value has moved, and the questions before something that waits is replaced."""

import pytest

from bot.commands.guards import MOVED

GURU = {"slot": "Guru", "target": "Bo", "description": "He has seen it"}
GRACE = {"slot": "Mentor", "target": "Grace", "description": "She took me in"}
METERS = {meter: ["1"] for meter in ("Isolation", "Unnatural", "Violence", "Helplessness", "Self")}


@pytest.fixture
async def table(table):
    await table.ana.does("bond declare", **GURU)
    return table


@pytest.mark.parametrize(("label", "after"), [("Nourish", 60), ("Neglect", 50), ("Abuse", 50)])
async def test_a_step_is_stale_once_a_meter_has_moved_the_bond(table, label, after):
    post = await table.ana.does("bond nourish", target="Bo")
    await table.ana.does("meter set", meter="Unnatural", hardened=3)
    stale = await table.ana.press(post, label)
    assert MOVED in stale
    assert f"55% → {after}%" in await table.ana.press(stale, label)


async def test_a_step_is_not_stale_because_something_else_moved(table):
    post = await table.ana.does("bond nourish", target="Bo")
    await table.ana.does("bond describe", target="Bo", description="He knows")
    await table.ana.does("meter set", meter="Self", hardened=3)
    assert "65% → 70%" in await table.ana.press(post, "Nourish")


async def test_a_step_with_no_stamp_acts_each_time(table):
    with table.without_guards():
        post = await table.ana.does("bond nourish", target="Bo")
    await table.ana.press(post, "Nourish")
    assert "70% → 75%" in await table.ana.press(post, "Nourish")


async def test_a_step_on_an_ended_bond_shows_the_bonds_that_are_left(table):
    post = await table.ana.does("bond nourish", target="Bo")
    await table.ana.does("bond end", target="Bo")
    assert "None yet" in await table.ana.press(post, "Nourish")


async def test_an_open_meter_form_does_not_put_back_what_was_set_since(table):
    form = await table.ana.press(await table.ana("meter show"), "Set meters")
    await table.gm.does("meter set", character="Ana", meter="Violence", hardened=6)
    stale = await table.ana.submit(form, **METERS | {"Self": ["2"]})
    assert MOVED in stale
    assert "Violence 6" in stale
    form = await table.ana.press(stale, "Set meters")
    assert "Self 1 → 2" in await table.ana.submit(form, **METERS | {"Violence": ["6"], "Self": ["2"]})


async def test_an_old_milestone_button_shows_the_present_score(table):
    post = await table.ana.does("objective start", **GRACE)
    await table.bo.does("objective milestone", kind="petty", rolled="4")
    stale = await table.cy.press(post, "Petty")
    table.load_dice(1)
    assert "9% → 15%" in await table.cy.press(stale, "Petty")


async def test_a_milestone_says_that_a_claim_has_lapsed(table):
    await table.ana.does("objective start", **GRACE)
    await table.bo.does("objective milestone", kind="petty", rolled="4")
    await table.ana.does("objective complete")
    assert "has lapsed" in await table.bo.does("objective milestone", kind="petty", rolled="4")


async def test_an_old_pass_shows_whose_turn_it_is(table):
    await table.hold_back_edits()
    post = await table.gm.does("bond turns")
    await table.ana.does("bond declare", **GRACE)
    stale = await table.gm.press(post, "Pass")
    assert "It is Bo's turn" in stale
    assert "It is Cyrus's turn" in await table.gm.press(stale, "Pass")


async def test_a_second_coercion_asks_before_it_rolls(table):
    await table.hold_back_edits()
    first = await table.ana.does("bond coerce", target="Bo", demand="Stay", rolled="2")
    question = await table.ana.refused("bond coerce", target="Bo", demand="Go", rolled="3")
    assert "“Stay”" in question
    assert "Comply" in (await table.ana.press(question, "See the one")).labels
    second = await table.ana.press(question, "Coerce again")
    assert (await table.bo.press(first, "Comply")).private
    assert "Go" in await table.bo.press(second, "Comply")


async def test_a_second_coercion_that_fails_leaves_the_first(table):
    first = await table.ana.does("bond coerce", target="Bo", demand="Stay", rolled="2")
    question = await table.ana.refused("bond coerce", target="Bo", rolled="98")
    assert "unmoved" in await table.ana.press(question, "Coerce again")
    assert "gave in" in await table.bo.press(first, "Comply")


@pytest.mark.parametrize("other", [{"target": "Wren"}, {"slot": "Favourite"}])
async def test_a_gm_is_asked_before_a_bond_closes_a_request(table, other):
    await table.ana.does("character ready")
    await table.ana.does("bond declare", **GRACE)
    question = await table.gm.refused("bond declare", character="Ana", **GRACE | other)
    assert "closes the request for Grace as Ana's Mentor" in await table.gm.press(question, "Replace it")


async def test_a_gm_who_declares_what_was_requested_is_not_asked(table):
    await table.ana.does("character ready")
    await table.ana.does("bond declare", **GRACE)
    assert "closes" not in await table.gm.does("bond declare", character="Ana", **GRACE)


async def test_correcting_a_replacement_does_not_ask_again(table):
    await table.gm.does("npc add", name="Marlowe")
    await table.ana.does("character ready")
    await table.ana.does("bond declare", **GRACE)
    question = await table.ana.refused("bond declare", **GRACE | {"target": "Marlow"})
    slip = await table.ana.press(question, "Replace it")
    await table.ana.press(slip, "Did you mean Marlowe")
    assert "Marlowe as Ana's Mentor" in await table.ana("bond list")


async def test_a_go_round_says_whose_bond_will_start_at_five(table):
    await table.ana.does("character ready")
    await table.cy.does("character ready")
    post = await table.gm.does("bond turns")
    assert "over for Ana and Cyrus: a new bond starts at 5%" in post
    assert "starts at 5%" in str((await table.ana.press(post, "Declare")).form)


async def test_a_go_round_in_creation_says_nothing_of_five(table):
    post = await table.gm.does("bond turns")
    assert "5%" not in post
    assert "starts at" not in str((await table.ana.press(post, "Declare")).form)
