"""/forget-me"""

from discord.ext import commands

from bot.cog import Cog
from cogs.forget_me import command


class ForgetMeCog(Cog, name="ForgetMe"):
    modules = (command,)

    @commands.Cog.listener()
    async def on_user_forgotten(self) -> None:
        """Posts that follow the campaign may still show their name."""
        self.bot.outbox_worker.live.wake()
