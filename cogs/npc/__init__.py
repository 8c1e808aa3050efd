"""/npc"""

from bot.cog import Cog
from cogs.npc import edit, merge
from cogs.npc.guards import GUARDS


class NpcCog(Cog, name="Npc"):
    modules = (
        edit,
        merge,
    )
    guards = GUARDS
