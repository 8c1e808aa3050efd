"""/session prep: what a GM should have in mind."""

from collections.abc import Sequence

from bot.cog import mechanics
from bot.commands.access import Access
from bot.commands.context import Context
from bot.messages.cards import Card, Colour
from bot.messages.text import shorten
from cogs.common.ties import Section, sections, strongest_first, tie_line
from cogs.session.group import session
from data.mentions import mentioned_since
from rules.core.records import Tie
from rules.table.cast import Merged, Npc, party

QUIET_FOR = 3  # Sessions.
QUIET_SHOWN = 10
WAITING = "Your prep for this session is ready, but I can't DM you. Read it with `/session prep`."


@session.command(Access.GM)
async def prep(ctx: Context) -> Card:
    """See what to have in mind for the next session: unused dice, loose ends and ties gone quiet."""
    return _card(ctx, await _sections(ctx, private=True))


async def send(ctx: Context) -> None:
    """Brief the GMs as a session begins, if there is anything to say."""
    parts = await _sections(ctx, private=not ctx.campaign.report_channel)
    if any(lines for _, lines in parts):
        ctx.brief_gms(_card(ctx, parts), key=f"prep {ctx.number}", if_closed=WAITING, read_with=prep)


def _card(ctx: Context, parts: Sequence[Section]) -> Card:
    title = f"{shorten(ctx.campaign.name, 60)}: prep for session {ctx.session.next_to_end}"
    return Card(title, sections(parts) or ["Nothing is waiting for you."], colour=Colour.MIXED)


async def _sections(ctx: Context, *, private: bool) -> list[Section]:
    from_mechanics = [(mechanic.heading, mechanic.prep(ctx, private=private)) for mechanic in mechanics(ctx)]
    return [*from_mechanics, await _gone_quiet(ctx)]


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
