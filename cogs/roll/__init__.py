"""/roll"""

from bot.cog import Cog
from cogs.roll import command


class RollCog(Cog, name="Roll"):
    modules = (command,)
