"""Answers that fail after the commit."""

import asyncio
from contextlib import suppress

import pytest

from tests.loopback.faults import Refused
from tests.loopback.table import caught_up, until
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
