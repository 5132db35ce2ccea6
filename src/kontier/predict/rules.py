"""Applying the counted rules to new lines, with AnyBURL's max+ aggregation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import CyclicEvidence, Enrichment, Path, RuleEvidence
from kontier.graph.atoms import Atoms, atoms
from kontier.graph.codes import Array, ranks, spans
from kontier.graph.paths import PathGraph
from kontier.predict.ranking import UNSEEN, Ranked, distinct_reasons, largest, places_of, ranked_lines
from kontier.predict.rule_counts import BODIES, MIN_CONFIDENCE, RuleCounts

DEPTH = 8
"""How many of an account's rules max+ compares before it falls back on the empty rule."""
_LINES_AT_ONCE = 2000


class _Fired(NamedTuple):
    """Each rule that fires, once per line. `entry` is among the asked atoms, `atom` among the history's."""

    row: Array
    entry: Array
    atom: Array
    label: Array
    correct: Array
    confidence: Array
    cyclic: Array

    def only(self, wanted: Array) -> "_Fired":
        return _Fired(*(column[wanted] for column in self))


class RuleRanker:
    """Ranks a line's accounts by the rules that fire on it."""

    def __init__(
        self, lines: Sequence[Line], knowledge: Knowledge, enrich: Enrichment = Enrichment.FULL
    ) -> None:
        self._choices, self._enrich = knowledge.topics, enrich
        self.counts = RuleCounts(PathGraph(lines, self._choices, enrich), knowledge.chart)
        self.history, self._ledger = self.counts.history, self.counts.ledger

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[Ranked]:
        return [
            ranked
            for start in range(0, len(lines), _LINES_AT_ONCE)
            for ranked in self._rank(lines[start : start + _LINES_AT_ONCE], top, reasons)
        ]

    def counted(self, atom: Array) -> Array:
        return np.asarray(self.counts.holders[self.counts.codes == atom].indices)

    def _rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[Ranked]:
        asked = atoms(PathGraph(lines, self._choices, self._enrich), BODIES)
        fired = self._fire(asked)
        labels, best = self._max_plus(len(lines), fired, top)
        result = ranked_lines(self._ledger.accounts, labels, best, best > 0)
        telling = asked.bodies[fired.entry] != BODIES.index((Path.AREA,))
        for row in np.setdiff1d(np.arange(len(lines)), fired.row[telling]):
            result[row].unfamiliar = True
        if reasons:
            places = places_of(labels, best > 0, len(self._ledger.accounts))[fired.row, fired.label]
            self._cite(result, asked, fired.only(places >= 0), places[places >= 0])
        return result

    def _fire(self, asked: Atoms) -> _Fired:
        counts = self.counts
        atom = np.searchsorted(counts.codes, asked.codes)
        entry = np.flatnonzero(np.searchsorted(counts.codes, asked.codes, side="right") > atom)
        entry = entry[_once(asked.rows[entry] * np.int64(len(counts.codes)) + atom[entry])]
        sizes = np.diff(counts.correct.indptr)[atom[entry]]
        cells = spans(counts.correct.indptr[atom[entry]], sizes)
        entry = np.repeat(entry, sizes)
        row, atom, body = asked.rows[entry].astype(np.int64), atom[entry], asked.bodies[entry]
        label, correct = counts.correct.indices[cells], counts.correct.data[cells]

        own = counts.confidence(atom, label, correct)
        shared = np.array([rule.confidence for rule in counts.cyclic] + [0] * len(BODIES))[body]
        bound = np.flatnonzero(own)
        cyclic = np.flatnonzero((shared >= MIN_CONFIDENCE) & self._ledger.offered[label])
        cyclic = cyclic[_once(((row * len(BODIES) + body) * len(self._ledger.accounts) + label)[cyclic])]
        both = np.concatenate([bound, cyclic])
        confidence, is_cyclic = (
            np.concatenate([own[bound], shared[cyclic]]),
            np.arange(len(both)) >= len(bound),
        )
        return _Fired(row[both], entry[both], atom[both], label[both], correct[both], confidence, is_cyclic)

    def _cite(self, result: list[Ranked], asked: Atoms, fired: _Fired, places: Array) -> None:
        """Give each ranked account its strongest distinct rules, or else its empty rule."""
        bodies = asked.bodies[fired.entry] + fired.cyclic * len(BODIES)
        counted = fired.correct.astype(np.int64) * (len(self.history) + 1) + self.counts.predicted[fired.atom]
        marks = np.where(fired.cyclic, -1 - bodies, counted)
        for at in distinct_reasons(fired.row, places, bodies, fired.confidence, marks):
            result[fired.row[at]].evidence[places[at]].append(self._evidence(asked, fired, at))
        for ranked in result:
            for evidence, account in zip(ranked.evidence, ranked.accounts, strict=True):
                if not evidence:
                    evidence.append(self._ledger.empty_rule(self._ledger.places[account]))

    def _evidence(self, asked: Atoms, fired: _Fired, at: int) -> RuleEvidence | CyclicEvidence:
        conditions = asked.conditions(fired.entry[at])
        if fired.cyclic[at]:
            rule = self.counts.cyclic[asked.bodies[fired.entry[at]]]
            return CyclicEvidence(conditions[0], rule.correct, rule.predicted, rule.confidence)
        counts = int(fired.correct[at]), int(self.counts.predicted[fired.atom[at]])
        return RuleEvidence(
            conditions, self._ledger.accounts[fired.label[at]], *counts, float(fired.confidence[at])
        )

    def _max_plus(self, lines: int, fired: _Fired, top: int) -> tuple[Array, Array]:
        """Order accounts by their best rule, equals by their second best, and so on."""
        width = len(self._ledger.accounts)
        cells = fired.row * width + fired.label
        empty = (self._ledger.counts * self._ledger.offered / (len(self.history) + UNSEEN)).astype(np.float32)
        best = np.maximum(largest(cells, fired.confidence, (lines, width)), empty)
        top = min(top, width)
        contenders = np.flatnonzero(best >= np.sort(best, axis=1)[:, width - top : width - top + 1])
        slots = np.full(best.size, -1)
        slots[contenders] = np.arange(len(contenders))
        owners = np.concatenate([slots[cells], np.arange(len(contenders))])
        values = np.concatenate([fired.confidence, empty[contenders % width]])
        table = _strongest(owners[owners >= 0], values[owners >= 0], len(contenders))
        contenders = contenders[np.lexsort((-empty[contenders % width], *-table[::-1], contenders // width))]
        winners = contenders[ranks(contenders // width) < top].reshape(lines, top)
        return winners % width, best.ravel()[winners]


def _strongest(owners: Array, values: Array, count: int) -> Array:
    """A column per owner with its highest values, from the top down."""
    order = np.lexsort((-values, owners))
    depth = ranks(owners[order])
    kept = order[depth < DEPTH]
    table = np.zeros((DEPTH, count), np.float32)
    table[depth[depth < DEPTH], owners[kept]] = values[kept]
    return table


def _once(keys: Array) -> Array:
    """Where each distinct key first stands."""
    return np.unique(keys, return_index=True)[1]
