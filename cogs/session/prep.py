"""/session prep: what a GM should have in mind."""

import asyncio
from collections.abc import Sequence

from bot.cog import mechanics
from bot.commands.access import Access
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from bot.messages.failures import report
from bot.messages.text import shorten
from cogs.common.ties import Section, sections, strongest_first, tie_line
from cogs.session.lifecycle import session as session_group
from data.mentions import mentioned_since
from rules.core.records import Tie
from rules.table.cast import Merged, Npc, party
from rules.table.sessions import Session

QUIET_FOR = 3  # Sessions.
QUIET_SHOWN = 10
WAITING = "Your prep for this session is ready, but I can't DM you. Read it with `/session prep`."


@session_group.command(Access.GM)
async def prep(ctx: Context) -> Card:
    """See what to have in mind for the next session: unused dice, loose ends and ties gone quiet."""
    return _card(ctx, [*_from_mechanics(ctx, private=True), await _gone_quiet(ctx)])


def send(ctx: Context) -> asyncio.Task[None] | None:
    """Brief the GMs as a session begins.

    An action cannot read the journal once it has changed something, so a task adds the quiet ties afterwards.
    """
    parts, session = _from_mechanics(ctx, private=not ctx.campaign.report_channel), ctx.session
    key = f"prep {ctx.number}"

    def brief(ctx: Context, parts: Sequence[Section]) -> None:
        if any(lines for _, lines in parts):
            ctx.brief_gms(_card(ctx, parts), key=key, if_closed=WAITING, read_with=prep)

    async def complete(later: Context) -> None:
        if later.draft.find(Session) == session:  # Or else the start was never committed.
            brief(later, [*parts, await _gone_quiet(later)])

    async def afterwards() -> None:
        try:
            async with ctx.campaigns.hold(ctx.campaign_id) as held:
                await ctx.carry_on_unnamed(held, complete)
        except Exception as error:
            report(error, prep.name)

    brief(ctx, parts)
    return asyncio.create_task(afterwards()) if session.last_ended > QUIET_FOR else None


def _card(ctx: Context, parts: Sequence[Section]) -> Card:
    title = f"{shorten(ctx.campaign.name, 60)}: prep for session {ctx.session.next_to_end}"
    return Card(title, sections(parts) or ["Nothing is waiting for you."], colour=Colour.MIXED)


def _from_mechanics(ctx: Context, *, private: bool) -> list[Section]:
    return [(mechanic.heading, mechanic.prep(ctx, private=private)) for mechanic in mechanics(ctx)]


async def _gone_quiet(ctx: Context) -> Section:
    quiet = strongest_first(await _quiet_ties(ctx))
    lines = [tie_line(ctx, tie) for tie in quiet[:QUIET_SHOWN]]
    if len(quiet) > QUIET_SHOWN:
        lines.append(f"Those are the strongest {QUIET_SHOWN} of {len(quiet)}.")
    return f"💤 **Quiet for {QUIET_FOR} sessions**", lines


async def _quiet_ties(ctx: Context) -> list[Tie]:
    """A tie to an NPC comes up whenever the NPC does, and one between PCs when both are named together."""
    since = ctx.session.last_ended - QUIET_FOR + 1
    if since <= 1:
        return []
    mentions = await mentioned_since(ctx.database, ctx.campaign_id, since)
    named = mentions.names | {merged.into for merged in ctx.draft.all(Merged) if merged.old in mentions.names}
    playing = {pc.id for pc in party(ctx.draft)}
    # A hidden NPC is not meant to come up, and a report channel may have players in it.
    unheard_of = {npc.id for npc in ctx.draft.all(Npc) if not npc.hidden} - named

    def is_quiet(tie: Tie) -> bool:
        if tie.source is None or tie.target not in playing:
            return tie.target in unheard_of and (tie.source is None or tie.source in playing)
        return tie.source in playing and not mentions.together(tie.source, tie.target)

    return list(filter(is_quiet, ctx.draft.ties()))
