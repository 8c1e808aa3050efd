import pytest

from rules.favors.complications import Complication
from rules.favors.favors import Favor

NIGHT_OUT = {"description": "Drinks all round", "skill": "Charm"}


@pytest.mark.parametrize(
    ("checks", "options", "verdict", "earned"),
    [
        ("pool", {"rolled": "6"}, "Full success", "2 Favors"),
        ("pool", {"rolled": "5"}, "Partial success", "1 Favor"),
        ("pool", {"rolled": "1 1 4", "coins": 2}, "Partial success", "1 Favor"),
        ("pool", {"rolled": "3 2", "dice": 2}, "Failure", "1 Favor"),
        ("pool", {"rolled": "6 6", "dice": 2}, "Critical! Full success", "2 Favors"),
        ("pool", {"rolled": "6 3", "dice": 0}, "Failure", "1 Favor"),
        ("pool", {"rolled": "1 " * 19 + "6", "dice": 10, "coins": 10}, "Full success", "2 Favors"),
        ("2d6", {"rolled": "3 3"}, "Failure", "1 Favor"),
        ("2d6", {"rolled": "3 3", "coins": 1}, "Partial success", "1 Favor"),
        ("2d6", {"rolled": "3 3", "coins": 3}, "Partial success", "1 Favor"),
        ("2d6", {"rolled": "3 3", "coins": 3, "dice": 1}, "Full success", "2 Favors"),
        ("2d6", {"rolled": "6 6"}, "Full success", "2 Favors"),
    ],
)
async def test_each_outcome_pays_and_only_failure_complicates(table, checks, options, verdict, earned):
    await table.gm("campaign settings", checks=checks)
    reply = await table.ana.does("carouse", **NIGHT_OUT, **options, complication=6)
    assert f"\n{verdict}. The party earns {earned}." in reply
    assert f"{earned} earned by Ana · Drinks all round" in await table.bo("favor list")
    assert ("An ailment" in await table.bo("complication list")) == (verdict == "Failure")


async def test_the_bot_rolls_the_pool_and_then_the_complication(table):
    table.load_dice(1, 3, 2, 5)
    reply = await table.ana.does("carouse", **NIGHT_OUT, coins=2)
    assert "1\u20023️⃣\u20022" in reply
    assert "Complication 5: A favor owed" in reply
    assert "typed in" not in reply


async def test_each_character_carouses_once_a_downtime(table):
    await table.ana.does("carouse", **NIGHT_OUT, rolled="4")
    await table.bo.does("carouse", **NIGHT_OUT, rolled="4")
    await table.next_session()
    assert "already caroused in downtime 1" in await table.ana.refused("carouse", **NIGHT_OUT)
    assert "Only a GM" in await table.ana.refused("downtime next")
    await table.gm.does("downtime next")
    assert "holds 3 Favors" in await table.ana.does("carouse", **NIGHT_OUT, rolled="4")


async def test_a_refused_player_can_post_the_gms_downtime_button(table):
    await table.ana.does("carouse", **NIGHT_OUT, rolled="4")
    asked = await table.ana.press(await table.ana.refused("carouse", **NIGHT_OUT), "Ask the GM")
    assert asked.public
    assert f"<@{table.gm.id}>" in asked
    assert "Only a GM" in await table.ana.press(asked, "GM: begin")
    assert "Downtime 2 begins" in await table.gm.press(asked, "GM: begin")


async def test_a_refused_gm_gets_the_downtime_button_itself(table):
    assert "By gm (GM) for Ana" in await table.gm.does("carouse", **NIGHT_OUT, rolled="4", character="Ana")
    refusal = await table.gm.refused("carouse", **NIGHT_OUT, character="Ana")
    assert (await table.gm.press(refusal, "GM: begin downtime 2")).public


async def test_the_carouse_button_asks_for_the_details(table):
    card = await table.gm.does("downtime next")
    form = await table.bo.press(card, "Carouse")
    table.load_dice(1, 1, 6)
    reply = await table.bo.submit(form, **NIGHT_OUT, dice="2", coins="1", venue="The Gull")
    assert "Bo carouses\nCharm at The Gull" in reply
    assert "2 dice +1 for 1 coin" in reply
    assert "already caroused" in await table.bo.press(card, "Carouse")
    assert await table.ana.suggestions("carouse", "venue", "gul") == ["The Gull"]
    assert await table.ana.suggestions("carouse", "skill") == ["Charm"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rolled": "6", "coins": 1}, "2 dice"),
        ({"rolled": "six"}, "can't read"),
        ({"rolled": "0"}, "no 0"),
        ({"character": "Bo"}, "another player's"),
        ({"skill": "\u200b"}, "skill is blank"),
    ],
)
async def test_a_bad_carouse_is_refused_with_its_cause(table, options, cause):
    assert cause in await table.ana.refused("carouse", **NIGHT_OUT | options)


@pytest.mark.parametrize("typed", [{"rolled": "6"}, {"complication": 6}])
async def test_forbidden_typed_dice_are_refused_before_any_roll(table, typed):
    await table.gm.does("campaign settings", typed_dice=False)
    table.load_dice(6)
    assert "switched off" in await table.ana.refused("carouse", **NIGHT_OUT, **typed)
    assert list(table.dice.next) == [6]


@pytest.mark.parametrize(("kind", "most"), [(Favor, 2), (Complication, 1)])
async def test_a_full_party_is_refused_before_any_roll(table, monkeypatch, kind, most):
    monkeypatch.setattr(kind, "limit", kind.limit._replace(most=most))
    await table.ana.does("carouse", **NIGHT_OUT, rolled="1", complication=6)
    table.load_dice(6)
    assert f"up to {most}" in await table.bo.refused("carouse", **NIGHT_OUT)
    assert list(table.dice.next) == [6]


async def test_what_a_player_writes_stays_text(table):
    words = {"description": "*" * 280 + " @everyone $pc", "skill": "__Rat__*King", "venue": "[a](https://x) $story"}
    reply = await table.ana.does("carouse", **words, rolled="1", complication=4)
    assert all(each in reply for each in words.values())
    assert words["venue"] in await table.ana("complication list")
    assert words["description"] in await table.ana("favor list")
