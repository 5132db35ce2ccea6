"""Link prediction with AnyBURL's kinds of rule, counted exactly instead of sampled."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import Account
from kontier.domain.knowledge import CyclicRule
from kontier.domain.suggestions import Path
from kontier.graph.atoms import Body, find_atoms
from kontier.graph.codes import Array, sorted_distinct
from kontier.graph.index import incidence_matrix
from kontier.graph.paths import ColumnarGraph
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history import History
from kontier.predict.ranking import UNSEEN_EXAMPLES

_CYCLIC: tuple[Body, ...] = ((Path.SUPPLIER,), (Path.TEXT,), (Path.TOPIC,), (Path.AREA,))
BODIES: tuple[Body, ...] = (
    *_CYCLIC,
    (Path.ISSUER_TOPIC,),
    (Path.ARTICLE,),
    (Path.ACCOUNT_HINT,),
    (Path.SUPPLIER, Path.TOPIC),
    (Path.AREA, Path.TOPIC),
    (Path.SUPPLIER, Path.BAND),
)
MIN_CONFIDENCE = 0.01
_MIN_CORRECT = 2
_LINES_AT_ONCE = 20_000


class RuleCounts:
    """For each distinct atom of some booked lines: which lines have it, and how many went to each account.

    `examples` gives each atom's entry in `atoms` on the newest line that has it.
    """

    def __init__(self, graph: ColumnarGraph, chart: Mapping[str, Account]) -> None:
        self.history = History().extended(graph, chart)
        self.statistics = AccountStatistics(self.history, chart)
        self.atoms = find_atoms(graph, BODIES)
        self.codes, places = sorted_distinct(self.atoms.codes)
        self.examples = np.empty(len(self.codes), np.int64)
        self.examples[places] = np.arange(len(places))
        self.lines_by_atom = incidence_matrix(places, self.atoms.rows, (len(self.codes), len(graph)))
        booked = incidence_matrix(
            np.arange(len(graph)), self.history.labels, (len(graph), len(self.statistics.accounts))
        )
        self.correct = self.lines_by_atom.astype(np.int32) @ booked.astype(np.int32)
        self.predicted = np.diff(self.lines_by_atom.indptr)

    def confidence(self, atom: Array, label: Array, correct: Array) -> Array:
        """Each rule's confidence, or 0 where it is too weak to be kept or its account is closed."""
        share = correct / (self.predicted[atom] + UNSEEN_EXAMPLES)
        return np.asarray(
            share
            * ((correct >= _MIN_CORRECT) & (share >= MIN_CONFIDENCE) & self.statistics.suggestible[label])
        )

    @cached_property
    def cyclic(self) -> list[CyclicRule]:
        """The rules "same account as another line with the same ...", for the first of the `BODIES`."""
        return [self._count_cyclic(body) for body in range(len(_CYCLIC))]

    def _count_cyclic(self, body: int) -> CyclicRule:
        """Count one cyclic rule. A guess of a line's account counts once, however many paths lead to it."""
        chosen = np.flatnonzero((self.atoms.bodies[self.examples] == body) & (self.predicted > 1))
        by_line = csr_array(self.lines_by_atom[chosen].T, dtype=np.float32)
        reached = csr_array(self.correct[chosen], dtype=np.float32)
        correct = predicted = 0
        for start in range(0, len(self.history), _LINES_AT_ONCE):
            part = by_line[start : start + _LINES_AT_ONCE]
            paths = (part @ reached).toarray()
            booked_cells = np.arange(len(paths)), self.history.labels[start : start + _LINES_AT_ONCE]
            paths[booked_cells] -= np.diff(part.indptr)  # a path must lead to another line
            correct, predicted = (
                correct + int((paths[booked_cells] > 0).sum()),
                predicted + int((paths > 0).sum()),
            )
        return CyclicRule(_CYCLIC[body][0], correct, predicted, correct / (predicted + UNSEEN_EXAMPLES))
