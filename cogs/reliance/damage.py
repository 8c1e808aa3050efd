"""The Strain Score, and taking and healing strain damage."""

from typing import Annotated

from bot.commands.access import Access
from bot.commands.context import Context
from bot.commands.lookup import Playing
from bot.commands.options import Number
from bot.messages.cards import Card, Colour, RefusalWithButtons
from bot.messages.text import counted
from cogs.reliance.cards import change, due_words, getting_points, keep
from cogs.reliance.groups import strain
from cogs.reliance.lookup import Losing
from cogs.reliance.losing import losing_controls, owed_lines
from cogs.reliance.severing import due_controls, fall_due, gms_to_tell
from rules.core.refusal import Refusal
from rules.reliance.motivations import MAX_SCORE
from rules.reliance.points import MAX_DAMAGE, MAX_LEVEL, Holdings, damaged, holdings_of
from rules.reliance.severances import due_from, healed, rescored, stirred
from rules.table.cast import Character

Amount = Annotated[int, Number("How much", 1, MAX_DAMAGE)]


def scored_holdings(ctx: Context, pc: Character) -> Holdings:
    held = holdings_of(ctx.draft, pc.id)
    if not held.strain.score:
        raise RefusalWithButtons(f"{pc.name} has no Strain Score yet.", *getting_points(held))
    return held


@strain.command(Access.TABLE, form="Strain Score")
def score(
    ctx: Context,
    character: Playing,
    value: Annotated[int, Number("Your Strain Score: two ability scores, added", 1, MAX_SCORE)],
    level: Annotated[int | None, Number("Your level, so that I can say when a severance is due", 1, MAX_LEVEL)] = None,
) -> Card:
    """Type in your Strain Score, which is how many points each rest gives."""
    before = holdings_of(ctx.draft, character.id)
    after = rescored(before, value, level)
    if after == before:
        raise Refusal(f"That would change nothing: {character.name}'s Strain Score is already {value}.")
    was = f"{before.strain.score} → " if before.strain.score not in (0, value) else ""
    at_level = f", at level {after.strain.level}" if after.strain.level else ""
    ctx.record(f"$pc set the Strain Score: {was}{value}{at_level}.", pc=character)
    lines = [f"Strain Score: {was}**{value}**{at_level}", *keep(ctx, before, after)]
    lines.append(f"The next `/reliance rest` gives {counted(value, 'point')}.")
    return Card(f"{character.name}'s Reliance", lines, getting_points(after))


@strain.command(Access.TABLE)
def damage(ctx: Context, character: Playing, amount: Amount, motivation: Losing = None) -> Card:
    """Take strain damage, and lose as many unspent Reliance Points."""
    before = scored_holdings(ctx, character)
    after = stirred(damaged(before, amount, motivation))
    ctx.record(f"$pc took {amount} strain damage: {before.strain.damage} → {after.strain.damage}.", pc=character)
    lines = [_gauge(before, after), *keep(ctx, before, after), *owed_lines(after)]
    controls = losing_controls(after)
    pings = [character.player] if after.strain.owed and character.player and ctx.acting_for else []
    if kind := due_from(after.strain, amount):
        due = fall_due(ctx, character, kind)
        lines.append(f"⚠️ After a hit like that, **{due_words(due)}**. The GM gives it.")
        controls += due_controls(ctx, [due])
        pings += [gm for gm in gms_to_tell(ctx) if gm not in pings]
    return Card(f"{character.name} takes {amount} strain damage", lines, controls, Colour.BAD, pings=pings)


@strain.command(Access.TABLE)
def heal(ctx: Context, character: Playing, amount: Amount) -> Card:
    """Heal strain damage. At 0, severances go dormant."""
    before = holdings_of(ctx.draft, character.id)
    after = healed(before, amount)
    ctx.record(f"$pc healed strain damage: {before.strain.damage} → {after.strain.damage}.", pc=character)
    return Card(f"{character.name} recovers", [_gauge(before, after), *keep(ctx, before, after)], colour=Colour.GOOD)


def _gauge(before: Holdings, after: Holdings) -> str:
    return f"Strain damage: {change(before.strain.damage, after.strain.damage)} (Score {after.strain.score})"
