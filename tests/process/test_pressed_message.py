"""What becomes of the message that a button or a menu was on, and which request the user waits for."""

import pytest

from tests.loopback.table import seated, until
from tests.loopback.world import VIEW_CHANNEL
from tests.support.answers import is_refusal

NEW_MESSAGE, UPDATE = 4, 7
TOKEN_LIFE = 15 * 60


@pytest.fixture
async def table():
    async with seated() as table:
        yield table


async def roll_a_six(table):
    await table.does(table.ana, "relationship add", npc="Osk", type="positive")
    return (await table.does(table.ana, "roll-relationships", rolled="6")).messages[0]


def offers(message, label):
    return any(each.get("label", "").startswith(label) for each in message.controls)


async def ask_which_character(table, command, **options):
    """A private question whose answers are in a menu."""
    for name in ("Dee", "Eli", "Fay"):
        await table.does(table.discord.user(name), "character create", name=name)
    return (await table.refused(table.gm, command, **options)).messages[0]


async def test_a_withhold_is_answered_first_and_its_roll_is_tidied_after(table):
    roll = await roll_a_six(table)
    reply = await table.press(table.ana, roll, "Withhold")
    assert (reply.callback_type, reply.public, "Withheld" in reply.text) == (NEW_MESSAGE, False, True)
    await until(lambda: not offers(roll, "Withhold"))


async def test_where_the_bot_cannot_see_the_channel_the_first_response_tidies(table):
    roll = await roll_a_six(table)
    table.channel.denied = VIEW_CHANNEL
    reply = await table.press(table.ana, roll, "Withhold")
    assert (reply.callback_type, offers(roll, "Withhold")) == (UPDATE, False)
    await until(lambda: "Withheld" in reply.text)


async def test_a_private_answer_takes_the_place_of_its_private_question(table):
    await table.ask(table.gm, "npc add", name="Vesper", hidden=True)
    question = (await table.refused(table.gm, "npc add", name="Vespre")).messages[0]
    reply = await table.press(table.gm, question, "Add them hidden")
    assert (reply.callback_type, reply.messages) == (UPDATE, [question])
    assert not is_refusal(reply)


async def test_a_public_answer_to_a_private_question_comes_first(table):
    question = await ask_which_character(table, "strain score", value=9)
    reply = await table.press(table.gm, question, "Ana")
    assert (reply.callback_type, reply.public) == (NEW_MESSAGE, True)
    await until(lambda: not question.controls)


@pytest.mark.parametrize(("wait", "first"), [(0, NEW_MESSAGE), (TOKEN_LIFE, UPDATE)])
@pytest.mark.parametrize(
    ("command", "options", "words"), [("meter show", {}, "Ana's meters"), ("strain damage", {"amount": 1}, "strain")]
)
async def test_a_private_menu_can_be_picked_twice_for_a_view_or_a_refusal(table, command, options, words, wait, first):
    menu = await ask_which_character(table, command, **options)
    await table.discord.move_clock(wait)
    replies = [await table.press(table.gm, menu, "Ana") for _ in range(2)]
    assert [reply.callback_type for reply in replies] == [first, NEW_MESSAGE]
    await until(lambda: all(words.casefold() in reply.text.casefold() for reply in replies))


async def test_a_public_menu_can_be_picked_twice(table):
    post = (await table.press(table.ana, await table.views(table.ana, "help"), "Share")).messages[0]
    before, topic = post.text, post.controls[0]["options"][1]["label"]
    replies = [await table.press(table.bo, post, topic) for _ in range(2)]
    assert [(reply.callback_type, reply.public) for reply in replies] == [(NEW_MESSAGE, False)] * 2
    assert post.text == before
