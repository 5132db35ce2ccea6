"""The line-by-atom matrix, stored by atom: which lines have each atom."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.atoms import Atoms
from kontier.graph.codes import Array, firsts, spans, stable_order


@dataclass(frozen=True, slots=True)
class Index:
    """The atom `codes[k]` is on the lines `rows[starts[k]:starts[k + 1]]`, oldest first."""

    codes: Array
    starts: Array
    rows: Array

    @classmethod
    def of(cls, atoms: Atoms) -> "Index":
        order = stable_order(atoms.codes)
        codes, rows = atoms.codes[order], atoms.rows[order]
        new = np.ones(len(codes), bool)
        new[1:] = (codes[1:] != codes[:-1]) | (rows[1:] != rows[:-1])
        codes, rows = codes[new], rows[new]
        starts = firsts(codes)
        return cls(codes[starts], np.append(starts, len(rows)).astype(np.int32), rows)

    def find(self, codes: Array) -> tuple[Array, Array]:
        """Where each code's lines start and end. An unknown code has none."""
        ends = self.starts[np.searchsorted(self.codes, codes, side="right")]
        return self.starts[np.searchsorted(self.codes, codes)], ends


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """The matrix that is true at these places, however often they are named."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return csr_array((np.ones(len(rows), bool), places), shape=shape)


def newest(indexes: Sequence[tuple[Index, int]], codes: Array, limit: int) -> tuple[Array, Array, Array]:
    """At most `limit` of each code's lines, oldest first, from indexes that each begin at some row.

    Returns how many each code has here, how many it has in all, and the rows one code after the other.
    """
    room = np.full(len(codes), limit)
    totals = np.zeros(len(codes), np.int64)
    parts = []
    for index, first_row in reversed(indexes):
        starts, ends = index.find(codes)
        taken = np.minimum(ends - starts, room)
        totals += ends - starts
        room -= taken
        parts.append((taken, index.rows[spans(ends - taken, taken)] + first_row))
    lengths = limit - room
    rows = np.empty(lengths.sum(), np.int32)
    free = np.cumsum(lengths)
    for taken, found in parts:
        free -= taken
        rows[spans(free, taken)] = found
    return lengths, totals, rows
