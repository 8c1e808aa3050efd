"""Exports, imports and the bytes on disk."""

import asyncio
import json
import sys
from pathlib import Path

from tests.support.table import Seen

TABLES = ("campaign", "record", "journal", "topic", "outbox", "long_call", "live", "owed_reply", "scrap")


async def play(table):
    """A little of a campaign: ties, a roll with a withheld die, and a second session."""
    await table.ana.does("relationship add", npc="Frédéric", type="complicated", score=2, note="an old debt")
    await table.ana.does("chain forge", target="Bo", tightness="taut", heat=2)
    await table.bo.does("contact add", npc="Mags", role="rival")
    table.load_dice(6, 5)
    await table.ana.press(await table.ana.does("roll-relationships"), "Withhold 6")
    await table.next_session()


async def download(reply):
    [file] = reply.messages[0].attachments
    return await file.read()


async def exported(table, where=None, **options):
    reply = await table.gm("campaign export", where=where, **options)
    if "uses hidden dice" in reply:
        reply = await table.gm.press(reply, "Export and tell")
    return await download(reply)


def elsewhere(table):
    """Moves the table's people to a channel of another server."""
    table.guild = table.env.create_guild()
    table.channel = table.guild.create_text_channel("new-table")
    for user in (table.gm, table.ana, table.bo, table.cy):
        user.actor = table.guild.add_member(user.actor.user)


async def imported(user, content, where=None):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return await user("campaign import", where=where, file=("campaign.json", content))


def posts_in(channel):
    return Seen(message for message in channel.history() if not message.flags.ephemeral)


async def rows(table):
    return {name: (await table.database.read(f"SELECT count(*) FROM {name}"))[0][0] for name in TABLES}


async def on_disk(table):
    """The database and its log. Another process reads them, since closing a file here would drop SQLite's locks."""
    script = "import sys, pathlib; [sys.stdout.buffer.write(pathlib.Path(p).read_bytes()) for p in sys.argv[1:]]"
    paths = [table.database.path, Path(f"{table.database.path}-wal")]
    reader = await asyncio.create_subprocess_exec(sys.executable, "-c", script, *paths, stdout=asyncio.subprocess.PIPE)
    content, _ = await reader.communicate()
    assert content.startswith(b"SQLite")
    return content


def lengthened(export, entries):
    """An export whose last entries are repeated until its journal has so many."""
    journal = export["journal"]
    repeated = journal[4:]
    more = (repeated[number % len(repeated)] | {"number": number} for number in range(len(journal) + 1, entries + 1))
    return export | {"journal": [*journal, *more]}
