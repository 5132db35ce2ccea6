"""Lays out the diagram of a suggestion's evidence: from the line, through graph nodes, to the account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_ROW_HEIGHT = 42
_MIN_ROWS = 1.4


@dataclass(frozen=True, slots=True)
class DiagramNode:
    """A node between line and account. `kind` is a path of the graph, or the kind of other evidence."""

    kind: str
    value: str


@dataclass(frozen=True, slots=True)
class DiagramLink:
    """One piece of evidence: the nodes that together support the account, with a `strength` from 0 to 1."""

    nodes: tuple[DiagramNode, ...]
    label: str
    strength: float
    url: str = ""


@dataclass(frozen=True, slots=True)
class Diagram:
    """The diagram's height, and the vertical position of each node and of each link's label."""

    height: float
    nodes: Mapping[DiagramNode, float]
    links: Mapping[DiagramLink, float]


def lay_out_diagram(links: Sequence[DiagramLink]) -> Diagram:
    """Place the nodes and links. Links share common nodes, and are ordered so that few edges cross."""
    nodes = list(dict.fromkeys(node for diagram_link in links for node in diagram_link.nodes))
    ordered = sorted(
        links, key=lambda diagram_link: sum(map(nodes.index, diagram_link.nodes)) / len(diagram_link.nodes)
    )
    height = _ROW_HEIGHT * max(len(nodes), len(links) * 0.7, _MIN_ROWS)
    return Diagram(
        height,
        {node: height * (row + 0.5) / len(nodes) for row, node in enumerate(nodes)},
        {diagram_link: height * (row + 0.5) / len(links) for row, diagram_link in enumerate(ordered)},
    )
