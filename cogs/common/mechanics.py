"""What the table's own commands say of the mechanics."""

from collections.abc import Sequence

from bot.cog import Mechanic, every_mechanic, mechanics
from bot.commands.context import Context
from bot.messages.cards import Control
from rules.core.names import part_matches
from rules.core.refusal import Refusal
from rules.favors import MECHANIC as FAVORS
from rules.relationships import MECHANIC as RELATIONSHIPS
from rules.relationships.house_rules import RollAt, dice_rules
from rules.table.cast import Character
from rules.table.mechanics import is_on

# Settings that are stored in the `Campaign` record, though each matters to only one mechanic.
_CAMPAIGN_SETTINGS = {RELATIONSHIPS: ("dice", "withhold_minutes"), FAVORS: ("checks",)}


def mechanic_called(name: str, among: Sequence[Mechanic]) -> Mechanic:
    """The mechanic with this key, which buttons carry, or with this title or a part of it, which people type."""
    titles = [each.title for each in among]
    found = [each for each in among if each.key == name.lower()]
    found = found or [among[index] for index in part_matches(name, titles)]
    if len(found) != 1:
        raise Refusal(f"“{name}” is not one of: {', '.join(titles)}.")
    return found[0]


def first_steps(ctx: Context, pc: Character) -> list[Control]:
    return [step for mechanic in mechanics(ctx) for step in mechanic.first_steps(ctx, pc)]


def has_closing_rolls(ctx: Context) -> bool:
    return is_on(ctx.draft, RELATIONSHIPS) and dice_rules(ctx.draft).roll_at is RollAt.END


def settings_out_of_play(ctx: Context) -> dict[str, Mechanic]:
    """The options of /campaign settings that belong to a mechanic that is off, each with that mechanic."""
    return {
        name: mechanic
        for mechanic in every_mechanic(ctx)
        if not mechanic.is_on(ctx)
        for name in (*_CAMPAIGN_SETTINGS.get(mechanic.key, ()), *(each.name for each in mechanic.settings))
    }
