"""Channels that two campaigns want at once, and channels that the bot cannot post in."""

import asyncio

import pytest

from rules.table.campaign import CAMPAIGNS_EACH
from tests.loopback.table import Table, query
from tests.loopback.world import VIEW_CHANNEL


@pytest.mark.parametrize("rival", ["create", "link", "restore", "import"])
async def test_the_loser_of_a_race_for_a_channel_is_told_that_it_is_taken(table, rival):
    discord, room = table.discord, table.guild.channel("room")
    await discord.announce(table.guild)
    [file] = (await table.ask(table.gm, "campaign export")).messages[-1].files
    if rival == "restore":
        await table.does(table.gm, "campaign archive")
    options = {"create": {"name": "Red"}, "link": {"channel": room}, "restore": {}, "import": {"file": file}}[rival]
    replies = await asyncio.gather(
        discord.slash(table.gm, table.channel if rival == "link" else room, f"campaign {rival}", **options),
        discord.slash(table.bo, room, "campaign create", name="Blue"),
    )
    refusals = ("just taken that channel", "already played", "already part of")
    assert sorted(any(words in reply.text for words in refusals) for reply in replies) == [False, True]
    assert len(query(discord.database, "SELECT 1 FROM record WHERE type = 'Link' AND instr(key, ?)", str(room.id))) == 1
    assert not discord.complained


async def test_campaigns_that_are_asked_for_at_once_stay_within_a_members_share(table):
    rooms = [table.guild.channel(f"room-{number}") for number in range(CAMPAIGNS_EACH + 5)]
    await table.discord.announce(table.guild)
    replies = await asyncio.gather(*(table.discord.slash(table.bo, at, "campaign create", name="X") for at in rooms))
    assert sum(reply.public for reply in replies) == CAMPAIGNS_EACH
    assert sum("one member's share" in reply.text for reply in replies) == 5


async def test_the_permissions_that_discord_sends_with_a_channel_decide(table):
    vault = table.guild.channel("vault")
    vault.denied = VIEW_CHANNEL
    await table.discord.announce(table.guild)
    assert "View Channel" in (await table.refused(table.gm, "campaign settings", report_channel=vault)).text
    assert "View Channel" in (await table.refused(table.gm, "campaign link", channel=vault)).text
    vault.denied = 0
    await table.does(table.gm, "campaign link", channel=vault)


async def test_a_server_with_the_commands_and_no_bot_user_is_given_the_invitation(discord):
    table = Table(discord)
    table.guild.has_bot = False
    await discord.start()
    created = await table.does(table.gm, "campaign create", name="Harbour Lights")
    assert f"oauth2/authorize?client_id={discord.bot.id}&scope=bot" in created.text
    assert "can't post reminders" in (await table.ask(table.gm, "campaign info")).text
    assert "can't post reminders" in (await table.does(table.gm, "session start")).text
    weekly = {"day": "Friday", "time": "19:30", "timezone": "Europe/London"}
    assert "can't post reminders" in (await table.does(table.gm, "session schedule", **weekly)).text
    await discord.invite_bot(table.guild)
    assert "can't post reminders" not in (await table.ask(table.gm, "campaign info")).text
