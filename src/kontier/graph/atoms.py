"""Atoms: a rule body with its values filled in, such as "this supplier and this topic"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kontier.domain.suggestions import Condition, Path
from kontier.graph.codes import Array, combine_codes, encode
from kontier.graph.paths import TOPIC_PATHS, ColumnarGraph
from kontier.graph.topics import phrase_codes

Body = tuple[Path, ...]
"""The paths of a rule's conditions. Only the last may be a topic path."""


@dataclass(frozen=True, slots=True)
class Atoms:
    """The atoms of some lines, as parallel arrays with one entry per occurrence.

    An entry is on the line `rows[entry]`, has the body `shapes[bodies[entry]]`, and takes its topic, if any,
    from `topics[entry]`.
    """

    graph: ColumnarGraph
    shapes: Sequence[Body]
    rows: Array
    codes: Array
    bodies: Array
    topics: Array

    def conditions(self, entry: int) -> tuple[Condition, ...]:
        """An entry's paths with their values."""
        row, topic = self.rows[entry], self.topics[entry]
        return tuple([self.graph.condition(path, row, topic) for path in self.shapes[self.bodies[entry]]])


def find_atoms(graph: ColumnarGraph, shapes: Sequence[Body]) -> Atoms:
    """Fill in each body for each line that has all its values."""
    rows, codes, topics = zip(*(fill_body(graph, body) for body in shapes), strict=True)
    bodies = np.repeat(np.arange(len(shapes), dtype=np.int8), [len(body_rows) for body_rows in rows])
    return Atoms(graph, shapes, np.concatenate(rows), np.concatenate(codes), bodies, np.concatenate(topics))


def atom_code(conditions: Sequence[Condition]) -> Array:
    """The code of the atom with these conditions, as an array of one."""
    code = encode(["+".join(condition.path for condition in conditions)])
    for condition in conditions:
        code = combine_codes(
            code, (phrase_codes if condition.path in TOPIC_PATHS else encode)([condition.value])
        )
    return code


def fill_body(graph: ColumnarGraph, body: Body) -> tuple[Array, Array, Array]:
    """One body's atoms in order of line: rows, codes and topic entries.

    Beside another condition only one-word topics are used. Phrases would triple the atoms and add little.
    """
    codes = encode(["+".join(body)]).repeat(len(graph))
    complete = np.ones(len(graph), bool)
    for path in body:
        if path not in TOPIC_PATHS:
            codes = combine_codes(codes, graph.values[path].codes)
            complete &= graph.values[path].codes != 0
    if body[-1] not in TOPIC_PATHS:
        rows = np.flatnonzero(complete).astype(np.int32)
        return rows, codes[rows], rows
    edges = graph.edges(body[-1], single_words=len(body) > 1)
    kept = complete[edges.rows]
    rows = edges.rows[kept]
    return rows, combine_codes(codes[rows], edges.codes[kept]), edges.entries[kept].astype(np.int32)
