"""/sheet and /odds: one PC, as each mechanic sees them."""

from bot.cog import Cog, mechanics
from bot.commands.access import Access
from bot.commands.action import command
from bot.commands.context import Context
from bot.commands.lookup import Watching
from bot.messages.cards import Card
from cogs.common.mechanics import first_steps
from cogs.common.ties import sections, strongest_first, tie_line
from cogs.map.command import map_
from rules.table.campaign import Player
from rules.table.mechanics import ties_in_play


@command(Access.TABLE)
def sheet(ctx: Context, character: Watching) -> Card:
    """See everything that a character has."""
    inward = (tie for tie in ties_in_play(ctx.draft, character.id) if tie.target == character.id and not tie.mutual)
    lines = sections(
        [
            *((mechanic.heading, mechanic.sheet(ctx, character)) for mechanic in mechanics(ctx)),
            ("👥 **Ties from others**", [tie_line(ctx, tie, about=character.id) for tie in strongest_first(inward)]),
        ]
    )
    player = ctx.draft.find(Player, character.player)
    footer = "Retired" if character.retired else f"Played by {player.name}" if player else ""
    if not lines:
        mine = ctx.speaks_for(character.player) and not character.retired
        firsts = first_steps(ctx, character) if mine else []
        return Card(character.name, ["No ties yet. `/help` shows what there is."], firsts, footer=footer)
    controls = [odds.button("Odds", character=character.id), map_.button("Map", focus=character.id)]
    return Card(character.name, lines, controls, footer=footer, shareable=True)


@command(Access.TABLE)
def odds(ctx: Context, character: Watching) -> Card:
    """See the exact chances of a character's rolls."""
    lines = sections((mechanic.heading, mechanic.odds(ctx, character)) for mechanic in mechanics(ctx))
    return Card(
        f"{character.name}'s odds", lines or ["Nothing to roll yet. `/help` shows what there is."], shareable=True
    )


class SheetCog(Cog, name="Sheet"):
    """Offers this module's actions."""
