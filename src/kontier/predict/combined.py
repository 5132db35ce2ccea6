"""The default method: rules, cases, profiles and the handbook, weighed by the combiner."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line, Origin
from kontier.domain.suggestions import DecisionEvidence, Enrichment
from kontier.graph.codes import Array
from kontier.graph.paths import PathGraph
from kontier.predict import reasons as citing
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.calibration import Calibration
from kontier.predict.combiner import Combiner, probabilities, shipped
from kontier.predict.familiarity import unfamiliar_lines
from kontier.predict.history import FORGOTTEN, invoice_boundary, likeness, portions
from kontier.predict.history_index import EncodedLines, HistoryIndex
from kontier.predict.ranking import Ranked, best_columns, ranked_lines
from kontier.predict.signals import CANDIDATES, Signals, gather
from kontier.predict.tallies import postings
from kontier.predict.training_samples import TrainingSet

_REPLAYED = 2000
_FRESH_LINES = 64
_AT_BEST_A_GUESS = 0.5


@dataclass(frozen=True)
class CombinedRanker:
    """`settled` is the memory of all but a few `fresh` lines, which are indexed anew whenever one changes."""

    settled: HistoryIndex
    knowledge: Knowledge
    calibration: Calibration = field(default_factory=Calibration)
    enrich: Enrichment = Enrichment.FULL
    fresh: tuple[Line, ...] = ()

    @classmethod
    def learn(
        cls,
        lines: Sequence[Line],
        knowledge: Knowledge,
        enrich: Enrichment = Enrichment.FULL,
        *,
        combiner: Combiner | None = None,
        replay: bool = True,
    ) -> "CombinedRanker":
        """Learn the older lines, calibrate by suggesting for the newest, and then learn those too."""
        cut = invoice_boundary(lines, len(lines) - min(_REPLAYED, len(lines) // 4)) if replay else len(lines)
        old, new = (
            EncodedLines(PathGraph(part, knowledge.topics, enrich)) for part in (lines[:cut], lines[cut:])
        )
        memory = HistoryIndex.before([old, new]).plus(old, knowledge.chart)
        earlier = cls(memory, knowledge, Calibration(combiner or shipped()), enrich)
        settled = memory.plus(new, knowledge.chart)
        calibration = earlier._replay(new) if old.lines and new.lines else earlier.calibration
        return replace(earlier, settled=settled, calibration=calibration)

    def with_lines(self, changed: Sequence[Line]) -> "CombinedRanker":
        """Take in new or changed lines. One without an account is forgotten."""
        ids = {line.id for line in changed} - {0}
        settled = self.settled.without(list(ids))
        fresh = [line for line in self.fresh if line.id not in ids]
        if len(fresh) >= _FRESH_LINES:
            settled, fresh = settled.plus(self._batch(fresh), self.knowledge.chart), []
        return replace(self, settled=settled, fresh=(*fresh, *(line for line in changed if line.account)))

    @cached_property
    def history(self) -> HistoryIndex:
        return (
            self.settled.plus(self._batch(self.fresh), self.knowledge.chart) if self.fresh else self.settled
        )

    @cached_property
    def ledger(self) -> AccountStatistics:
        return AccountStatistics(self.history, self.knowledge.chart)

    @cached_property
    def threshold(self) -> float:
        """The probability from which a line is sure."""
        return self.calibration.threshold(self.knowledge.precision)

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[Ranked]:
        if not self.ledger.offered.any():
            return [Ranked([], [], [], unfamiliar=True) for _ in lines]
        result: dict[int, Ranked] = {}
        for rows in portions(lines):
            result.update(
                zip(rows, self._rank(self._batch([lines[row] for row in rows]), top, reasons), strict=True)
            )
        return [result[row] for row in range(len(lines))]

    def counted(self, atom: Array) -> Array:
        return postings(self.history, atom)[2]

    def odds(self, lines: Sequence[Line], among: Sequence[Sequence[str]]) -> list[Array]:
        """Each line's probabilities over its own accounts, given that it belongs on one of them."""
        numbers = {number for each in among for number in each}
        chart = {number: Account(number) for number in sorted(numbers)}
        chart |= {number: replace(each, closed=False) for number, each in self.knowledge.chart.items()}
        ledger = AccountStatistics(self.history, chart)
        result: dict[int, Array] = {}
        for rows in portions(lines, [len(each) for each in among]):
            labels = [[ledger.places[number] for number in among[row]] for row in rows]
            allowed = np.zeros((len(rows), len(ledger.accounts)), bool)
            for marks, each in zip(allowed, labels, strict=True):
                marks[each] = True
            batch = self._batch([lines[row] for row in rows])
            signals = gather(self.history, ledger, batch, max(map(len, labels)), allowed)
            table = np.zeros(allowed.shape)
            chances = probabilities(self._scores(signals), signals.valid, none=-np.inf)[:, :-1]
            np.put_along_axis(table, signals.candidates, chances, axis=1)
            result.update((row, chance[each]) for row, chance, each in zip(rows, table, labels, strict=True))
        return [result[row] for row in range(len(lines))]

    def _batch(self, lines: Sequence[Line]) -> EncodedLines:
        return EncodedLines(PathGraph(lines, self.knowledge.topics, self.enrich))

    def _scores(self, signals: Signals) -> Array:
        return self.calibration.combiner.judge(signals.values, signals.context)

    def _replay(self, batch: EncodedLines) -> Calibration:
        accounts = [current_account(line.account, self.knowledge.chart) or "" for line in batch.lines]
        replay = TrainingSet.of(gather(self.history, self.ledger, batch), self.ledger, accounts)
        # A label that reconciliation only thinks likely came from these suggestions, and cannot judge them.
        judges = np.flatnonzero([line.origin is not Origin.LIKELY for line in batch.lines])
        return self.calibration.after(replay.take(judges), np.array(accounts)[judges])

    def _rank(self, batch: EncodedLines, top: int, reasons: bool) -> list[Ranked]:
        signals = gather(self.history, self.ledger, batch, max(CANDIDATES, top))
        chances = probabilities(self._scores(signals), signals.valid)[:, :-1]
        unfamiliar = unfamiliar_lines(self.history, batch, signals)
        chances[unfamiliar] *= _AT_BEST_A_GUESS / chances[unfamiliar].max(
            axis=1, keepdims=True, initial=_AT_BEST_A_GUESS
        )
        order = best_columns(np.where(signals.valid, chances, -1), max(top, 2))
        labels, chances, valid = (
            np.take_along_axis(each, order, axis=1) for each in (signals.candidates, chances, signals.valid)
        )
        result = ranked_lines(self.ledger.accounts, labels[:, :top], chances[:, :top], valid[:, :top])
        for ranked, chance, unknown in zip(result, chances[:, 0].tolist(), unfamiliar.tolist(), strict=True):
            ranked.sure, ranked.unfamiliar = chance >= self.threshold and not unknown, unknown
        if reasons:
            citing.cite(result, self.history, self.ledger, batch, signals, order[:, :top])
        if reasons and order.shape[1] > 1:
            pairs = np.take_along_axis(signals.values, order[:, :2, None], axis=1)
            shares = self.calibration.combiner.attribute(pairs, signals.context)
            seconds = [
                self.ledger.accounts[label] * ok
                for label, ok in zip(labels[:, 1], valid[:, 1].tolist(), strict=True)
            ]
            citing.weigh(result, shares, signals.kinds, seconds)
        self._follow_decisions(result, batch)
        return result

    def _follow_decisions(self, result: list[Ranked], batch: EncodedLines) -> None:
        """Where the last word on a line's supplier, area and text was a person's decision, it goes first."""
        columns = self.history.columns
        if not columns["decided"].any():
            return
        asked = likeness(batch.graph)
        alike = np.flatnonzero(
            np.isin(columns["likeness"], asked[asked != 0]) & (self.history.labels != FORGOTTEN)
        )
        alike = alike[np.argsort(columns["revision"][alike], kind="stable")]
        last_words = dict(zip(columns["likeness"][alike].tolist(), alike.tolist(), strict=True))
        for row, last in enumerate(map(last_words.get, asked.tolist())):
            if last is None:
                continue
            label = self.history.labels[last]
            if columns["decided"][last] and self.ledger.offered[label]:
                account, reason = self.ledger.accounts[label], DecisionEvidence(int(columns["id"][last]))
                if result[row].accounts[0] == account and not result[row].unfamiliar:
                    result[row].evidence[0].insert(1, reason)  # the count that it agrees with says more
                else:
                    result[row].put_first(account, reason)
