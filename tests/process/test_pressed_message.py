"""What becomes of the message that a button or a menu was on, and which request the user waits for."""

import pytest

from tests.loopback.limits import LAYOUT, ROW
from tests.loopback.table import until
from tests.loopback.world import VIEW_CHANNEL, nodes
from tests.support.answers import is_refusal

NEW_MESSAGE, UPDATE = 4, 7
TOKEN_LIFE = 15 * 60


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


async def test_a_menu_that_opens_a_form_can_be_picked_again_when_the_form_is_dismissed(table):
    await table.does(table.ana, "relationship add", npc="Osk", type="positive")
    prompt = (await table.does(table.gm, "session end")).messages[0]
    for _ in range(2):
        assert (await table.press(table.ana, prompt, "🎲 A new relationship")).modal


async def test_a_form_shows_the_present_values_on_a_phone_that_has_sent_it_before(table):
    meters = await table.views(table.ana, "meter show")
    await table.discord.submit(table.ana, await table.press(table.ana, meters, "Set meters"), Violence=3)
    await table.does(table.ana, "meter set", meter="Violence", hardened=7)
    meters = await table.views(table.ana, "meter show")
    reply = await table.discord.submit(table.ana, await table.press(table.ana, meters, "Set meters"), Self=2)
    assert (reply.public, "7 → " in reply.text) == (True, False)


def as_released(message):
    """Make a message into the embed that version 0.1.2 would have posted."""
    parts = list(nodes(message.body["components"]))
    beside_lines = [part["accessory"] for part in parts if "accessory" in part]  # An embed has every button under it.
    rows = [{"type": ROW, "components": [button]} for button in beside_lines]
    rows += [part for part in parts if part.get("type") == ROW]
    embed = {"description": "As it was", "footer": {"text": "Dice typed in"}}
    message.body = {"embeds": [embed], "components": rows, "flags": message.body["flags"] & ~LAYOUT}
    return message


class TestWhatTheLastReleasePosted:
    async def test_a_button_replaces_its_embed(self, table):
        message = as_released((await table.views(table.ana, "help")).messages[0])
        topic = message.controls[0]["options"][1]["label"]
        assert (await table.press(table.ana, message, topic)).messages == [message]
        assert ("As it was" in message.text, message.body["flags"] & LAYOUT) == (False, LAYOUT)

    async def test_a_button_leaves_a_card_in_place_of_its_embed(self, table):
        roll = as_released(await roll_a_six(table))
        await table.press(table.ana, roll, "Withhold")
        await until(lambda: "As it was" not in roll.text)
        assert ("Osk" in roll.text, "Dice typed in" in roll.text, offers(roll, "Withhold")) == (True, True, False)

    async def test_a_button_comes_off_its_embed(self, table):
        question = as_released(await ask_which_character(table, "strain score", value=9))
        assert (await table.press(table.gm, question, "Ana")).public
        await until(lambda: not question.controls)
        assert question.text == "As it was\nDice typed in"

    async def test_its_form_can_be_sent(self, table):
        newcomer = table.discord.user("di")
        opened = await table.press(newcomer, table.posts("began the campaign")[0], "Create my character")
        opened.modal["custom_id"] = opened.event["data"]["custom_id"]  # It had the id of its button.
        assert "Dinah" in (await table.discord.submit(newcomer, opened, name="Dinah")).text
