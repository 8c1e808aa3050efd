"""/sheet and /odds: one PC, as each mechanic sees them."""

from bot.actions.access import Access
from bot.actions.act import Act
from bot.actions.action import command
from bot.actions.lookup import Watching
from bot.messages.cards import Card
from cogs.overview.map import map_
from cogs.overview.wording import sections, strongest_first, tie_line
from rules.table.campaign import Player


@command(Access.TABLE)
def sheet(act: Act, character: Watching) -> Card:
    """See everything that a character has."""
    inward = (tie for tie in act.ledger.ties(character.id) if tie.target == character.id and not tie.mutual)
    lines = sections(
        [
            *((mechanic.heading, mechanic.sheet(act, character)) for mechanic in act.bot.mechanics),
            ("👥 **Ties from others**", [tie_line(act, tie, about=character.id) for tie in strongest_first(inward)]),
        ]
    )
    player = act.ledger.find(Player, character.player)
    footer = "Retired" if character.retired else f"Played by {player.name}" if player else ""
    if not lines:
        mine = character.player == act.user.id and not character.retired
        firsts = [step for mechanic in act.bot.mechanics for step in mechanic.first_steps(act, character)]
        return Card(character.name, ["No ties yet. `/help` shows what there is."], firsts * mine, footer=footer)
    controls = [odds.button("Odds", character=character.id), map_.button("Map", focus=character.id)]
    return Card(character.name, lines, controls, footer=footer, shareable=True)


@command(Access.TABLE)
def odds(act: Act, character: Watching) -> Card:
    """See the exact chances of a character's rolls."""
    lines = sections((mechanic.heading, mechanic.odds(act, character)) for mechanic in act.bot.mechanics)
    return Card(
        f"{character.name}'s odds", lines or ["Nothing to roll yet. `/help` shows what there is."], shareable=True
    )
