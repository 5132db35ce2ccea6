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
from kontier.graph.paths import ColumnarGraph
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.calibration import Calibration
from kontier.predict.combiner import Combiner, candidate_probabilities, shipped_combiner
from kontier.predict.familiarity import unfamiliar_lines
from kontier.predict.history import FORGOTTEN, decision_signature, invoice_boundary, row_chunks
from kontier.predict.history_index import EncodedLines, HistoryIndex
from kontier.predict.ranking import RankedAccounts, best_columns, ranked_lines
from kontier.predict.reasons import add_evidence, add_influences
from kontier.predict.signals import CANDIDATES, Signals, gather_signals
from kontier.predict.tallies import counted_lines
from kontier.predict.training_samples import TrainingSet

_REPLAYED_LINES = 2000
_MAX_FRESH_LINES = 64
_MAX_GUESS_PROBABILITY = 0.5
"""The highest probability that an account gets on an unfamiliar line."""


@dataclass(frozen=True)
class CombinedRanker:
    """Ranks accounts by the combiner's probabilities.

    `settled` is the index of most booked lines. The few `fresh` lines that came or changed since are kept
    beside it, and are indexed anew whenever one of them changes.
    """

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
        replayed = min(_REPLAYED_LINES, len(lines) // 4) if replay else 0
        cut = invoice_boundary(lines, len(lines) - replayed)
        old, new = (
            EncodedLines(ColumnarGraph(part, knowledge.topics, enrich)) for part in (lines[:cut], lines[cut:])
        )
        history = HistoryIndex.empty_for([old, new]).plus(old, knowledge.chart)
        earlier = cls(history, knowledge, Calibration(combiner or shipped_combiner()), enrich)
        settled = history.plus(new, knowledge.chart)
        calibration = earlier._replay(new) if old.lines and new.lines else earlier.calibration
        return replace(earlier, settled=settled, calibration=calibration)

    def with_lines(self, changed: Sequence[Line]) -> "CombinedRanker":
        """This ranker with new or changed lines. A line without an account is forgotten."""
        ids = {line.id for line in changed} - {0}
        settled = self.settled.without(list(ids))
        fresh = [line for line in self.fresh if line.id not in ids]
        if len(fresh) >= _MAX_FRESH_LINES:
            settled, fresh = settled.plus(self._encode(fresh), self.knowledge.chart), []
        return replace(self, settled=settled, fresh=(*fresh, *(line for line in changed if line.account)))

    @cached_property
    def history(self) -> HistoryIndex:
        """The index of all booked lines, settled and fresh."""
        return (
            self.settled.plus(self._encode(self.fresh), self.knowledge.chart) if self.fresh else self.settled
        )

    @cached_property
    def statistics(self) -> AccountStatistics:
        return AccountStatistics(self.history, self.knowledge.chart)

    @cached_property
    def threshold(self) -> float:
        """The probability from which a line is sure."""
        return self.calibration.threshold(self.knowledge.precision)

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[RankedAccounts]:
        if not self.statistics.suggestible.any():
            return [RankedAccounts([], [], [], unfamiliar=True) for _ in lines]
        rankings: dict[int, RankedAccounts] = {}
        for rows in row_chunks(lines):
            rankings.update(
                zip(rows, self._rank(self._encode([lines[row] for row in rows]), top, reasons), strict=True)
            )
        return [rankings[row] for row in range(len(lines))]

    def counted_rows(self, atom: Array) -> Array:
        return counted_lines(self.history, atom)[2]

    def odds(self, lines: Sequence[Line], among: Sequence[Sequence[str]]) -> list[Array]:
        """Each line's probabilities over the accounts that `among` gives it, if it belongs on one of them."""
        numbers = {number for choices in among for number in choices}
        chart = {number: Account(number) for number in sorted(numbers)}
        chart |= {number: replace(account, closed=False) for number, account in self.knowledge.chart.items()}
        statistics = AccountStatistics(self.history, chart)
        by_row: dict[int, Array] = {}
        for rows in row_chunks(lines, [len(choices) for choices in among]):
            labels = [[statistics.label_of[number] for number in among[row]] for row in rows]
            allowed = np.zeros((len(rows), len(statistics.accounts)), bool)
            for line_allowed, line_labels in zip(allowed, labels, strict=True):
                line_allowed[line_labels] = True
            encoded = self._encode([lines[row] for row in rows])
            signals = gather_signals(self.history, statistics, encoded, max(map(len, labels)), allowed)
            table = np.zeros(allowed.shape)
            probabilities = candidate_probabilities(self._scores(signals), signals.valid, none=-np.inf)
            np.put_along_axis(table, signals.candidates, probabilities[:, :-1], axis=1)
            for row, table_row, line_labels in zip(rows, table, labels, strict=True):
                by_row[row] = table_row[line_labels]
        return [by_row[row] for row in range(len(lines))]

    def _encode(self, lines: Sequence[Line]) -> EncodedLines:
        return EncodedLines(ColumnarGraph(lines, self.knowledge.topics, self.enrich))

    def _scores(self, signals: Signals) -> Array:
        return self.calibration.combiner.score_candidates(signals.values, signals.context)

    def _replay(self, encoded: EncodedLines) -> Calibration:
        """Calibrate on booked lines that this ranker has not learned."""
        accounts = [current_account(line.account, self.knowledge.chart) or "" for line in encoded.lines]
        replay = TrainingSet.of(
            gather_signals(self.history, self.statistics, encoded), self.statistics, accounts
        )
        # A label that reconciliation only thinks likely came from these suggestions, and cannot judge them.
        reliable_rows = np.flatnonzero([line.origin is not Origin.LIKELY for line in encoded.lines])
        return self.calibration.fitted_to(replay.take(reliable_rows), np.array(accounts)[reliable_rows])

    def _rank(self, encoded: EncodedLines, top: int, reasons: bool) -> list[RankedAccounts]:
        signals = gather_signals(self.history, self.statistics, encoded, max(CANDIDATES, top))
        probabilities = candidate_probabilities(self._scores(signals), signals.valid)[:, :-1]
        unfamiliar = unfamiliar_lines(self.history, encoded, signals)
        probabilities[unfamiliar] *= _MAX_GUESS_PROBABILITY / probabilities[unfamiliar].max(
            axis=1, keepdims=True, initial=_MAX_GUESS_PROBABILITY
        )
        order = best_columns(np.where(signals.valid, probabilities, -1), max(top, 2))
        labels, probabilities, valid = (
            np.take_along_axis(table, order, axis=1)
            for table in (signals.candidates, probabilities, signals.valid)
        )
        rankings = ranked_lines(
            self.statistics.accounts, labels[:, :top], probabilities[:, :top], valid[:, :top]
        )
        for ranked, probability, is_unfamiliar in zip(
            rankings, probabilities[:, 0].tolist(), unfamiliar.tolist(), strict=True
        ):
            ranked.sure = probability >= self.threshold and not is_unfamiliar
            ranked.unfamiliar = is_unfamiliar
        if reasons:
            add_evidence(rankings, self.history, self.statistics, encoded, signals, order[:, :top])
        if reasons and order.shape[1] > 1:
            pairs = np.take_along_axis(signals.values, order[:, :2, None], axis=1)
            shares = self.calibration.combiner.attribute(pairs, signals.context)
            runners_up = [
                self.statistics.accounts[label] * is_valid
                for label, is_valid in zip(labels[:, 1], valid[:, 1].tolist(), strict=True)
            ]
            add_influences(rankings, shares, runners_up)
        self._follow_decisions(rankings, encoded)
        return rankings

    def _follow_decisions(self, rankings: list[RankedAccounts], encoded: EncodedLines) -> None:
        """Put an account first if a person chose it for the latest line with this supplier, area and text."""
        columns = self.history.columns
        if not columns["decided"].any():
            return
        signatures = decision_signature(encoded.graph)
        alike = np.flatnonzero(
            np.isin(columns["signature"], signatures[signatures != 0]) & (self.history.labels != FORGOTTEN)
        )
        alike = alike[np.argsort(columns["revision"][alike], kind="stable")]
        latest_rows = dict(zip(columns["signature"][alike].tolist(), alike.tolist(), strict=True))
        for row, last in enumerate(map(latest_rows.get, signatures.tolist())):
            if last is None:
                continue
            label = self.history.labels[last]
            if columns["decided"][last] and self.statistics.suggestible[label]:
                account, reason = self.statistics.accounts[label], DecisionEvidence(int(columns["id"][last]))
                if rankings[row].accounts[0] == account and not rankings[row].unfamiliar:
                    rankings[row].evidence[0].insert(1, reason)  # the count that it agrees with says more
                else:
                    rankings[row].put_first(account, reason)
