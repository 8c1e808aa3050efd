"""The Discord client, and the parts that it holds together."""

import asyncio
from collections.abc import Sequence
from functools import partial
from random import Random, SystemRandom
from typing import Any
from weakref import WeakSet

import discord
from discord import app_commands
from discord.ext import commands

from bot import garbage
from bot.cog import Cog, Mechanic
from bot.delivery.alarm import Alarm
from bot.delivery.brief_calls import delete_lapsed
from bot.delivery.outbox_worker import OutboxWorker
from bot.delivery.timers import Timers
from bot.interactions.first_response import Express
from bot.interactions.router import Router
from bot.interactions.slash import Tree
from bot.interactions.syncing import sync_commands
from data.campaigns import Campaigns
from data.database import Database

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
FINISHING_SECONDS = 8
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Bondkeeper(commands.AutoShardedBot):
    def __init__(self, database: Database, cogs: Sequence[type[Cog]], chance: Random | None = None) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            member_cache_flags=discord.MemberCacheFlags.none(),
            chunk_guilds_at_startup=False,
        )
        self.database = database
        self.chance = chance or SystemRandom()
        self.campaigns = Campaigns(database)
        self.router = Router(self)
        self.outbox_worker = OutboxWorker(self)
        self.timers = Timers(self)
        self.express: Express | None = None  # A simulated Discord has no address to send to.
        self.command_ids: dict[str, str] = {}
        self.all_cogs = [cog(self) for cog in cogs]
        self.mechanics = [cog for cog in self.all_cogs if isinstance(cog, Mechanic)]
        self.watchers = [cog for cog in self.all_cogs if cog.watches]
        self.guards = {action.name: guard for cog in self.all_cogs for action, guard in cog.guards.items()}
        self.brief_calls = Alarm(partial(delete_lapsed, database))
        self.chores: list[Alarm] = [self.brief_calls]  # Looked at on each connection, and stopped with the bot.
        self._in_flight: WeakSet[asyncio.Task[object]] = WeakSet()

    async def setup_hook(self) -> None:
        await self.campaigns.load_places()
        for cog in self.all_cogs:
            await self.add_cog(cog)
        self.command_ids = await sync_commands(self.tree, self.database)
        self._catch_up()

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """A command is also announced as two events that nothing here needs, and one would start a task."""
        if event != "socket_event_type" and (event != "interaction" or args[0].type in _CONTROLS):
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self.begin_answer()
        await self.router.control(interaction)

    async def on_connect(self) -> None:
        self._catch_up(*self.chores)

    async def on_resumed(self) -> None:
        self._catch_up(*self.chores)

    def begin_answer(self) -> None:
        """Have `close` wait for the calling task, and tidy up after it if nobody else is waiting."""
        if task := asyncio.current_task():
            if not self._in_flight and garbage.has_piled_up():
                task.add_done_callback(garbage.collect)
            self._in_flight.add(task)

    async def close(self) -> None:
        """Take no more actions, and let those in flight commit and answer."""
        await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if in_flight := set(self._in_flight):
            _, overdue = await asyncio.wait(in_flight, timeout=FINISHING_SECONDS)
            for task in overdue:
                task.cancel()
        await self.timers.alarm.stop()
        await asyncio.gather(self.outbox_worker.stop(), *(chore.stop() for chore in self.chores))
        await super().close()

    def _catch_up(self, *chores: Alarm) -> None:
        """A sleep does not count the time that a host spends suspended, so look again at each connection."""
        for alarm in (self.timers.alarm, self.outbox_worker.alarm, *chores):
            alarm.set(discord.utils.utcnow())
