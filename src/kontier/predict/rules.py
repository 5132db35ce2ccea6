"""Link prediction with AnyBURL's kinds of rule, counted exactly instead of sampled."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.knowledge import CyclicRule, Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import CyclicEvidence, Enrichment, Path, RuleEvidence
from kontier.graph.atoms import Atoms, Body, atoms
from kontier.graph.codes import Array, ranks, spans
from kontier.graph.index import incidence
from kontier.graph.paths import Graph
from kontier.predict.history import History
from kontier.predict.ledger import Ledger
from kontier.predict.ranking import UNSEEN, Ranked, distinct_reasons, largest, places_of, ranked_lines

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
_MIN_CORRECT = 2
_MIN_CONFIDENCE = 0.01
_DEPTH = 8
"""How many of an account's rules max+ compares before it falls back on the empty rule."""
_LINES_AT_ONCE = 20_000


class RuleRanker:
    """All rules for hasAccount that are right at least twice, applied with max+ aggregation."""

    def __init__(
        self, lines: Sequence[Line], knowledge: Knowledge, enrich: Enrichment = Enrichment.FULL
    ) -> None:
        self._choices, self._enrich = knowledge.topics, enrich
        graph = Graph(lines, self._choices, enrich)
        self.history = History().extended(graph, knowledge.chart)
        self._ledger = Ledger(self.history, knowledge.chart)
        self._atoms = atoms(graph, BODIES)
        self._codes, places = np.unique(self._atoms.codes, return_inverse=True)
        self._examples = np.empty(len(self._codes), np.int64)
        self._examples[places] = np.arange(len(places))
        self._bodies = self._atoms.bodies[self._examples]
        self._holders = incidence(places, self._atoms.rows, (len(self._codes), len(lines)))
        booked = incidence(
            np.arange(len(lines)), self.history.labels, (len(lines), len(self._ledger.accounts))
        )
        self._correct = self._holders.astype(np.int32) @ booked.astype(np.int32)
        self._predicted = np.diff(self._holders.indptr)

    @cached_property
    def cyclic(self) -> list[CyclicRule]:
        """The rules "same account as another line with the same ...", counted over (line, account) guesses."""
        return [self._count_cyclic(body) for body in range(len(_CYCLIC))]

    def rules(self, min_confidence: float = 0.0) -> Iterator[RuleEvidence]:
        """The empty rules and those that end in constants, most confident first."""
        table = self._correct.tocoo()
        confidence = table.data / (self._predicted[table.row] + UNSEEN)
        kept = np.flatnonzero(
            (table.data >= _MIN_CORRECT) & (confidence >= max(min_confidence, _MIN_CONFIDENCE))
        )
        kept = kept[np.lexsort((self._bodies[table.row[kept]], -confidence[kept]))]
        found = zip(
            table.row[kept].tolist(), table.col[kept].tolist(), table.data[kept].tolist(), strict=True
        )
        bound = (self._rule(self._atoms, self._examples[atom], atom, label, n) for atom, label, n in found)
        empty = [self._ledger.empty_rule(label) for label in np.argsort(-self._ledger.counts, kind="stable")]
        empty = [rule for rule in empty if rule.correct and rule.confidence >= min_confidence]
        return heapq.merge(bound, empty, key=lambda rule: -rule.confidence)

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[Ranked]:
        asked = atoms(Graph(lines, self._choices, self._enrich), BODIES)
        entry, atom, label, correct, confidence, is_cyclic = self._fire(asked)
        rows = asked.rows[entry].astype(np.int64)
        labels, best = self._max_plus(len(lines), rows, label, confidence, top)
        result = ranked_lines(self._ledger.accounts, labels, best, best > 0)
        telling = asked.bodies[entry] != BODIES.index((Path.AREA,))
        for row in np.setdiff1d(np.arange(len(lines)), rows[telling]):
            result[row].unfamiliar = True
        if not reasons:
            return result
        places = places_of(labels, best > 0, len(self._ledger.accounts))[rows, label]
        shown = np.flatnonzero(places >= 0)
        bodies = asked.bodies[entry] + is_cyclic * len(BODIES)
        marks = np.where(
            is_cyclic, -1 - bodies, correct.astype(np.int64) * (len(self.history) + 1) + self._predicted[atom]
        )
        for at in shown[
            distinct_reasons(rows[shown], places[shown], bodies[shown], confidence[shown], marks[shown])
        ]:
            result[rows[at]].evidence[places[at]].append(
                self._cyclic_evidence(asked, entry[at])
                if is_cyclic[at]
                else self._rule(asked, entry[at], atom[at], label[at], int(correct[at]))
            )
        for ranked, row in zip(result, labels.tolist(), strict=True):
            for evidence, account in zip(ranked.evidence, row, strict=False):
                if not evidence:
                    evidence.append(self._ledger.empty_rule(account))
        return result

    def counted(self, atom: Array) -> Array:
        return np.asarray(self._holders[self._codes == atom].indices)

    def _fire(self, asked: Atoms) -> tuple[Array, ...]:
        """Each rule that fires, once per line: the asked entry, atom, account, count, confidence, and its kind."""
        atom = np.searchsorted(self._codes, asked.codes)
        entry = np.flatnonzero(np.searchsorted(self._codes, asked.codes, side="right") > atom)
        entry = entry[
            np.unique(asked.rows[entry] * np.int64(len(self._codes)) + atom[entry], return_index=True)[1]
        ]
        sizes = np.diff(self._correct.indptr)[atom[entry]]
        cells = spans(self._correct.indptr[atom[entry]], sizes)
        entry = np.repeat(entry, sizes)
        atom, label, correct = atom[entry], self._correct.indices[cells], self._correct.data[cells]
        own = correct / (self._predicted[atom] + UNSEEN) * (correct >= _MIN_CORRECT)
        shared = np.array([rule.confidence for rule in self.cyclic] + [0] * len(BODIES))[asked.bodies[entry]]
        offered = self._ledger.offered[label]
        bound = np.flatnonzero((own >= _MIN_CONFIDENCE) & offered)
        cyclic = np.flatnonzero((shared >= _MIN_CONFIDENCE) & offered)
        guesses = (asked.rows[entry[cyclic]] * np.int64(len(BODIES)) + asked.bodies[entry[cyclic]]) * len(
            self._ledger.accounts
        )
        cyclic = cyclic[np.unique(guesses + label[cyclic], return_index=True)[1]]
        fired = np.concatenate([bound, cyclic])
        confidence = np.concatenate([own[bound], shared[cyclic]])
        return (
            entry[fired],
            atom[fired],
            label[fired],
            correct[fired],
            confidence,
            np.arange(len(fired)) >= len(bound),
        )

    def _max_plus(
        self, lines: int, rows: Array, labels: Array, confidence: Array, top: int
    ) -> tuple[Array, Array]:
        """Order accounts by their best rule, equals by their second best, and so on."""
        width = len(self._ledger.accounts)
        empty = (self._ledger.counts * self._ledger.offered / (len(self.history) + UNSEEN)).astype(np.float32)
        best = np.maximum(largest(rows * width + labels, confidence, (lines, width)), empty)
        top = min(top, width)
        contenders = np.flatnonzero(best >= np.sort(best, axis=1)[:, width - top : width - top + 1])
        slots = np.full(best.size, -1)
        slots[contenders] = np.arange(len(contenders))
        owner = np.concatenate([slots[rows * width + labels], np.arange(len(contenders))])
        values = np.concatenate([confidence, empty[contenders % width]])[owner >= 0]
        owner = owner[owner >= 0]
        order = np.lexsort((-values, owner))
        depth = ranks(owner[order])
        table = np.zeros((_DEPTH, len(contenders)), np.float32)
        table[depth[depth < _DEPTH], owner[order][depth < _DEPTH]] = values[order][depth < _DEPTH]
        contenders = contenders[np.lexsort((-empty[contenders % width], *-table[::-1], contenders // width))]
        winners = contenders[ranks(contenders // width) < top].reshape(lines, top)
        return winners % width, best.ravel()[winners]

    def _count_cyclic(self, body: int) -> CyclicRule:
        chosen = np.flatnonzero((self._bodies == body) & (self._predicted > 1))
        by_line, counts = csr_array(self._holders[chosen].T, dtype=np.float32), self._correct[chosen]
        reached = csr_array(counts, dtype=np.float32)
        correct = predicted = 0
        for start in range(0, len(self.history), _LINES_AT_ONCE):
            part = by_line[start : start + _LINES_AT_ONCE]
            paths = (part @ reached).toarray()
            own = np.arange(len(paths)), self.history.labels[start : start + _LINES_AT_ONCE]
            paths[own] -= np.diff(part.indptr)  # a path must lead to another line
            correct, predicted = correct + int((paths[own] > 0).sum()), predicted + int((paths > 0).sum())
        return CyclicRule(_CYCLIC[body][0], correct, predicted, correct / (predicted + UNSEEN))

    def _rule(self, holder: Atoms, entry: int, atom: int, label: int, correct: int) -> RuleEvidence:
        predicted, account = int(self._predicted[atom]), self._ledger.accounts[label]
        return RuleEvidence(
            holder.conditions(entry), account, correct, predicted, correct / (predicted + UNSEEN)
        )

    def _cyclic_evidence(self, asked: Atoms, entry: int) -> CyclicEvidence:
        rule = self.cyclic[asked.bodies[entry]]
        return CyclicEvidence(asked.conditions(entry)[0], rule.correct, rule.predicted, rule.confidence)
