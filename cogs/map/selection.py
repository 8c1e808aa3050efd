"""What goes on a map, when there is more than a phone can show."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cogs.common.ties import strongest_first
from cogs.map.layout import LOOSE_COLUMNS
from rules.core.records import Tie

MAX_LINES = 30
MAX_NPCS = 16  # With a line.
MAX_ROWS = 19  # Of NPCs, with those who have only a standing, who go three to a row.


class Selection(NamedTuple):
    names: list[int]
    lines: list[Tie]
    standings: list[Tie]  # The whole party's ties, which are written on the NPC.

    @property
    def ties(self) -> list[Tie]:
        return [*self.lines, *self.standings]


def around(focus: int, ties: Sequence[Tie]) -> list[Tie]:
    """One name's ties, and those among its neighbours."""
    near = {None, focus, *(who for tie in ties if focus in _ends(tie) for who in _ends(tie))}
    return [tie for tie in ties if tie.source in near and tie.target in near]


def select(ties: Sequence[Tie], always: Sequence[int], characters: Collection[int], focus: int | None) -> Selection:
    """The names that are `always` drawn, then as many ties as fit: the focus's, the characters', and the rest."""
    names = dict.fromkeys(always)
    npcs = {who for who in always if who not in characters}
    lines: list[Tie] = []

    def rank(tie: Tie) -> tuple[bool, bool]:
        return focus not in _ends(tie), tie.source not in characters

    for tie in sorted(_in_turns(tie for tie in ties if tie.source is not None), key=rank):
        ends = [who for who in _ends(tie) if who is not None]
        if len(more := npcs.union(who for who in ends if who not in characters)) <= MAX_NPCS:
            npcs = more
            names |= dict.fromkeys(ends)
            lines.append(tie)
        if len(lines) == MAX_LINES:
            break
    standings = strongest_first(tie for tie in ties if tie.source is None)
    loose = [tie.target for tie in standings if tie.target not in names]
    names |= dict.fromkeys(loose[: LOOSE_COLUMNS * (MAX_ROWS - len(npcs))])
    return Selection(list(names), lines, [tie for tie in standings if tie.target in names])


def _ends(tie: Tie) -> tuple[int | None, int]:
    return tie.source, tie.target


def _in_turns(ties: Iterable[Tie]) -> list[Tie]:
    """Everyone's strongest tie, then everyone's second, and so on."""
    taken: Counter[int | None] = Counter()
    turns = []
    for tie in strongest_first(ties):
        turns.append((taken[tie.source], tie))
        taken[tie.source] += 1
    return [tie for _, tie in sorted(turns, key=lambda turn: turn[0])]
