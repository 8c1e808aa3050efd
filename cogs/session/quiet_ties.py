"""Looks up in the journal which ties are quiet."""

from bot.commands.context import Context
from data.mentions import mentioned_since
from rules.core.records import Tie
from rules.table.quiet_ties import ties_to_judge, unmentioned


async def quiet_ties(ctx: Context) -> list[Tie]:
    quiet: list[Tie] = []
    for since, ties in ties_to_judge(ctx.draft).items():
        quiet += unmentioned(ctx.draft, ties, await mentioned_since(ctx.database, ctx.campaign_id, since))
    return quiet
