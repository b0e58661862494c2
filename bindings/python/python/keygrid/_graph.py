"""A level's regions or states, as a graph."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx


@dataclass(frozen=True)
class Graph:
    """A directed graph, in the form that networkx's `add_nodes_from` and `add_edges_from` take.

    The attributes are the fields of `keygrid graph --json`, except that `row` and `column` count
    from 0. A two-way passage is an edge in each direction.
    """

    nodes: list[tuple[int, dict[str, Any]]]
    edges: list[tuple[int, int, dict[str, Any]]]

    def to_networkx(self) -> networkx.MultiDiGraph[int]:
        """The same graph in networkx, which must be installed. A move's weight is its `cost`."""
        import networkx

        graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.edges)
        return graph

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes)} nodes and {len(self.edges)} edges>"


def parse_graph(text: bytes) -> Graph:
    fields = json.loads(text)
    graph = Graph([], [])
    for node in fields["nodes"]:
        if "row" in node:
            node["row"] -= 1
            node["column"] -= 1
        graph.nodes.append((node.pop("id"), node))
    for edge in fields["edges"]:
        source, target = edge.pop("from"), edge.pop("to")
        graph.edges.append((source, target, edge))
        if edge["kind"] == "two-way":
            graph.edges.append((target, source, dict(edge)))
    return graph
