"""/campaign"""

import discord
from discord.ext import commands

from bot.cog import Cog
from cogs.campaign import archive, create, export, import_, list, restore
from cogs.campaign.welcome import greet


class CampaignCog(Cog, name="Campaign"):
    modules = (
        create,
        archive,
        export,
        import_,
        list,
        restore,
    )

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await greet(guild, self.bot.command_ids)
