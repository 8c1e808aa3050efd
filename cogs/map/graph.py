"""How the map looks."""

import asyncio
import html
import subprocess
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json

from cogs.common.ties import PARTY
from rules.core.records import Tie, Tone
from rules.table.cast import Character, Figure, Kind, is_hidden

FONT = "sans-serif"
NAME_WIDTH = 14  # In letters, unless that would split a word.
MAX_WIDTH = 24
TIMEOUT = 20

_RENDERER = Path(__file__).with_name("renderer.py")
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "map")  # A rush of maps takes one core, and none of the shared threads.


class Look(NamedTuple):
    word: str
    glyph: str  # For the legend.
    colour: str
    drawn_as: str


PC = Look("character", "■", "#aec0ff", "box")
WHOLE_PARTY = Look("party", "◆", "#aec0ff", "diamond")
NPCS = {
    Kind.PERSON: Look("person", "●", "#e3e5e8", "ellipse"),
    Kind.FACTION: Look("faction", "⬢", "#ffe2a0", "hexagon"),
    Kind.ORGANISATION: Look("organisation", "⬟", "#e2c9f5", "house"),
}
LINES = {
    Tone.WARM: Look("warm", "━━", "#1a7f4b", "solid"),
    Tone.MIXED: Look("mixed", "╍╍", "#c27400", "dashed"),
    Tone.HOSTILE: Look("hostile", "══", "#c62828", "double"),
    Tone.NEUTRAL: Look("neutral", "┈┈", "#5c6370", "dotted"),
}

Attributes = dict[str, Any]


def graph_of(figures: Mapping[int | None, Figure | None], ties: Sequence[Tie], focus: int | None) -> bytes:
    """What renderer.py takes. Nodes go by id, so users' words reach Graphviz only as escaped labels."""
    shapes = [look for look in (PC, WHOLE_PARTY, *NPCS.values()) if look in map(_look, figures.values())]
    lines = [look for tone, look in LINES.items() if any(tie.tone is tone for tie in ties)]
    graph = {
        "label": _legend(shapes, lines),
        "fontname": FONT,
        "fontsize": 15,
        "overlap": "vpsc",
        "sep": "+24",
        "esep": "+7",
        "splines": "true",
        "pack": 25,
        "nodesep": 0.3,
        "outputorder": "edgesfirst",
        "pad": 0.25,
        "dpi": 110,
        "size": "14,16",
    }
    nodes = {str(key): _node(who, focused=key is not None and key == focus) for key, who in figures.items()}
    edges = [(str(tie.source), str(tie.target), _line(tie, figures[tie.target])) for tie in ties]
    return json.encode({"graph": graph, "nodes": nodes, "edges": edges})


async def png(graph: bytes) -> bytes:
    """Graphviz holds Python's lock while it works and is not thread-safe, so it gets a process of its own."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _render, graph)


def is_installed() -> bool:
    """Whether pygraphviz is here. It is left out where it has no ready-made build."""
    return find_spec("pygraphviz") is not None


async def can_draw() -> str | None:
    """Draw a tiny map as a test. Returns why that failed, or None if it worked."""
    if not is_installed():
        return "pygraphviz is not installed"
    try:
        await png(graph_of({None: None}, [], None))
    except subprocess.CalledProcessError as error:
        last_words = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return last_words or f"Graphviz stopped with code {error.returncode}"
    except subprocess.TimeoutExpired:
        return f"Graphviz took more than {TIMEOUT} seconds"
    return None


def _render(graph: bytes) -> bytes:
    command = [sys.executable, "-P", str(_RENDERER)]
    return subprocess.run(command, input=graph, capture_output=True, check=True, timeout=TIMEOUT).stdout


def _look(who: Figure | None) -> Look:
    return WHOLE_PARTY if who is None else PC if isinstance(who, Character) else NPCS[who.kind]


def _node(who: Figure | None, *, focused: bool) -> Attributes:
    look = _look(who)
    name = who.name if who else PARTY
    wide = any(unicodedata.east_asian_width(letter) == "W" for letter in name)
    longest_word = min(max(map(len, name.split(" "))), MAX_WIDTH)
    rows = textwrap.wrap(name, max(NAME_WIDTH, longest_word, len(name) // 4) // (1 + wide))
    if is_hidden(who):
        rows.append("(hidden)")
    if isinstance(who, Character) and who.retired:
        rows.append("(retired)")
    return {
        "label": _label(rows),
        "shape": look.drawn_as,
        "style": "filled" + (",rounded" if look is PC else "") + (",dashed" if is_hidden(who) else ""),
        "fillcolor": look.colour,
        "color": "#313338",
        "penwidth": 3.5 if focused else 1,
        "fontname": f"{FONT} bold" if look is PC else FONT,
        "fontsize": 18,
        "margin": "0.14,0.08" if look is PC else "0.03,0.03",
    }


def _line(tie: Tie, target: Figure | None) -> Attributes:
    look, width = LINES[tie.tone], 1 + 3.5 * tie.strength
    double = look.drawn_as == "double"
    return {
        "color": f"{look.colour}:invis:{look.colour}" if double else look.colour,
        "style": "solid" if double else look.drawn_as,
        "penwidth": width * 0.6 if double else width,
        "dir": "none" if tie.mutual else "forward",
        "arrowsize": 0.7,
        "len": 3.2 if isinstance(target, Character) else 2.4,  # The middle is crowded, so PCs stand apart.
    }


def _label(rows: Iterable[str]) -> str:
    # Graphviz expands \N and the like even in an HTML label.
    return "<{}>".format("<br/>".join(html.escape(row).replace("\\", "\\\\") for row in rows))


def _legend(*rows: Sequence[Look]) -> str:
    keys = (
        "\u2003".join(f'<font color="{look.colour}" point-size="22">{look.glyph}</font> {look.word}' for look in row)
        for row in rows
    )
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in (" ", *keys, "A thicker line is a stronger tie."))
    return f'<<table border="0">{cells}</table>>'
