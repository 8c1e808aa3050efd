"""Views that draw on every mechanic and name none."""

import asyncio

from bot.cog import Cog
from bot.commands.context import Context
from cogs.overview import leaving, prep  # noqa: F401  (They add to /npc and /session.)
from cogs.overview.guards import GUARDS
from cogs.overview.help import help_
from cogs.overview.map import map_
from cogs.overview.npcs import npc_group
from cogs.overview.roll import roll
from cogs.overview.sheet import odds, sheet


class Overview(Cog):
    slash = (sheet, npc_group, map_, odds, roll, help_)
    guards = GUARDS

    async def cog_load(self) -> None:
        await super().cog_load()
        self._finishing: set[asyncio.Task[None]] = set()

    async def cog_unload(self) -> None:
        await asyncio.gather(*self._finishing)

    def session_began(self, ctx: Context) -> None:
        if finishing := prep.send(ctx):
            self._finishing.add(finishing)
            finishing.add_done_callback(self._finishing.discard)
