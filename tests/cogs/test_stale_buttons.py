"""A button acts on the value that its message showed."""

from tests.support.table import HOUR


async def test_two_players_who_tighten_one_card_move_the_chain_one_step(table):
    card = await table.ana.does("chain forge", target="Bo")
    assert "slack → taut" in await table.ana.press(card, "Tighten")
    stale = await table.bo.press(card, "Tighten")
    assert stale.private
    assert "Tightness: taut" in stale
    assert "taut → choking" in await table.bo.press(stale, "Tighten")


async def test_a_button_is_stale_only_when_its_own_value_has_moved(table):
    card = await table.ana.does("chain forge", target="Bo")
    await table.ana.press(card, "Tighten")
    assert "+0 → +1" in await table.bo.press(card, "Heat")


async def test_a_button_works_again_once_its_press_is_undone(table):
    card = await table.ana.does("chain forge", target="Bo")
    await table.ana.press(card, "Tighten")
    await table.ana.does("undo")
    assert "slack → taut" in await table.bo.press(card, "Tighten")


async def test_a_button_from_before_stamps_acts_each_time(table):
    with table.without_guards():
        card = await table.ana.does("chain forge", target="Bo")
    await table.ana.press(card, "Tighten")
    assert "taut → choking" in await table.bo.press(card, "Tighten")


async def test_the_first_posts_start_button_starts_no_later_session(table):
    first = table.posts[0]
    await table.gm.press(first, "GM: start")
    await table.gm.does("session end")
    stale = await table.gm.press(first, "GM: start")
    assert "Session 2 has not begun" in stale
    assert "Session 2 begins" in await table.gm.press(stale, "GM: start")


async def test_a_yes_counts_only_for_the_question_as_it_was_asked(table):
    await table.ana.does("strain score", value=9)
    await table.ana.does("motivation add", name="Duty", kind="minor")
    await table.ana.does("reliance rest")
    await table.ana.does("reliance assign", motivation="Duty", points=1)
    question = await table.ana.refused("motivation remove", name="Duty")
    await table.ana.does("reliance assign", motivation="Duty", points=8)
    again = await table.ana.press(question, "Remove it")
    assert again.private
    assert "holds 9 points" in again
    assert "lost its 9 points" in await table.ana.press(again, "Remove it")


async def test_a_refused_commands_words_are_kept_for_an_hour(table):
    words = "a secret that is far too long to fit in the hundred characters of a button's id"
    question = await table.gm.refused("contact add", npc="Osk", note=words)
    sql = "SELECT count(*) FROM long_call WHERE instr(body, ?)"
    await table.wait(HOUR - 60)
    assert await table.database.read(sql, words) == [(3,)]
    await table.wait(60)
    assert await table.database.read(sql, words) == [(0,)]
    assert "too old" in await table.gm.press(question, "Ana")


async def test_a_secret_roll_in_a_dm_is_kept_for_an_hour(table):
    await table.ana.actor.user.slash("roll", dice="1d20 " + "to poison the duke " * 4, secret=True)
    assert await table.database.read("SELECT count(*) FROM long_call") == [(1,)]
    await table.restart()
    await table.wait(HOUR)
    assert await table.database.read("SELECT count(*) FROM long_call") == [(0,)]


async def test_a_private_answer_that_asks_in_its_turn_can_be_answered(table):
    await table.gm("campaign settings", dice="hidden")
    await table.ana.does("relationship add", npc="Duke", type="positive")
    await table.ana.does("character create", name="Anaïs")
    question = await table.ana.refused("roll-relationships", character="an", rolled="6")
    dice = await table.ana.press(question, "Ana")
    assert "Withheld" in await table.ana.press(dice, "Withhold")
