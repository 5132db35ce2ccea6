"""An inverted index from atoms or features to the lines that have them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.atoms import Atoms
from kontier.graph.codes import Array, concatenated_ranges, run_starts, stable_order


@dataclass(frozen=True, slots=True)
class InvertedIndex:
    """The lines by code: `codes[k]` is on the lines `rows[starts[k]:starts[k + 1]]`, oldest first."""

    codes: Array
    starts: Array
    rows: Array

    @classmethod
    def of(cls, atoms: Atoms) -> "InvertedIndex":
        """The index of these atoms."""
        order = stable_order(atoms.codes)
        codes, rows = atoms.codes[order], atoms.rows[order]
        new = np.ones(len(codes), bool)
        new[1:] = (codes[1:] != codes[:-1]) | (rows[1:] != rows[:-1])
        codes, rows = codes[new], rows[new]
        starts = run_starts(codes)
        return cls(codes[starts], np.append(starts, len(rows)).astype(np.int32), rows)

    def find(self, codes: Array) -> tuple[Array, Array]:
        """Where each code's lines start and end. An unknown code has none."""
        ends = self.starts[np.searchsorted(self.codes, codes, side="right")]
        return self.starts[np.searchsorted(self.codes, codes)], ends


def incidence_matrix(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """The matrix that is true at these places, however often they are named."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return csr_array((np.ones(len(rows), bool), places), shape=shape)


def newest_lines(
    indexes: Sequence[tuple[InvertedIndex, int]], codes: Array, limit: int
) -> tuple[Array, Array, Array]:
    """Look up each code's newest `limit` lines, in indexes that each begin at some row.

    Returns how many lines were taken per code, how many it has in all, and the taken rows: oldest first, one
    code after the other.
    """
    remaining = np.full(len(codes), limit)
    totals = np.zeros(len(codes), np.int64)
    parts = []
    for index, first_row in reversed(indexes):
        starts, ends = index.find(codes)
        taken = np.minimum(ends - starts, remaining)
        totals += ends - starts
        remaining -= taken
        parts.append((taken, index.rows[concatenated_ranges(ends - taken, taken)] + first_row))
    lengths = limit - remaining
    rows = np.empty(lengths.sum(), np.int32)
    write_at = np.cumsum(lengths)
    for taken, part_rows in parts:
        write_at -= taken
        rows[concatenated_ranges(write_at, taken)] = part_rows
    return lengths, totals, rows
