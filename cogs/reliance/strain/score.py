"""/strain score"""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number
from bot.messages.cards import Card
from bot.messages.text import counted
from cogs.reliance.cards import change_lines, getting_points
from cogs.reliance.strain.group import strain
from rules.reliance.motivations import MAX_SCORE
from rules.reliance.points import MAX_LEVEL
from rules.reliance.strain import set_score


@strain.command(Access.TABLE, form="Strain Score")
def score(
    ctx: Context,
    character: Playing,
    value: Annotated[int, Number("Your Strain Score: two ability scores, added", 1, MAX_SCORE)],
    level: Annotated[int | None, Number("Your level, so that I can say when a severance is due", 1, MAX_LEVEL)] = None,
) -> Card:
    """Type in your Strain Score, which is how many points each rest gives."""
    change = set_score(ctx.draft, character, value, level)
    before, after = change
    was = f"{before.strain.score} → " if before.strain.score not in (0, value) else ""
    at_level = f", at level {after.strain.level}" if after.strain.level else ""
    ctx.record(f"$pc set the Strain Score: {was}{value}{at_level}.", pc=character)
    lines = [f"Strain Score: {was}**{value}**{at_level}", *change_lines(change)]
    lines.append(f"The next `/reliance rest` gives {counted(value, 'point')}.")
    return Card(f"{character.name}'s Reliance", lines, getting_points(after))
