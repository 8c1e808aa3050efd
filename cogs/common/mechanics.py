"""What the table's own commands say of the mechanics."""

from collections.abc import Sequence

from bot.cog import Mechanic
from rules.core.names import part_matches
from rules.core.refusal import Refusal


def mechanic_called(name: str, among: Sequence[Mechanic]) -> Mechanic:
    """The mechanic with this key, which buttons carry, or with this title or a part of it, which people type."""
    titles = [each.title for each in among]
    found = [each for each in among if each.key == name.lower()]
    found = found or [among[index] for index in part_matches(name, titles)]
    if len(found) != 1:
        raise Refusal(f"“{name}” is not one of: {', '.join(titles)}.")
    return found[0]
