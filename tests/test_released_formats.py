"""What a release stored opens whole in every later one. The fixtures hold one campaign, and are never regenerated."""

import json
import shutil
import time
from datetime import datetime
from pathlib import Path

import pytest

from data.checking import examine
from tests.loopback import Channel, Guild, Upload
from tests.loopback.table import offline_discord, query, until

FIXTURES = Path(__file__).parent / "fixtures"
EXPORT = (FIXTURES / "export-1.json").read_bytes()
GUILD, CHANNEL, GM = 1456074443980800032, 1456074443980800035, 1456074443980800036
EARLIER_SESSIONS = 8  # Each gains a record.
SHEET = ("Old Tam", "The party holds 5 Favors", "Pursuit 50%", "taut +3", "Keep Holding Out")


@pytest.fixture
async def discord():
    async with offline_discord() as discord:
        yield discord


async def start_where_it_left_off(discord):
    """With the clock as it was, so that no timer changes anything."""
    last = datetime.fromisoformat(json.loads(EXPORT)["journal"][-1]["at"])
    discord.guilds.append(guild := Guild("server", id=GUILD))
    channel = guild.add(Channel("table", guild, id=CHANNEL))
    await discord.start(clock_ahead=last.timestamp() - time.time())
    return discord.user("gm", id=GM), channel


async def check_whole(discord, gm, channel):
    sheet = await discord.slash(gm, channel, "sheet", character="Ana")
    assert [words for words in SHEET if words not in sheet.text] == []
    question = await discord.slash(gm, channel, "campaign export")
    reply = await discord.press(gm, question.messages[-1], question.messages[-1].controls[0])
    then, now = json.loads(EXPORT), json.loads(reply.messages[-1].files[0].content)
    assert (
        len([each for each in now["records"] if each["record"] != "Founder"]) == len(then["records"]) + EARLIER_SESSIONS
    )
    assert [entry["events"] for entry in now["journal"][: len(then["journal"])]] == [
        entry["events"] for entry in then["journal"]
    ]
    played = await discord.slash(gm, channel, "chain cool", character="Ana", target="Cyrus")
    assert "+3 → **+2**" in played.text


async def test_a_database_of_format_1(discord):
    shutil.copy(FIXTURES / "format-1.db", discord.database)
    assert examine(discord.database) == (1, 119 + EARLIER_SESSIONS, 768, [])
    await check_whole(discord, *await start_where_it_left_off(discord))


async def test_a_message_that_format_1_had_yet_to_send(discord):
    shutil.copy(FIXTURES / "format-1.db", discord.database)
    query(discord.database, "UPDATE outbox SET due = written, message = NULL WHERE id = 2")
    gm = discord.user("gm", id=GM)
    await start_where_it_left_off(discord)
    [report] = await until(lambda: [each for each in discord.dms(gm) if "session 1 report" in each.text])
    assert report.body["content"].startswith("**Harbour Lights: session 1 report**\n**Ana**: ")
    assert report.body["content"].endswith("Everyone has rolled.")
    assert report.controls[0]["label"] == "Tick off what you weave in"


async def test_an_export_of_version_1(discord):
    gm, channel = await start_where_it_left_off(discord)
    await discord.slash(gm, channel, "campaign import", file=Upload("campaign.json", EXPORT))
    await check_whole(discord, gm, channel)
