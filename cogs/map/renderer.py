"""A script that reads a laid-out graph as JSON and writes it as a picture.

It imports nothing of ours, so it starts quickly.
"""

import json
import sys

import pygraphviz  # type: ignore[import-untyped]


def rendered(description: bytes, kind: str) -> bytes:
    wanted = json.loads(description)
    graph = pygraphviz.AGraph(directed=True, strict=False, **wanted["graph"])
    for name, attributes in wanted["nodes"].items():
        graph.add_node(name, **attributes)
    for source, target, attributes in wanted["edges"]:
        graph.add_edge(source, target, **attributes)
    picture: bytes = graph.draw(format=kind, prog="nop2")  # "nop2" keeps the positions that it is given.
    return picture


if __name__ == "__main__":
    sys.stdout.buffer.write(rendered(sys.stdin.buffer.read(), sys.argv[1]))
