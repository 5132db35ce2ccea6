"""Case-based reasoning with the weighted similarity of Schulze and Dengel (section 3.3.2)."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.knowledge import MAX_CASE_WEIGHT, CaseWeights, Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import CaseEvidence, Enrichment, Path, Similarities
from kontier.graph.atoms import Body, find_atoms
from kontier.graph.codes import Array, combine_codes, run_starts, sorted_distinct
from kontier.graph.index import incidence_matrix
from kontier.graph.paths import ColumnarGraph
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history import History
from kontier.predict.ranking import RankedAccounts, best_columns, ranked_lines

# In the order of `CaseWeights`. A line has one atom of each of the first three, so the share of its atoms
# that a case has too is string equality there, and isolated mapping on the topic sets.
_ATTRIBUTES: tuple[Body, ...] = (
    (Path.SUPPLIER,),
    (Path.TEXT,),
    (Path.AREA,),
    (Path.ISSUER_TOPIC,),
    (Path.TOPIC,),
)
_CELLS_AT_ONCE = 4_000_000
_COMMON_SHARE = 0.04
"""An atom that this share of the cases has is quicker to multiply densely."""
_MAX_COMMON_ATOMS = 192
_TIE_BREAK = 1e-8
_SHORTLIST = 15


class CaseRanker:
    """Ranks accounts by their most similar case. Of equally similar cases the newest wins."""

    def __init__(
        self, lines: Sequence[Line], knowledge: Knowledge, enrich: Enrichment = Enrichment.FULL
    ) -> None:
        self.weights = knowledge.case_weights
        self._choices, self._enrich = knowledge.topics, enrich
        graph = ColumnarGraph(lines, self._choices, enrich)
        self.history = History().extended(graph, knowledge.chart)
        self._statistics = AccountStatistics(self.history, knowledge.chart)
        # Cases stand grouped by account, so that each account's best is one reduction away.
        suggestible = np.flatnonzero(self._statistics.suggestible[self.history.labels])
        self._rows = suggestible[np.argsort(self.history.labels[suggestible], kind="stable")]
        self._labels = self.history.labels[self._rows]
        line_atoms = find_atoms(graph, _ATTRIBUTES)
        self._codes, places = sorted_distinct(line_atoms.codes)
        self._bodies = np.zeros(len(self._codes), np.int8)
        self._bodies[places] = line_atoms.bodies
        self._cases = incidence_matrix(line_atoms.rows, places, (len(lines), len(self._codes)))[self._rows]
        self._cases_by_atom = csr_array(self._cases.T, dtype=float)
        sizes = np.diff(self._cases_by_atom.indptr)
        common = np.argsort(-sizes)[:_MAX_COMMON_ATOMS]
        self._common = common[sizes[common] > _COMMON_SHARE * len(lines)]
        self._dense = np.vstack(
            [self._cases_by_atom[self._common].toarray(), self._rows * _TIE_BREAK / max(len(lines), 1)]
        )

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[RankedAccounts]:
        """Up to `top` accounts for each line, citing their closest cases if `reasons` is set."""
        if not len(self._rows):
            return [RankedAccounts([], [], [], unfamiliar=True) for _ in lines]
        query, weights = self._encode_query(lines), np.array(self.weights.values())
        starts = run_starts(self._labels)
        bounds = np.append(starts, len(self._labels))
        rankings: list[RankedAccounts] = []
        cited = []
        for scores in self._scores(query, weights):
            best = np.maximum.reduceat(scores, starts, axis=1)
            groups = best_columns(best, top)
            shares = np.take_along_axis(best, groups, axis=1) / max(weights.sum(), 1e-6)
            if reasons:
                for (row, place), group in np.ndenumerate(groups):
                    cases = bounds[group] + _closest(
                        scores[row, bounds[group] : bounds[group + 1]], 3 if place == 0 else 1
                    )
                    cited += [(len(rankings) + row, place, case) for case in cases.tolist()]
            labels = self._labels[starts][groups]
            rankings += ranked_lines(
                self._statistics.accounts, labels, shares.clip(0, 1), np.ones(groups.shape, bool)
            )
        for row in np.flatnonzero(query @ (self._bodies != _ATTRIBUTES.index((Path.AREA,))) == 0):
            rankings[row].unfamiliar = True
        if cited:
            self._cite(rankings, query, *np.array(cited).T)
        return rankings

    def counted_rows(self, atom: Array) -> Array:
        return np.sort(self._rows[self._cases_by_atom[self._codes == atom].indices])

    def nearest(self, lines: Sequence[Line], count: int) -> list[list[str]]:
        """The accounts of each line's most similar cases, repeats included, as the paper counts them."""
        blocks = self._scores(self._encode_query(lines), np.array(self.weights.values()))
        rows = [row for scores in blocks for row in self._labels[best_columns(scores, count)].tolist()]
        return [[self._statistics.accounts[label] for label in row] for row in rows]

    def search_weights(self, booked: Sequence[Line], trials: int = 200, seed: int = 0) -> CaseWeights:
        """Random search for the weights whose closest case is most often right on these later lines.

        Trials compare a shortlist: the closest cases under equal weights, and with each attribute dominant.
        """
        if not (booked and len(self._rows)):
            return self.weights
        query, width = self._encode_query(booked), len(_ATTRIBUTES)
        extreme_weights = [np.ones(width), *(np.eye(width) * MAX_CASE_WEIGHT + 0.3)]
        shortlists = [
            np.vstack([best_columns(block, _SHORTLIST) for block in self._scores(query, weights)])
            for weights in extreme_weights
        ]
        cases = np.hstack(shortlists)
        local = self._local_similarities(
            query, np.repeat(np.arange(len(booked)), cases.shape[1]), cases.ravel()
        )
        right = self._labels[cases] == np.array(
            [[self._statistics.label_of.get(line.account, -1)] for line in booked]
        )
        drawn = np.random.default_rng(seed).uniform(0, MAX_CASE_WEIGHT, (trials, width)).round(2)
        tried = np.vstack([self.weights.values(), drawn * np.isin(np.arange(width), self._bodies)])
        scores = ((local @ weights).reshape(cases.shape) + self._dense[-1][cases] for weights in tried)
        hits = [right[np.arange(len(booked)), trial.argmax(axis=1)].sum() for trial in scores]
        return CaseWeights(*tried[np.argmax(hits)].tolist())

    def _encode_query(self, lines: Sequence[Line]) -> csr_array:
        """The lines as a line-by-atom matrix. A known atom weighs 1 / the line's atoms of that attribute."""
        line_atoms = find_atoms(ColumnarGraph(lines, self._choices, self._enrich), _ATTRIBUTES)
        unique = np.unique(
            combine_codes(line_atoms.codes, line_atoms.rows.astype(np.uint64)), return_index=True
        )[1]
        rows, codes = line_atoms.rows[unique], line_atoms.codes[unique]
        cells = rows * len(_ATTRIBUTES) + line_atoms.bodies[unique]
        places = np.searchsorted(self._codes, codes)
        known = np.searchsorted(self._codes, codes, side="right") > places
        shares = 1 / np.bincount(cells)[cells]
        return csr_array(
            (shares[known], (rows[known], places[known].astype(np.int32))),
            shape=(len(lines), len(self._codes)),
        )

    def _scores(self, query: csr_array, weights: Array) -> Iterator[Array]:
        """The similarity of the query lines to every case, a block of lines at a time."""
        rare = query.copy()
        rare.data *= weights[self._bodies[rare.indices]]
        common = np.column_stack([rare[:, self._common].toarray(), np.ones(query.shape[0])])
        rare.data[np.isin(rare.indices, self._common)] = 0
        rare.eliminate_zeros()
        step = max(_CELLS_AT_ONCE // max(len(self._rows), 1), 1)
        for start in range(0, query.shape[0], step):
            scores = common[start : start + step] @ self._dense
            rare_scores = (rare[start : start + step] @ self._cases_by_atom).tocoo()
            scores[rare_scores.row, rare_scores.col] += rare_scores.data
            yield scores

    def _local_similarities(self, query: csr_array, rows: Array, cases: Array) -> Array:
        """The five local similarities of pairs of a query line and a case."""
        shared = query[rows].multiply(self._cases[cases]).tocoo()
        cells = shared.row * len(_ATTRIBUTES) + self._bodies[shared.col]
        return np.bincount(cells, shared.data, len(rows) * len(_ATTRIBUTES)).reshape(len(rows), -1)

    def _cite(
        self, rankings: list[RankedAccounts], query: csr_array, rows: Array, places: Array, cases: Array
    ) -> None:
        local, weights = self._local_similarities(query, rows, cases), np.array(self.weights.values())
        totals = (local @ weights / max(weights.sum(), 1e-6)).round(6).tolist()
        ids = self.history.columns["id"][self._rows[cases]].tolist()
        for row, place, line_id, total, similarities in zip(
            rows, places, ids, totals, local.round(6).tolist(), strict=True
        ):
            rankings[row].evidence[place].append(CaseEvidence(line_id, total, Similarities(*similarities)))


def _closest(scores: Array, count: int) -> Array:
    """The indices of the `count` highest scores."""
    return np.asarray([scores.argmax()] if count == 1 else best_columns(scores[None], count)[0])
