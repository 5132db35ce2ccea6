"""Applying the counted rules to new lines, with AnyBURL's max+ aggregation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import CyclicEvidence, Enrichment, Path, RuleEvidence
from kontier.graph.atoms import Atoms, find_atoms
from kontier.graph.codes import Array, concatenated_ranges, ranks_in_runs
from kontier.graph.paths import ColumnarGraph
from kontier.predict.ranking import (
    UNSEEN_EXAMPLES,
    RankedAccounts,
    distinct_reasons,
    places_of,
    ranked_lines,
    scatter_max,
)
from kontier.predict.rule_counts import BODIES, MIN_CONFIDENCE, RuleCounts

DEPTH = 8
"""How many of an account's rules max+ compares before it falls back on the empty rule."""
_LINES_AT_ONCE = 2000


class _FiredRules(NamedTuple):
    """The rules that fire, once per line. `entry` indexes the query's atoms, and `atom` the history's."""

    row: Array
    entry: Array
    atom: Array
    label: Array
    correct: Array
    confidence: Array
    cyclic: Array

    def only(self, mask: Array) -> "_FiredRules":
        return _FiredRules(*(column[mask] for column in self))


class RuleRanker:
    """Ranks a line's accounts by the rules that fire on it."""

    def __init__(
        self, lines: Sequence[Line], knowledge: Knowledge, enrich: Enrichment = Enrichment.FULL
    ) -> None:
        self._choices, self._enrich = knowledge.topics, enrich
        self.counts = RuleCounts(ColumnarGraph(lines, self._choices, enrich), knowledge.chart)
        self.history, self._statistics = self.counts.history, self.counts.statistics

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[RankedAccounts]:
        return [
            ranked
            for start in range(0, len(lines), _LINES_AT_ONCE)
            for ranked in self._rank(lines[start : start + _LINES_AT_ONCE], top, reasons)
        ]

    def counted_rows(self, atom: Array) -> Array:
        return np.asarray(self.counts.lines_by_atom[self.counts.codes == atom].indices)

    def _rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[RankedAccounts]:
        query = find_atoms(ColumnarGraph(lines, self._choices, self._enrich), BODIES)
        fired = self._fire(query)
        labels, best = self._max_plus(len(lines), fired, top)
        rankings = ranked_lines(self._statistics.accounts, labels, best, best > 0)
        specific = query.bodies[fired.entry] != BODIES.index((Path.AREA,))
        for row in np.setdiff1d(np.arange(len(lines)), fired.row[specific]):
            rankings[row].unfamiliar = True
        if reasons:
            places = places_of(labels, best > 0, len(self._statistics.accounts))[fired.row, fired.label]
            self._cite(rankings, query, fired.only(places >= 0), places[places >= 0])
        return rankings

    def _fire(self, query: Atoms) -> _FiredRules:
        """Find the constant and the cyclic rules that fire on the query's atoms."""
        counts = self.counts
        atom = np.searchsorted(counts.codes, query.codes)
        entry = np.flatnonzero(np.searchsorted(counts.codes, query.codes, side="right") > atom)
        entry = entry[_first_occurrences(query.rows[entry] * np.int64(len(counts.codes)) + atom[entry])]
        sizes = np.diff(counts.correct.indptr)[atom[entry]]
        cells = concatenated_ranges(counts.correct.indptr[atom[entry]], sizes)
        entry = np.repeat(entry, sizes)
        row, atom, body = query.rows[entry].astype(np.int64), atom[entry], query.bodies[entry]
        label, correct = counts.correct.indices[cells], counts.correct.data[cells]

        constant_confidence = counts.confidence(atom, label, correct)
        cyclic_confidence = np.array([rule.confidence for rule in counts.cyclic] + [0] * len(BODIES))[body]
        constant = np.flatnonzero(constant_confidence)
        cyclic = np.flatnonzero((cyclic_confidence >= MIN_CONFIDENCE) & self._statistics.suggestible[label])
        cyclic = cyclic[
            _first_occurrences(((row * len(BODIES) + body) * len(self._statistics.accounts) + label)[cyclic])
        ]
        both = np.concatenate([constant, cyclic])
        confidence, is_cyclic = (
            np.concatenate([constant_confidence[constant], cyclic_confidence[cyclic]]),
            np.arange(len(both)) >= len(constant),
        )
        return _FiredRules(
            row[both], entry[both], atom[both], label[both], correct[both], confidence, is_cyclic
        )

    def _cite(self, rankings: list[RankedAccounts], query: Atoms, fired: _FiredRules, places: Array) -> None:
        """Give each ranked account its strongest distinct rules, or else its empty rule."""
        bodies = query.bodies[fired.entry] + fired.cyclic * len(BODIES)
        counted_rows = (
            fired.correct.astype(np.int64) * (len(self.history) + 1) + self.counts.predicted[fired.atom]
        )
        fingerprints = np.where(fired.cyclic, -1 - bodies, counted_rows)
        for index in distinct_reasons(fired.row, places, bodies, fired.confidence, fingerprints):
            rankings[fired.row[index]].evidence[places[index]].append(self._evidence(query, fired, index))
        for ranked in rankings:
            for evidence, account in zip(ranked.evidence, ranked.accounts, strict=True):
                if not evidence:
                    evidence.append(self._statistics.empty_rule(self._statistics.label_of[account]))

    def _evidence(self, query: Atoms, fired: _FiredRules, index: int) -> RuleEvidence | CyclicEvidence:
        conditions = query.conditions(fired.entry[index])
        if fired.cyclic[index]:
            rule = self.counts.cyclic[query.bodies[fired.entry[index]]]
            return CyclicEvidence(conditions[0], rule.correct, rule.predicted, rule.confidence)
        counts = int(fired.correct[index]), int(self.counts.predicted[fired.atom[index]])
        return RuleEvidence(
            conditions, self._statistics.accounts[fired.label[index]], *counts, float(fired.confidence[index])
        )

    def _max_plus(self, lines: int, fired: _FiredRules, top: int) -> tuple[Array, Array]:
        """Order accounts by their best rule, equals by their second best, and so on."""
        width = len(self._statistics.accounts)
        cells = fired.row * width + fired.label
        empty = (
            self._statistics.counts * self._statistics.suggestible / (len(self.history) + UNSEEN_EXAMPLES)
        ).astype(np.float32)
        best = np.maximum(scatter_max(cells, fired.confidence, (lines, width)), empty)
        top = min(top, width)
        contenders = np.flatnonzero(best >= np.sort(best, axis=1)[:, width - top : width - top + 1])
        slots = np.full(best.size, -1)
        slots[contenders] = np.arange(len(contenders))
        owners = np.concatenate([slots[cells], np.arange(len(contenders))])
        values = np.concatenate([fired.confidence, empty[contenders % width]])
        table = _strongest(owners[owners >= 0], values[owners >= 0], len(contenders))
        contenders = contenders[np.lexsort((-empty[contenders % width], *-table[::-1], contenders // width))]
        winners = contenders[ranks_in_runs(contenders // width) < top].reshape(lines, top)
        return winners % width, best.ravel()[winners]


def _strongest(owners: Array, values: Array, count: int) -> Array:
    """A column per owner with its highest values, from the top down."""
    order = np.lexsort((-values, owners))
    depth = ranks_in_runs(owners[order])
    kept = order[depth < DEPTH]
    table = np.zeros((DEPTH, count), np.float32)
    table[depth[depth < DEPTH], owners[kept]] = values[kept]
    return table


def _first_occurrences(keys: Array) -> Array:
    """Where each distinct key first stands."""
    return np.unique(keys, return_index=True)[1]
