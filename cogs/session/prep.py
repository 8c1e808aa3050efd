"""/session prep: what a GM should have in mind."""

from collections import defaultdict
from collections.abc import Container, Sequence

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
from rules.table.mechanics import ties_in_play
from rules.table.sessions import attended, next_number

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
        ctx.brief_gms(
            _card(ctx, parts), key=f"prep {ctx.number}", if_closed=WAITING, read_with=prep, session=ctx.session.number
        )


def _card(ctx: Context, parts: Sequence[Section]) -> Card:
    number = ctx.session.number if ctx.session.running else next_number(ctx.draft)
    title = f"{shorten(ctx.campaign.name, 60)}: prep for session {number}"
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
    """Each character's ties are judged over the sessions that their player was at, and the party's over them all."""
    players = {pc.id: pc.player for pc in party(ctx.draft)}
    starts = {player: _quiet_since(ctx, player) for player in {None, *players.values()}}
    judged: defaultdict[int, list[Tie]] = defaultdict(list)
    for tie in ties_in_play(ctx.draft):
        if (tie.source is None or tie.source in players) and (since := starts[players.get(tie.source or 0)]):
            judged[since].append(tie)
    return [tie for since, ties in judged.items() for tie in await _unmentioned(ctx, ties, since, players)]


def _quiet_since(ctx: Context, player: str | None) -> int | None:
    """The first of a player's last few sessions, if they have been at more than those."""
    past = [session.number for session in attended(ctx.draft, player) if not session.running]
    return min(past[-QUIET_FOR:]) if len(past) > QUIET_FOR else None


async def _unmentioned(ctx: Context, ties: Sequence[Tie], since: int, playing: Container[int]) -> list[Tie]:
    """A tie to an NPC comes up whenever the NPC does, and one between PCs when both are named together."""
    mentions = await mentioned_since(ctx.database, ctx.campaign_id, since)
    named = mentions.names | {merged.into for merged in ctx.draft.all(Merged) if merged.old in mentions.names}
    # A hidden NPC is not meant to come up, and a report channel may have players in it.
    unheard_of = {npc.id for npc in ctx.draft.all(Npc) if not npc.hidden} - named

    def is_quiet(tie: Tie) -> bool:
        if tie.source is None or tie.target not in playing:
            return tie.target in unheard_of
        return not mentions.together(tie.source, tie.target)

    return list(filter(is_quiet, ties))
