"""Case evidence: each query line's nearest neighbours among the booked lines, by cosine similarity."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from kontier.graph.codes import Array, ranks_in_runs
from kontier.graph.index import newest_lines
from kontier.predict import vectors
from kontier.predict.history import FORGOTTEN
from kontier.predict.history_index import HistoryIndex

_NEIGHBOURS = 30
_LINES_PER_FEATURE = 120
"""A feature shortlists only its newest lines, which bounds the work per line in books of any size."""


@dataclass(frozen=True, slots=True)
class Neighbours:
    """Pairs of a query `row` and a `case` row of the history, by query line and then closest first."""

    row: Array
    case: Array
    label: Array
    similarity: Array
    text_similarity: Array


def find_neighbours(history: HistoryIndex, query: csr_array) -> Neighbours:
    """Shortlist booked lines through shared features, then compute their cosines exactly."""
    rows, cases = _shortlist(history, query)
    kept = history.labels[cases] != FORGOTTEN
    rows, cases = rows[kept], cases[kept]
    similarity, by_text = np.zeros((2, len(rows)), np.float32)
    for segment in history.segments:
        inside = np.flatnonzero(
            (cases >= segment.first_row) & (cases < segment.first_row + len(segment.norms))
        )
        if len(inside):
            local = cases[inside] - segment.first_row
            products = segment.vectors[local].multiply(query[rows[inside]])
            similarity[inside] = products.sum(axis=1) / segment.norms[local]
            by_text[inside] = vectors.text_cosines(products)
    similarity = np.minimum(similarity / vectors.norms(query)[rows], 1).round(4)
    order = np.lexsort((-cases, -similarity, rows))
    order = order[ranks_in_runs(rows[order]) < _NEIGHBOURS]
    return Neighbours(
        rows[order], cases[order], history.labels[cases[order]], similarity[order], by_text[order]
    )


def _shortlist(history: HistoryIndex, query: csr_array) -> tuple[Array, Array]:
    """Pairs of a query row and a history row that share the most feature weight."""
    features, places = np.unique(query.indices, return_inverse=True)
    lengths, _, feature_rows = newest_lines(
        [(segment.lines_by_feature, segment.first_row) for segment in history.segments],
        features,
        _LINES_PER_FEATURE,
    )
    if not len(feature_rows):
        return feature_rows, feature_rows
    votes = 1 + feature_rows.astype(np.float32) * np.float32(0.05 / len(history))  # the newer of two equals
    starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
    query_weights = csr_matrix(
        (query.data**2, places.astype(np.int32), query.indptr), shape=(query.shape[0], len(features))
    )
    best = sp_matmul_topn(
        query_weights,
        csr_matrix((votes, feature_rows, starts), shape=(len(features), len(history))),
        _NEIGHBOURS,
    )
    return np.repeat(np.arange(query.shape[0]), np.diff(best.indptr)), best.indices
