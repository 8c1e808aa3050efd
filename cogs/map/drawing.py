"""Turning a graph into a picture, with Graphviz and the font that we ship."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from cogs.map.graph import Box, graph_of

TIMEOUT = 20
FONTS = Path(__file__).with_name("fonts")

_RENDERER = Path(__file__).with_name("renderer.py")
# With a palette, a picture is a third of the size and looks the same. On Linux, pygraphviz always has gd.
_PNG = "png:cairo:gd" if sys.platform == "linux" else "png"
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "map")  # A rush of maps takes one core, and none of the shared threads.


def is_installed() -> bool:
    """Whether pygraphviz is here. It is left out where it has no ready-made build."""
    return find_spec("pygraphviz") is not None


async def can_draw() -> str | None:
    """Draw a tiny map as a test. Returns why that failed, or None if it worked."""
    if not is_installed():
        return "pygraphviz is not installed"
    try:
        await png(graph_of({1: Box("Bondkeeper")}, []))
    except subprocess.CalledProcessError as error:
        last_words = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return last_words or f"Graphviz stopped with code {error.returncode}"
    except subprocess.TimeoutExpired:
        return f"Graphviz took more than {TIMEOUT} seconds"
    return None


async def png(graph: bytes) -> bytes:
    """Graphviz holds Python's lock while it works and is not thread-safe, so it gets a process of its own."""
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, render, graph)


def render(graph: bytes, kind: str = _PNG) -> bytes:
    return subprocess.run(
        [sys.executable, "-P", str(_RENDERER), kind],
        input=graph,
        cwd=FONTS,
        env={**os.environ, "FONTCONFIG_FILE": str(FONTS / "fonts.conf")},
        capture_output=True,
        check=True,
        timeout=TIMEOUT,
    ).stdout
