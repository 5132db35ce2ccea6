"""Statistics per account that depend on no particular line: use, amounts and handbook text."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import Account, current_account
from kontier.domain.lines import Line
from kontier.domain.suggestions import RuleEvidence
from kontier.graph.codes import Array
from kontier.graph.paths import ColumnarGraph
from kontier.predict import vectors
from kontier.predict.history import FORGOTTEN, History
from kontier.predict.ranking import UNSEEN_EXAMPLES

_HORIZONS = (50, 400, 3000)
"""In lines: how far back each measure of an account's popularity looks."""
_RECENT_LINES = 20_000
_HANDBOOK_FIELD = (vectors.VectorField(vectors.TEXT_NGRAMS.body, 1.0, ngrams=True),)


class AccountStatistics:
    """Statistics for the history's accounts, followed by the chart's open accounts without lines.

    Arrays are indexed by label. `counts` holds each account's number of lines, and `suggestible` marks the
    accounts that may be suggested.
    """

    def __init__(self, history: History, chart: Mapping[str, Account]) -> None:
        self._history = history
        self._chart = chart
        unused = [number for number, account in chart.items() if not account.closed]
        self.accounts = tuple(dict.fromkeys([*history.accounts, *unused]))
        self.label_of = {number: label for label, number in enumerate(self.accounts)}
        self._rows = np.flatnonzero(history.labels != FORGOTTEN)
        self.counts = np.bincount(history.labels[self._rows], minlength=len(self.accounts))
        listed = np.array([number in chart for number in self.accounts], bool)
        closed = np.array([current_account(number, chart) != number for number in self.accounts], bool)
        self.suggestible = ~closed & (listed | (self.counts > 0))
        self._recent = self._rows[-_RECENT_LINES:]
        self._labels = history.labels[self._recent]

    def empty_rule(self, label: int) -> RuleEvidence:
        """The rule without conditions: the account's share of all lines."""
        correct, lines = int(self.counts[label]), len(self._rows)
        return RuleEvidence((), self.accounts[label], correct, lines, correct / (lines + UNSEEN_EXAMPLES))

    @cached_property
    def popularity(self) -> Array:
        """Each account's share of the lines, within each horizon."""
        return np.stack(
            [self._share(len(self._history) - 1 - self._recent, span) for span in _HORIZONS], axis=1
        )

    @cached_property
    def usage(self) -> Array:
        """Per account: how much it is used, how new it is, and whether it has been idle unusually long."""
        size, labels = len(self._history), self._history.labels[self._rows]
        first, last = np.full(len(self.accounts), size), np.zeros(len(self.accounts), np.int64)
        np.minimum.at(first, labels, self._rows)
        np.maximum.at(last, labels, self._rows)
        rate_before = self._sum(np.exp((self._recent - last[self._labels]) / 1000)) / np.minimum(
            last + 1, 1000
        )
        new_accounts = (size - first < 600) & (first > size / 2)
        return np.column_stack(
            [
                np.log(self.popularity + 1e-4) / 4,
                np.log1p(self.counts) / 4,
                self.counts == 0,
                np.log1p(size - last) / 5,
                np.log1p(size - first) / 5,
                np.log1p(rate_before * (size - 1 - last)) / 2,
                np.broadcast_to(new_accounts @ self.popularity[:, :2], (len(self.accounts), 2)),
            ]
        ).astype(np.float32)

    @cached_property
    def amounts(self) -> tuple[Array, Array, Array]:
        """Per account: the mean and spread of the amounts' logarithm, and the share of negative amounts."""
        amounts = self._history.columns["amount"][self._recent]
        has_amount = ~np.isnan(amounts)
        sizes, count = np.where(has_amount, np.log1p(np.abs(amounts)), 0), self._sum(has_amount)
        mean = self._sum(sizes) / np.maximum(count, 1)
        spread = np.sqrt((self._sum(has_amount * (sizes - mean[self._labels]) ** 2) + 3) / (count + 1))
        return mean, spread, (self._sum(amounts < 0) + 0.1) / (count + 2)

    def amount_tail_share(self, amounts: Array, labels: Array) -> Array:
        """The share of each account's lines whose amount is more extreme than the given one, on its side.

        It is tiny just past a limit that the firm keeps to, such as that for low-value assets.
        """
        starts, ends = (
            np.searchsorted(self._sorted_amounts, _amount_keys(labels + step, 0)) for step in (0, 1)
        )
        keys = _amount_keys(labels, amounts)
        up_to = np.searchsorted(self._sorted_amounts, keys, side="right") - starts
        from_there = ends - np.searchsorted(self._sorted_amounts, keys)
        return np.asarray((np.minimum(up_to, from_there) + 0.5) / (ends - starts + 1))

    @cached_property
    def _sorted_amounts(self) -> Array:
        return np.sort(_amount_keys(self._labels, self._history.columns["amount"][self._recent]))

    @cached_property
    def transitions(self) -> csr_array:
        """For each pair of accounts: how often, lately, a supplier went from the one to the other."""
        suppliers = self._history.columns["supplier"][self._recent]
        order = np.argsort(suppliers, kind="stable")
        same = (suppliers[order[1:]] == suppliers[order[:-1]]) & (suppliers[order[1:]] != 0)
        before, after = order[:-1][same], order[1:][same]
        weights = np.exp((self._recent[after] - len(self._history)) / 300) + 0.002
        sources, targets = self._labels[before], self._labels[after]
        weights /= np.bincount(sources, weights, len(self.accounts))[sources] + 1
        shape = (len(self.accounts),) * 2
        return csr_array(
            ((weights * (sources != targets)).astype(np.float32), (sources, targets)), shape=shape
        )

    @cached_property
    def handbook(self) -> "Handbook":
        """The accounts' handbook entries, ready to be compared with lines."""
        entries = [self._chart.get(number, Account(number)) for number in self.accounts]
        return _handbook(tuple(f"{entry.name or entry.number} {entry.description}" for entry in entries))

    def _sum(self, values: Array) -> Array:
        return np.bincount(self._labels, values, len(self.accounts))

    def _share(self, ages: Array, horizon: int) -> Array:
        sums = self._sum(np.exp(-ages / horizon) * self._history.columns["weight"][self._recent])
        return np.asarray(sums / (sums.sum() + 1))


