"""/sheet and /odds"""

from bot.cog import Cog
from cogs.sheet import command, controls


class SheetCog(Cog, name="Sheet"):
    modules = (command, controls)
    member_commands = (("Sheet", command.sheet),)
