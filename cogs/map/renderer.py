"""A script that reads a graph as JSON and writes it as a PNG. It imports nothing of ours, so it starts quickly."""

import json
import sys
from collections import Counter

import pygraphviz  # type: ignore[import-untyped]


def rendered(description: bytes, kind: str = "png") -> bytes:
    wanted = json.loads(description)
    graph = pygraphviz.AGraph(directed=True, strict=False, **wanted["graph"])
    for name, attributes in wanted["nodes"].items():
        graph.add_node(name, **attributes)
    for source, target, attributes in wanted["edges"]:
        graph.add_edge(source, target, **attributes)
    graph.layout("neato")
    # Routing around names lays the lines between one pair on top of each other. Drawn straight, they fan out.
    between = Counter(map(frozenset, graph.edges()))
    for edge in graph.edges():
        if between[frozenset(edge)] > 1:
            edge.attr["pos"] = ""
    graph.graph_attr.update(splines="false", overlap="true", pack="false")
    picture: bytes = graph.draw(format=kind, prog="nop2")
    return picture


if __name__ == "__main__":
    sys.stdout.buffer.write(rendered(sys.stdin.buffer.read()))
