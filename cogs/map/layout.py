"""Where things go on the map: names down both sides, and each tie's label between them.

Every name and label has a place of its own in its column, so none can cover another however many there are.
"""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

NAME_GAP = 5
LABEL_GAP = 3
LOOSE_COLUMNS = 3
ROOMY_LABEL, ROOMY_HEIGHT = 40, 420  # A map with few ties spreads them out, up to this height.

K = TypeVar("K")


class Label(NamedTuple):
    ends: tuple[int, int]
    height: float


class Layout(NamedTuple):
    """How far down the middle of each thing is, in points."""

    left: dict[int, float]
    right: dict[int, float]
    labels: list[float]
    loose: dict[int, tuple[int, float]]  # NPCs with no line go in a grid at the foot. This also has their column.


def lay_out(heights: Mapping[int, float], characters: Collection[int], labels: Sequence[Label]) -> Layout:
    """`heights` has every name's box, in the order in which the characters should stand."""
    joined = {who for label in labels for who in label.ends}
    left, right = _sides([who for who in heights if who in joined or who in characters], characters, labels)
    height = max(
        min(ROOMY_LABEL * len(labels), ROOMY_HEIGHT),
        sum(label.height + LABEL_GAP for label in labels),
        *(sum(heights[who] + NAME_GAP for who in side) for side in (left, right)),
    )
    down = _spaced(left, heights, height)
    down |= _spaced(_facing(right, down, labels), heights, height)
    # Labels keep close to their end on the left, so each character's are together.
    pull = dict.fromkeys(left, 3) | dict.fromkeys(right, 1)
    level = {
        index: fmean([down[who] for who in label.ends], [pull[who] for who in label.ends])
        for index, label in enumerate(labels)
    }
    places = _nearest(level, {index: label.height + LABEL_GAP for index, label in enumerate(labels)}, height)
    return Layout(
        {who: down[who] for who in left},
        {who: down[who] for who in right},
        [places[index] for index in range(len(labels))],
        _grid([who for who in heights if who not in down], heights, top=height + 2 * NAME_GAP),
    )


def _sides(names: list[int], characters: Collection[int], labels: Sequence[Label]) -> tuple[list[int], list[int]]:
    """Characters go on the left and NPCs on the right. If there is only one sort, they share both sides."""
    left, right = [who for who in names if who in characters], [who for who in names if who not in characters]
    if left and right:
        return left, right
    left, right = [], []
    for who in names:
        near = _neighbours(who, labels)
        # Each joins the side with fewer of their neighbours, so that most lines cross the page.
        min(left, right, key=lambda side: (sum(other in side for other in near), len(side))).append(who)
    return left, right


def _neighbours(who: int, labels: Sequence[Label]) -> list[int]:
    return [other for label in labels if who in label.ends for other in label.ends if other != who]


def _facing(names: list[int], opposite: Mapping[int, float], labels: Sequence[Label]) -> list[int]:
    """Names in the order of those they are tied to, so that few lines cross."""
    level: dict[int, float] = {}
    for placed in (opposite, level):  # Those with no tie across the page follow their neighbours on this side.
        for who in names:
            if who not in level and (near := [placed[other] for other in _neighbours(who, labels) if other in placed]):
                level[who] = fmean(near)
    return sorted(names, key=lambda who: level.get(who, float("inf")))


def _spaced(names: list[int], heights: Mapping[int, float], height: float) -> dict[int, float]:
    """Boxes spread evenly down a column."""
    spare, top, middles = height - sum(heights[who] for who in names), 0.0, {}
    for who in names:
        room = heights[who] + spare / len(names)
        middles[who] = top + room / 2
        top += room
    return middles


def _nearest(wanted: Mapping[K, float], heights: Mapping[K, float], height: float) -> dict[K, float]:
    """Boxes in a column, each as near to where it is wanted as the others allow."""
    top, still_to_place, middles = 0.0, sum(heights.values()), {}
    for key in sorted(wanted, key=wanted.__getitem__):
        top = min(max(top, wanted[key] - heights[key] / 2), height - still_to_place)
        middles[key] = top + heights[key] / 2
        top += heights[key]
        still_to_place -= heights[key]
    return middles


def _grid(names: list[int], heights: Mapping[int, float], top: float) -> dict[int, tuple[int, float]]:
    places: dict[int, tuple[int, float]] = {}
    for start in range(0, len(names), LOOSE_COLUMNS):
        row = names[start : start + LOOSE_COLUMNS]
        tallest = max(heights[who] for who in row)
        places |= {who: (column, top + tallest / 2) for column, who in enumerate(row)}
        top += tallest + NAME_GAP
    return places
