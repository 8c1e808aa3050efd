"""The ties that have not come up in the story lately."""

from collections import defaultdict
from collections.abc import Container, Sequence

from bot.commands.context import Context
from data.mentions import mentioned_since
from rules.core.records import Tie
from rules.table.cast import Merged, Npc, party
from rules.table.mechanics import ties_in_play
from rules.table.sessions import attended

QUIET_FOR = 3  # Sessions.


async def quiet_ties(ctx: Context) -> list[Tie]:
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
