"""/map"""

from bot.cog import Cog
from cogs.map import command


class MapCog(Cog, name="Map"):
    modules = (command,)
