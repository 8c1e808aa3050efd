import pytest

from cogs.favors.cards import MEANINGS

LEVELS = {
    -3: "Rival −3",
    -2: "Enemy −2",
    -1: "Opponent −1",
    0: "Neutral 0",
    1: "Acquaintance +1",
    2: "Friend +2",
    3: "Ally +3",
}


@pytest.mark.parametrize("level", LEVELS)
async def test_a_level_is_shown_with_its_name_and_meaning(table, level):
    made = await table.gm.does("standing set", npc="Duke", level=level)
    assert "Duke is new to the cast" in made
    for reply in (made, await table.ana("standing list"), await table.ana.does("negotiate", npc="Duke")):
        assert LEVELS[level] in reply
        assert MEANINGS[level] in reply


async def test_only_a_gm_changes_a_standing(table):
    card = await table.gm.does("standing set", npc="Duke", level=1)
    assert "Only a GM" in await table.ana.refused("standing set", npc="Duke", level=3)
    assert "Only a GM" in await table.ana.refused("standing adjust", npc="Duke", change=1)
    assert "Only a GM" in await table.ana.refused("standing remove", npc="Duke")
    assert "Only a GM" in await table.ana.press(card, "Raise")


async def test_adjusting_stops_at_each_end_of_the_scale(table):
    await table.gm.does("standing set", npc="Duke", level=2)
    assert "Friend +2 → Ally +3" in await table.gm.does("standing adjust", npc="Duke", change=4)
    assert "as high as it goes" in await table.gm.refused("standing adjust", npc="Duke", change=1)
    assert "Ally +3 → Rival −3" in await table.gm.does("standing adjust", npc="Duke", change=-6)
    assert "as low as it goes" in await table.gm.refused("standing adjust", npc="Duke", change=-1)
    assert "change nothing" in await table.gm.refused("standing adjust", npc="Duke", change=0)


async def test_a_second_press_of_raise_moves_no_further(table):
    card = await table.gm.does("standing set", npc="Duke", level=0)
    assert "Neutral 0 → Acquaintance +1" in await table.gm.press(card, "Raise")
    assert "already Acquaintance" in await table.gm.press(card, "Raise")


async def test_a_removed_standing_counts_as_neutral(table):
    await table.gm.does("standing set", npc="Duke", level=3)
    await table.gm.does("standing remove", npc="Duke")
    assert "Duke" not in await table.ana("standing list")
    assert "Neutral 0" in await table.ana.does("negotiate", npc="Duke", rolled="4")
    assert "no standing" in await table.gm.refused("standing remove", npc="Duke")


async def test_a_slip_in_a_name_can_be_taken_back(table):
    await table.gm.does("standing set", npc="Harbour Guild", level=1)
    slip = await table.gm.does("standing set", npc="Harbor Guild", level=2)
    assert "Acquaintance +1 → Friend +2" in await table.gm.press(slip, "Did you mean Harbour Guild")
    assert "Harbor" not in await table.ana("standing list")


async def test_a_long_list_is_paged_with_the_warmest_first(table):
    for number in range(45):
        await table.gm.does("standing set", npc=f"Faction {number}", level=3 if number == 44 else -1)
    first = await table.ana("standing list")
    assert first.text.index("Faction 44") < first.text.index("Faction 0")
    assert "Faction 43" not in first
    assert "Faction 43" in await table.ana.press(first, "More")


@pytest.mark.parametrize(
    ("level", "dice", "rolled", "verdict"),
    [
        (0, 1, "6", "Full success"),
        (2, 1, "1 5 2", "Partial success"),
        (-1, 3, "3 3", "Failure"),
        (1, 1, "6 6", "Critical! Full success"),
        (-1, 1, "6 4", "Partial success"),
        (-3, 1, "6 1", "Failure"),
        (-1, 1, "6 6", "Full success"),
    ],
)
async def test_each_level_of_standing_is_one_die(table, level, dice, rolled, verdict):
    await table.gm.does("standing set", npc="Duke", level=level)
    reply = await table.ana.does("negotiate", npc="Duke", dice=dice, rolled=rolled)
    assert f"\n{verdict}." in reply
    assert "Dice typed in" in reply


@pytest.mark.parametrize(
    ("level", "options", "result"),
    [
        (2, {"rolled": "4 4"}, "= 10\nFull"),
        (-2, {"rolled": "4 4"}, "= 6\nFailure"),
        (-2, {"rolled": "4 4", "dice": 1}, "= 7\nPartial"),
        (-3, {"rolled": "6 6"}, "= 9\nPartial"),
    ],
)
async def test_with_2d6_standing_and_skill_are_a_flat_bonus(table, level, options, result):
    await table.gm.does("campaign settings", checks="2d6")
    await table.gm.does("standing set", npc="Duke", level=level)
    assert result in await table.ana.does("negotiate", npc="Duke", **options)


async def test_a_bad_negotiation_is_refused_with_its_cause(table):
    await table.gm.does("standing set", npc="Duke", level=2)
    assert "Nobody in the cast is called “Zed”" in await table.ana.refused("negotiate", npc="Zed")
    assert "3 dice" in await table.ana.refused("negotiate", npc="Duke", rolled="6 6")
    assert "no 7" in await table.ana.refused("negotiate", npc="Duke", rolled="7 1 1")
    assert "another player's" in await table.ana.refused("negotiate", npc="Duke", character="Bo")


async def test_a_gm_negotiates_for_a_character_or_for_the_party(table):
    await table.gm.does("standing set", npc="Duke", level=0)
    assert "By gm (GM) for Bo" in await table.gm.does("negotiate", npc="Duke", character="Bo")
    assert "gm negotiates with Duke" in await table.gm.does("negotiate", npc="Duke")


async def test_the_session_end_prompt_offers_the_gm_one_new_downtime(table):
    await table.hold_back_edits()
    await table.gm.does("standing set", npc="Duke", level=1)
    prompt = await table.gm.does("session end")
    assert "🍻 GM: a standing changed" in prompt.labels
    assert "Only a GM" in await table.ana.press(prompt, "GM: begin downtime 2")
    assert "Downtime 2 begins" in await table.gm.press(prompt, "GM: begin downtime 2")
    assert "from earlier" in await table.gm.press(prompt, "GM: begin downtime 2")
