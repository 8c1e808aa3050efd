"""/npc: the cast that every mechanic shares."""

from bot.cog import Cog
from cogs.npc import add, describe, edit, merge, paste, remove, show, tie
from cogs.npc import list as list_
from cogs.npc.guards import GUARDS


class NpcCog(Cog, name="Npc"):
    modules = (add, show, edit, list_, tie, merge, remove, describe, paste)
    guards = GUARDS
