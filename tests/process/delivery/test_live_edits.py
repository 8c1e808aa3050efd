"""Edits to live messages, against Discord's refusals and the bot's crashes."""

import asyncio

import pytest

from tests.loopback.table import caught_up, query, until
from tests.process.playing import later

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def go_round(table):
    [post] = (await table.does(table.gm, "bond turns")).messages
    await caught_up(table.discord)
    return post


def edit_of(post):
    return f"PATCH /channels/{post.channel.id}/messages/{post.id}"


def edits(table, post):
    return [request.status for request in table.discord.requests if request.route == edit_of(post)]


async def declare_early(table, player):
    await table.does(player, "bond declare", slot="Guru", target="Ana", description="x")


async def test_changes_that_come_together_are_one_edit_and_no_change_is_none(table):
    post = await go_round(table)
    await table.does(table.gm, "npc add", name="Osk")
    await caught_up(table.discord)
    assert edits(table, post) == []
    await asyncio.gather(declare_early(table, table.bo), declare_early(table, table.cy))
    await caught_up(table.discord)
    assert edits(table, post) == [200]
    assert "Ana" in post.body["content"]
    assert "Still to come" not in post.text


async def test_an_edit_that_was_due_at_a_kill_is_made_after_it(table):
    post = await go_round(table)
    await declare_early(table, table.bo)
    await table.discord.kill()
    assert "Bo" in post.text
    await table.discord.start(clock_ahead=table.discord.clock_ahead)
    await until(lambda: "Bo" not in post.text)


async def test_too_many_edits_are_waited_out(table):
    post = await go_round(table)
    table.discord.fail(edit_of(post), 400, 30046, times=2)
    await declare_early(table, table.bo)
    await caught_up(table.discord)
    await later(table.discord, 9)
    await later(table.discord, 5)
    assert edits(table, post) == [400, 400]
    await later(table.discord, 12)
    assert "Bo" not in post.text


async def test_a_deleted_message_is_let_go(table):
    post = await go_round(table)
    table.discord.fail(edit_of(post), 404, 10008)
    for player in (table.bo, table.cy):
        await declare_early(table, player)
        await caught_up(table.discord)
    assert edits(table, post) == [404]
    assert not query(table.discord.database, "SELECT 1 FROM live WHERE message = ?", post.id)
    assert len(table.posts("The go-round")) == 1


async def test_a_press_refreshes_a_private_copy(table):
    await go_round(table)
    [copy] = (await table.views(table.gm, "bond turns")).messages
    await until(lambda: query(table.discord.database, "SELECT 1 FROM live WHERE message = ?", copy.id))
    await declare_early(table, table.bo)
    await caught_up(table.discord)
    assert "Bo" in copy.text
    await table.press(table.gm, copy, "Nudge")
    await until(lambda: "Bo" not in copy.text)


async def test_a_press_refreshes_a_post_that_the_bot_may_not_edit(table):
    post = await go_round(table)
    outage = table.discord.fail(edit_of(post), 403, 50001)
    await declare_early(table, table.bo)
    await caught_up(table.discord)
    assert "Bo" in post.text
    outage.times = 0
    await table.press(table.gm, post, "Nudge")
    await until(lambda: "Bo" not in post.text)
