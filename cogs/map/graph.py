"""How the map looks. It is as many points wide as a phone is pixels, so a font's size here is its size there."""

import html
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import json

from cogs.map.layout import LOOSE_COLUMNS, Label, lay_out
from rules.core.records import Tie, Tone

WIDTH = 390
MARGIN = 4
LARGEST = "8,20"  # In inches. Only a party of dozens is scaled down to fit.
SHARPNESS = 3  # Pixels to a point.
FONT = "Roboto Condensed,"  # Without the comma, Pango reads "Condensed" as a style and finds no such family.
INK = "#1e1f22"

LINES = {
    Tone.WARM: ("#17703f", "solid"),
    Tone.MIXED: ("#975a00", "dashed"),
    Tone.HOSTILE: ("#c02323", "solid"),
    Tone.NEUTRAL: ("#535a66", "solid"),
}
FILLS = {Tone.WARM: "#cdeed9", Tone.MIXED: "#ffe7b3", Tone.HOSTILE: "#fad4d4", Tone.NEUTRAL: "#e9eaed"}
CHARACTER_FILL = "#c3d0ff"

Attributes = dict[str, Any]


class Box(NamedTuple):
    """A name on the map."""

    name: str
    caption: str = ""  # Small words under it.
    is_character: bool = False
    tone: Tone = Tone.NEUTRAL  # Of the party's standing with them.
    focused: bool = False


class Column(NamedTuple):
    middle: float
    width: float


class Lettering(NamedTuple):
    """A size of lettering, and how much of it fits in a box."""

    size: int
    letters: int  # In a row.
    rows: int


LEFT, CENTRE, RIGHT = Column(44, 88), Column(174, 78), Column(324, 116)
CHARACTER, NPC, CAPTION, TIE = Lettering(15, 11, 3), Lettering(15, 16, 2), Lettering(11, 23, 2), Lettering(12, 15, 2)
ARROW = 7


def graph_of(boxes: Mapping[int, Box], ties: Sequence[Tie]) -> bytes:
    """What renderer.py takes. Nodes go by id, so users' words reach Graphviz only as escaped labels."""
    characters = {who for who, box in boxes.items() if box.is_character}
    only_npcs = not characters and bool(ties)  # Some then stand in the narrower column.
    texts = {who: _box_text(box, CHARACTER if box.is_character or only_npcs else NPC) for who, box in boxes.items()}
    labels = [_rows(tie.label, TIE) for tie in ties]
    sized = [Label(_ends(tie), _height(rows)) for tie, rows in zip(ties, labels, strict=True)]
    layout = lay_out({who: _height(rows) + 5 for who, rows in texts.items()}, characters, sized)

    places = {who: (LEFT, down) for who, down in layout.left.items()}
    places |= {who: (RIGHT, down) for who, down in layout.right.items()}
    places |= {who: (_loose_column(index), down) for who, (index, down) in layout.loose.items()}
    nodes = {str(who): _box(box, texts[who], *places[who]) for who, box in boxes.items()}
    edges = []
    for index, (tie, rows, down) in enumerate(zip(ties, labels, layout.labels, strict=True)):
        label = f"tie {index}"
        nodes[label] = _node(rows, CENTRE, down, _height(rows)) | _label_look(tie)
        for who in _ends(tie):
            arrow = who == tie.target and not tie.mutual
            edges.append((label, str(who), _line(tie, down, *places[who], arrow=arrow)))
    for name, across in (("left edge", 0), ("right edge", WIDTH - 2 * MARGIN)):  # A sparse map keeps its scale.
        nodes[name] = {"pos": f"{across},-10", "shape": "point", "width": 0, "style": "invis"}
    graph = {"outputorder": "edgesfirst", "pad": MARGIN / 72, "dpi": 72 * SHARPNESS, "size": LARGEST}
    return json.encode({"graph": graph, "nodes": nodes, "edges": edges})


def _ends(tie: Tie) -> tuple[int, int]:
    assert tie.source is not None, "the party's ties are captions, not lines"
    return tie.source, tie.target


def _loose_column(index: int) -> Column:
    step = (WIDTH - 2 * MARGIN - RIGHT.width) / (LOOSE_COLUMNS - 1)
    return Column(RIGHT.width / 2 + index * step, RIGHT.width)


class Row(NamedTuple):
    text: str
    size: int
    bold: bool = False


def _rows(text: str, lettering: Lettering) -> list[Row]:
    """Text wrapped to its box. Fewer wide letters fit, and a long word is set smaller to keep it whole."""
    size, letters, most = lettering
    if any(unicodedata.east_asian_width(letter) == "W" for letter in text):
        letters = letters * 4 // 9
    elif sum(map(str.isupper, text)) > len(text) / 2:
        letters = letters * 4 // 5
    if letters < max(map(len, text.split()), default=0) <= letters * 5 // 4 and size > TIE.size:
        size, letters = size * 4 // 5, letters * 5 // 4
    rows = textwrap.wrap(text, letters)
    if len(rows) > most:  # Long names that differ tend to do so at an end.
        rows = [*rows[: most - 1], "…" + text[2 - letters :].lstrip()]
    return [Row(row, size) for row in rows]


def _box_text(box: Box, lettering: Lettering) -> list[Row]:
    name = [row._replace(bold=box.is_character) for row in _rows(box.name, lettering)]
    return name + _rows(box.caption, CAPTION._replace(letters=lettering.letters * lettering.size // CAPTION.size))


def _height(rows: Sequence[Row]) -> float:
    return sum(row.size for row in rows) + 3


def _node(rows: Sequence[Row], column: Column, down: float, height: float) -> Attributes:
    return {
        "label": "<{}>".format("<br/>".join(map(_markup, rows))),
        "pos": f"{column.middle},{-down}",
        "width": column.width / 72,
        "height": height / 72,
        "shape": "box",
        "fixedsize": "shape",
        "margin": 0,
        "fontname": FONT,
    }


def _markup(row: Row) -> str:
    text = html.escape(row.text).replace("\\", "\\\\")  # Graphviz expands \N and the like even in an HTML label.
    return f'<font point-size="{row.size}">{f"<b>{text}</b>" if row.bold else text}</font>'


def _box(box: Box, rows: Sequence[Row], column: Column, down: float) -> Attributes:
    return _node(rows, column, down, _height(rows) + 5) | {
        "style": "filled,rounded",
        "fillcolor": CHARACTER_FILL if box.is_character else FILLS[box.tone],
        "color": INK if box.focused else "#8a8f98",
        "penwidth": 2.5 if box.focused else 0.7,
        "fontcolor": INK,
    }


def _label_look(tie: Tie) -> Attributes:
    colour, _ = LINES[tie.tone]
    return {"style": "filled,rounded", "fillcolor": "white", "color": colour, "fontcolor": colour, "penwidth": 0.5}


def _line(tie: Tie, start: float, column: Column, end: float, *, arrow: bool) -> Attributes:
    """A curve from a tie's label to one of its two names."""
    way = 1 if column.middle > CENTRE.middle else -1
    first, tip = CENTRE.middle + way * CENTRE.width / 2, column.middle - way * column.width / 2
    last = tip - way * ARROW if arrow else tip
    bend = (first + last) / 2
    curve = f"{first},{-start} {bend},{-start} {bend},{-end} {last},{-end}"
    colour, style = LINES[tie.tone]
    return {
        "pos": f"e,{tip},{-end} {curve}" if arrow else curve,
        "dir": "forward" if arrow else "none",
        "arrowsize": 0.6,
        "color": colour,
        "style": style,
        "penwidth": 0.9 + 1.5 * tie.strength,
    }
