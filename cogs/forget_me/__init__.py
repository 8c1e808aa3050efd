"""/forget-me"""

from bot.cog import Cog
from cogs.forget_me import command


class ForgetMeCog(Cog, name="ForgetMe"):
    modules = (command,)
