"""Case evidence: the booked lines whose vectors lie closest to an asked line's."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from kontier.graph.codes import Array, ranks
from kontier.graph.index import newest
from kontier.predict import vectors
from kontier.predict.history import FORGOTTEN
from kontier.predict.history_index import HistoryIndex

_NEIGHBOURS = 30
_HOLDERS = 120
"""A feature nominates only its newest lines, which bounds the work per line in books of any size."""


@dataclass(frozen=True, slots=True)
class Neighbours:
    """Pairs of an asked `row` and a `case` row of the memory, by asked line and then closest first."""

    row: Array
    case: Array
    label: Array
    similarity: Array
    text_similarity: Array


def neighbours(memory: HistoryIndex, asked: csr_array) -> Neighbours:
    """Nominate lines through shared features, then measure each nominee's cosine exactly."""
    rows, cases = _nominate(memory, asked)
    kept = memory.labels[cases] != FORGOTTEN
    rows, cases = rows[kept], cases[kept]
    similarity, by_text = np.zeros((2, len(rows)), np.float32)
    for stretch in memory.stretches:
        inside = np.flatnonzero(
            (cases >= stretch.first_row) & (cases < stretch.first_row + len(stretch.lengths))
        )
        if len(inside):
            local = cases[inside] - stretch.first_row
            products = stretch.vectors[local].multiply(asked[rows[inside]])
            similarity[inside] = products.sum(axis=1) / stretch.lengths[local]
            by_text[inside] = vectors.text_cosines(products)
    similarity = np.minimum(similarity / vectors.lengths(asked)[rows], 1).round(4)
    order = np.lexsort((-cases, -similarity, rows))
    order = order[ranks(rows[order]) < _NEIGHBOURS]
    return Neighbours(
        rows[order], cases[order], memory.labels[cases[order]], similarity[order], by_text[order]
    )


def _nominate(memory: HistoryIndex, asked: csr_array) -> tuple[Array, Array]:
    features, places = np.unique(asked.indices, return_inverse=True)
    lengths, _, holders = newest(
        [(each.holders, each.first_row) for each in memory.stretches], features, _HOLDERS
    )
    if not len(holders):
        return holders, holders
    votes = 1 + holders.astype(np.float32) * np.float32(0.05 / len(memory))  # the newer of two equals
    starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
    wanted = csr_matrix(
        (asked.data**2, places.astype(np.int32), asked.indptr), shape=(asked.shape[0], len(features))
    )
    found = sp_matmul_topn(
        wanted, csr_matrix((votes, holders, starts), shape=(len(features), len(memory))), _NEIGHBOURS
    )
    return np.repeat(np.arange(asked.shape[0]), np.diff(found.indptr)), found.indices
