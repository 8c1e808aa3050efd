"""Serves the demo's page on 127.0.0.1 until it is told to stop."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from simcord import Env, SetupError

from bot.client import Bondkeeper
from bot.cog import Cog
from bot.host.demo import clock, story
from bot.host.demo.stage import ScriptedDice, Stage
from bot.host.errors import HostError
from bot.host.process import unless_stopped
from data.database import Database, open_database

SETTLE_SECONDS = 30  # A slow machine is no reason to fail.

_GUIDE = """\
The demo is at {url}
  Type / for the commands, and use "Viewing as" to be the GM or another player.
  DMs appear in the channel, to their recipient only. /skip-ahead moves the clock.
Nothing is kept. Ctrl-C stops it."""


async def show(cogs: Sequence[type[Cog]], stopping: asyncio.Event, *, empty: bool, port: int, browse: bool) -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="bondkeeper-demo-")))
        database = await stack.enter_async_context(open_database(folder / "demo.db"))
        stage = await stack.enter_async_context(staged(database, cogs, empty=empty))
        gm, *players = (seat.member for seat in stage.seats)
        viewers = [gm, *players] if empty else [*players, gm]  # The page opens as whoever has the next move.
        preview = stage.env.preview(stage.channel, viewers=viewers, layout="channel", port=port)
        try:
            await stack.enter_async_context(preview)
        except SetupError as error:
            if isinstance(error.__cause__, OSError):
                raise HostError(f"Port {port} is not free, so choose another or leave out --port.") from None
            raise HostError(str(error)) from None
        print(_GUIDE.format(url=preview.url))
        if browse:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
        closed = asyncio.create_task(preview.wait_closed())  # The page has a button for that.
        closed.add_done_callback(lambda _: stopping.set())
        ticking = asyncio.create_task(clock.keep_time(stage.env, preview, database))
        await unless_stopped(stopping, ticking)
        with suppress(asyncio.CancelledError):
            await ticking


@asynccontextmanager
async def staged(database: Database, cogs: Sequence[type[Cog]], *, empty: bool) -> AsyncIterator[Stage]:
    dice = ScriptedDice()
    bot = Bondkeeper(database, cogs, dice)
    bot.outbox_worker.paced = False
    env = Env(bot, shard_count=1, settle_timeout=SETTLE_SECONDS)
    env.backend.bot_user.name = "Bondkeeper"
    bot.tree.add_command(clock.skip_ahead(env))
    clock.set_back(env, timedelta() if empty else story.LENGTH)
    await env.start()
    try:
        stage = Stage(env, dice)
        await env.settle()
        if empty:  # The bot joined before there was a channel to greet.
            bot.dispatch("guild_join", bot.guilds[0])
            await env.settle()
        else:
            await story.play(stage)
        yield stage
    finally:
        await env.shutdown()
