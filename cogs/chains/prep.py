"""Chains in a GM's prep."""

from bot.cog import Prep
from bot.commands.context import Context
from bot.messages.text import counted
from cogs.chains.cards import both_ends_line
from rules.chains.chain import Chain, needs_attention


def prep_of(ctx: Context) -> Prep:
    details = [both_ends_line(ctx, each) for each in ctx.draft.all(Chain) if needs_attention(each)]
    return Prep(also=[f"{counted(len(details), 'chain')} choking or at full heat"] if details else [], details=details)
