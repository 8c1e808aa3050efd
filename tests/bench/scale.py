"""Many campaigns in one process: memory, start-up, idling, and commands that arrive whether or not it keeps up."""

import asyncio
import gc
import sqlite3
import time
from contextlib import closing
from math import inf
from pathlib import Path

from data.checking import examine
from tests.bench.cast import SMALL
from tests.bench.figures import against, heading, percentile, print_table
from tests.bench.generating import generated
from tests.bench.play import is_refusal
from tests.bench.stolen import watch_stolen
from tests.loopback.table import query

IDLE_SECONDS = 10
WINDOWS = 10
RESTING_ENTRIES = 20  # All that is kept of a resting campaign's journal, or the file would be gigabytes.

_MOVED = "replace(replace({}, :channel, :new_channel), :guild, :new_guild)"
_COPY = (
    "INSERT INTO campaign VALUES (:new, :new_guild)",
    f"""INSERT INTO record SELECT :new, type, {_MOVED.format("key")}, {_MOVED.format("body")}, due
        FROM record WHERE campaign = :old""",
    "INSERT INTO journal SELECT :new, number, body FROM journal WHERE campaign = :old AND number > :after",
    "INSERT INTO topic SELECT :new, topic, number FROM topic WHERE campaign = :old AND number > :after",
)


async def scale(seed, campaigns, rate, seconds, soak_seconds):
    async with generated(SMALL, seed) as play:
        stage = play.stage
        active = await _multiply(play, campaigns)
        [(timers,)] = query(stage.database, "SELECT count(*) FROM record WHERE due > ?", time.time())
        heading(f"Scale: {campaigns:,} campaigns in as many servers, {len(active):,} active, {timers:,} timers pending")
        print(f"The database holds {_mib(stage.database):,.0f} MiB.")

        started = time.perf_counter()
        await stage.start()
        await _command(play, play.channel)
        against("seconds from launch to the first answer", time.perf_counter() - started, at_most=3)
        for channel in active:
            await _command(play, channel)
        before = stage.cpu()
        await asyncio.sleep(IDLE_SECONDS)
        against(f"% of a core over {IDLE_SECONDS} s idle", (stage.cpu() - before) / IDLE_SECONDS * 100, at_most=0.1)

        waits = await _offer(play, active, rate, seconds)
        print(f"{'':8}p50 of {len(waits):,} commands, ms: {percentile(waits, 50):.2f}")
        against(f"p99 at {rate} commands a second, ms", percentile(waits, 99), at_most=50)
        against("resident MiB", stage.resident(), at_most=250)
        if soak_seconds:
            await _soak(play, active, rate, soak_seconds)


async def _multiply(play, campaigns):
    """Copy the campaign into servers of its own. Returns the channels of the tenth that are active."""
    stage = play.stage
    await stage.start()
    await play.gm("session schedule", day="Friday", time="19:30", timezone="London", every=2)
    await play.gm("session skip")  # So that none opens during the run.
    await stage.stop()
    channels = [play.channel, *(stage.guild().channel("table") for _ in range(campaigns - 1))]
    active = channels[::10]
    [(last,)] = query(stage.database, "SELECT max(number) FROM journal")
    old = {"old": play.campaign, "channel": str(play.channel.id), "guild": str(play.guild.id)}
    with closing(sqlite3.connect(stage.database)) as connection, connection:
        for number, channel in enumerate(channels[1:], 1):
            new = {"new": channel.id, "new_channel": str(channel.id), "new_guild": str(channel.guild.id)}
            for sql in _COPY:
                connection.execute(sql, old | new | {"after": last - RESTING_ENTRIES if number % 10 else 0})
    assert (await asyncio.to_thread(examine, stage.database)).faults == []
    return active


async def _command(play, channel):
    """Five in eight are writes."""
    cast = play.cast
    pc = cast.chance.choice(cast.pcs)
    command, options = cast.chance.choice(
        [
            ("chain roll", {"target": cast.after(pc).name}),
            ("bond check", {"target": pc.bonds[0]}),
            ("relationship edit", {"npc": pc.relationships[0], "note": cast.phrase()}),
            ("negotiate", {"npc": pc.contacts[0]}),
            ("reliance rest", {}),
            ("chain list", {}),
            ("sheet", {}),
            ("history", {}),
        ]
    )
    reply = await play.stage.slash(pc.user, channel, command, **options)
    assert not is_refusal(reply), reply.text
    return reply


async def _offer(play, channels, rate, seconds):
    """Each command's wait in ms, from when it was due to be sent, so that falling behind counts in full."""
    waits, chance = [], play.cast.chance

    async def send(due):
        try:
            reply = await _command(play, chance.choice(channels))
        except TimeoutError:  # Discord gave up on it.
            waits.append(inf)
        else:
            waits.append((reply.sent_at + reply.seconds - due) * 1e3)

    due = time.perf_counter()
    async with asyncio.TaskGroup() as sending:
        for _ in range(round(seconds * rate)):
            due += chance.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            sending.create_task(send(due))
    if lost := waits.count(inf):
        against("commands not answered within Discord's 3 s", lost, at_most=0)
        play.stage.violations.clear()
    play.stage.let_go()
    gc.collect()
    return waits


async def _soak(play, channels, rate, seconds):
    stage, window = play.stage, seconds / WINDOWS
    heading(f"Soak: {seconds:g} s at {rate} commands a second")
    rows = []
    for number in range(1, WINDOWS + 1):
        before, stolen = stage.cpu(), watch_stolen()
        waits = await _offer(play, channels, rate, window)
        cpu, wal = (stage.cpu() - before) / len(waits) * 1e3, _mib(Path(f"{stage.database}-wal"))
        p50, p99 = percentile(waits, 50), percentile(waits, 99)
        rows.append((round(number * window), stage.resident(), wal, p50, p99, cpu, stolen() * 100))
    print_table(("seconds", "resident MiB", "WAL MiB", "p50 ms", "p99 ms", "CPU ms a command", "% stolen"), *rows)
    _, resident, wal, *_ = zip(*rows, strict=True)
    against("resident memory at the end ÷ at half-time", resident[-1] / resident[WINDOWS // 2 - 1], at_most=1.05)
    against("largest WAL, MiB", max(wal), at_most=16)


def _mib(path):
    return path.stat().st_size / 2**20