def _amount_keys(labels: Array, amounts: Array | float) -> Array:
    """Numbers that sort by account, and then by the size of the amount."""
    return np.asarray(labels * 100.0 + np.log1p(np.abs(np.nan_to_num(amounts))))


class Handbook:
    """The accounts' names and long descriptions, as vectors of character n-grams.

    `account_similarity` holds the squared cosine of each two entries that resemble each other.
    """

    def __init__(self, texts: tuple[str, ...]) -> None:
        parts = vectors.features(ColumnarGraph([Line(description=text) for text in texts]), _HANDBOOK_FIELD)
        self._idf = vectors.inverse_document_frequency([parts])
        entries = vectors.vectors(parts, self._idf, _HANDBOOK_FIELD)
        self._entries_by_ngram = entries.T.tocsr()
        self._has_ngram = self._entries_by_ngram.sign()
        cosines = entries @ self._entries_by_ngram
        cosines.setdiag(0)
        self.account_similarity = csr_array(cosines.multiply(cosines > 0.2).power(2))

    def match(self, ngrams: csr_array) -> tuple[Array, Array]:
        """Per line and account: the cosine, and the share of the line's text that the entry covers."""
        query = vectors.vectors([ngrams], self._idf, _HANDBOOK_FIELD)
        return (query @ self._entries_by_ngram).toarray(), (query.power(2) @ self._has_ngram).toarray()


_handbook = lru_cache(maxsize=4)(Handbook)
