"""Answers that fail after the commit."""

import asyncio
from contextlib import suppress

import pytest

from bot.delivery.late_replies import LATE
from tests.loopback.faults import Refused, too_many_requests
from tests.loopback.table import caught_up, query, until
from tests.process.playing import REPLIES, roll_a_six

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def unanswered(interaction, seen):
    """Send an interaction whose answer will never come, and wait for something else."""
    waiting = asyncio.create_task(interaction)
    try:
        return await until(seen)
    finally:
        waiting.cancel()
        with suppress(asyncio.CancelledError):
            await waiting


async def test_a_result_whose_reply_fails_still_reaches_the_table_once(table):
    failures = [
        {"refusal": Refused(404, 10062, "Unknown interaction")},
        {"refusal": Refused(429, 0, "blocked")},
        {"resets": True},
    ]
    for number, failure in enumerate(failures):
        outage = table.discord.disturb(REPLIES, **failure)
        name = f"Twin {number}"
        await unanswered(table.ask(table.ana, "character create", name=name), lambda name=name: table.posts(name))
        await caught_up(table.discord)
        outage.times = 0
        assert len(table.posts(name)) == 1


async def test_a_reply_that_stumbles_once_is_still_the_only_post(table):
    stumbles = [
        {"resets": True},
        {"resets": True, "after": True},
        {"refusal": Refused(502, 0, "bad gateway"), "after": True},
    ]
    for number, stumble in enumerate(stumbles):
        table.discord.disturb(REPLIES, 1, **stumble)
        calls = table.discord.calls
        await table.does(table.ana, "character create", name=f"Twin {number}")
        await until(lambda calls=calls: table.discord.calls >= calls + 2)
    await table.ask(table.ana, "campaign info")
    await caught_up(table.discord)
    assert [len(table.posts(f"Twin {number}")) for number in range(3)] == [1, 1, 1]


async def test_a_private_result_whose_reply_fails_goes_by_dm_and_never_to_the_table(table):
    roll = await roll_a_six(table, table.ana, "Parkinson")
    table.discord.fail(REPLIES, 404, 10062)
    await unanswered(table.press(table.ana, roll, "Withhold"), lambda: table.inbox(table.ana, "Withheld"))
    assert not table.posts("/reserve spend")


async def test_a_result_follows_a_button_press_whose_confirmation_was_lost(table):
    roll = await roll_a_six(table, table.ana, "Parkinson")
    table.discord.disturb(REPLIES, 1, resets=True, after=True)
    reply = await table.press(table.ana, roll, "Withhold")
    await until(lambda: "Withhold" not in roll.text)
    assert reply.text.count("Withheld") == 1
    assert not table.inbox(table.ana)


async def test_a_reply_calls_those_whom_it_is_meant_to(table):
    [prompt] = (await table.does(table.gm, "session end")).messages
    players = [user.id for user in (table.ana, table.bo, table.cy)]
    assert prompt.body["content"].splitlines()[-1].split() == [f"<@{user}>" for user in players]
    assert prompt.body["allowed_mentions"] == {"parse": [], "users": players}


async def test_a_command_or_option_that_discord_still_offers_but_the_bot_lacks_is_refused(table, monkeypatch):
    gone = {"name": "mood", "type": 3, "autocomplete": True}
    stale = [{"id": "1", "name": name, "options": [gone]} for name in ("sheet", "retired")]
    monkeypatch.setattr(table.discord, "commands", stale)
    for command in ("sheet", "retired"):
        assert "Reload Discord" in (await table.refused(table.ana, command, mood="grim")).text
        assert not (await table.discord.complete(table.ana, table.channel, command, "mood")).choices


async def test_a_result_that_was_killed_before_its_reply_is_posted_late_and_is_live(table):
    discord = table.discord
    stall = discord.fail(REPLIES, 503, delay=2)
    await unanswered(table.ask(table.gm, "bond turns"), lambda: stall.hits)
    await discord.kill()
    stall.times = 0
    await discord.start(clock_ahead=discord.clock_ahead)
    [post] = await until(lambda: table.posts("The go-round"))
    await table.does(table.bo, "bond declare", slot="Guru", target="Ana", description="x")
    await until(lambda: "Bo" not in post.text)
    assert LATE in post.text


async def test_a_private_result_that_was_killed_before_its_reply_comes_by_dm(table):
    discord = table.discord
    stall = discord.fail(REPLIES, 503, delay=2)
    await unanswered(table.ask(table.gm, "npc add", name="Wren", hidden=True), lambda: stall.hits)
    await discord.kill()
    stall.times = 0
    await discord.start(clock_ahead=discord.clock_ahead)
    await until(lambda: table.inbox(table.gm, "Wren"))
    assert not table.posts("Wren")


async def test_a_clean_stop_repeats_nothing(table):
    await table.does(table.ana, "chain forge", target="Bo")
    await table.discord.stop()
    assert not query(table.discord.database, "SELECT 1 FROM owed_reply")
    await table.discord.start(clock_ahead=table.discord.clock_ahead)


async def test_a_result_does_not_wait_out_a_long_429(table):
    table.discord.disturb(REPLIES, 2, refusal=too_many_requests(600))
    [post] = await unanswered(table.ask(table.ana, "chain forge", target="Bo"), lambda: table.posts(LATE))
    assert "Bo" in post.text


async def test_a_deletion_whose_reply_fails_is_announced(table):
    question = await table.ask(table.gm, "campaign delete")
    table.discord.fail("PATCH /webhooks/", 404, 10015)
    await unanswered(table.press(table.gm, question, "Delete"), lambda: table.posts("deleted a campaign"))
    await caught_up(table.discord)
    assert len(table.posts(LATE)) == 1


async def test_a_deletion_from_the_list_is_announced_once_even_if_its_post_fails(table):
    card = await table.press(table.gm, await table.ask(table.gm, "campaign list"), "1.")
    question = await table.press(table.gm, card, "Delete it")
    outage = table.discord.disturb(f"POST /channels/{table.channel.id}/messages", resets=True)
    assert "deleted" in (await table.press(table.gm, question, "Delete")).text
    outage.times = 0
    await until(lambda: table.posts("deleted a campaign"))
    await caught_up(table.discord)
    assert len(table.posts(LATE)) == 1
