"""What is known of each account apart from any one line: its use, amounts and handbook text."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import Account, current_account
from kontier.domain.lines import Line
from kontier.domain.suggestions import RuleEvidence
from kontier.graph.codes import Array
from kontier.graph.paths import PathGraph
from kontier.predict import vectors
from kontier.predict.history import FORGOTTEN, History
from kontier.predict.ranking import UNSEEN

_HORIZONS = (50, 400, 3000)
"""In lines: how far back each measure of an account's popularity looks."""
_RECENT_LINES = 20_000
_HANDBOOK_FIELD = (vectors.Field(vectors.TEXT_PIECES.body, 1.0, pieces=True),)


class AccountStatistics:
    """The history's accounts, followed by the chart's open accounts that have no postings yet."""

    def __init__(self, history: History, chart: Mapping[str, Account]) -> None:
        self._history = history
        self._chart = chart
        unused = [number for number, account in chart.items() if not account.closed]
        self.accounts = tuple(dict.fromkeys([*history.accounts, *unused]))
        self.places = {number: place for place, number in enumerate(self.accounts)}
        self._rows = np.flatnonzero(history.labels != FORGOTTEN)
        self.counts = np.bincount(history.labels[self._rows], minlength=len(self.accounts))
        listed = np.array([number in chart for number in self.accounts], bool)
        closed = np.array([current_account(number, chart) != number for number in self.accounts], bool)
        self.offered = ~closed & (listed | (self.counts > 0))
        self._recent = self._rows[-_RECENT_LINES:]
        self._labels = history.labels[self._recent]

    def empty_rule(self, label: int) -> RuleEvidence:
        """The rule without conditions: the account's share of all lines."""
        correct, lines = int(self.counts[label]), len(self._rows)
        return RuleEvidence((), self.accounts[label], correct, lines, correct / (lines + UNSEEN))

    @cached_property
    def popularity(self) -> Array:
        """Each account's share of the lines, within each horizon."""
        return np.stack(
            [self._share(len(self._history) - 1 - self._recent, span) for span in _HORIZONS], axis=1
        )

    @cached_property
    def usage(self) -> Array:
        """Per account: how much it is used, how new it is, and whether it has fallen oddly silent."""
        size, labels = len(self._history), self._history.labels[self._rows]
        first, last = np.full(len(self.accounts), size), np.zeros(len(self.accounts), np.int64)
        np.minimum.at(first, labels, self._rows)
        np.maximum.at(last, labels, self._rows)
        rate_before = self._sum(np.exp((self._recent - last[self._labels]) / 1000)) / np.minimum(
            last + 1, 1000
        )
        newcomers = (size - first < 600) & (first > size / 2)
        return np.column_stack(
            [
                np.log(self.popularity + 1e-4) / 4,
                np.log1p(self.counts) / 4,
                self.counts == 0,
                np.log1p(size - last) / 5,
                np.log1p(size - first) / 5,
                np.log1p(rate_before * (size - 1 - last)) / 2,
                np.broadcast_to(newcomers @ self.popularity[:, :2], (len(self.accounts), 2)),
            ]
        ).astype(np.float32)

    @cached_property
    def amounts(self) -> tuple[Array, Array, Array]:
        """Per account: the mean and spread of the amounts' logarithm, and the share of negative amounts."""
        amounts = self._history.columns["amount"][self._recent]
        known = ~np.isnan(amounts)
        sizes, count = np.where(known, np.log1p(np.abs(amounts)), 0), self._sum(known)
        mean = self._sum(sizes) / np.maximum(count, 1)
        spread = np.sqrt((self._sum(known * (sizes - mean[self._labels]) ** 2) + 3) / (count + 1))
        return mean, spread, (self._sum(amounts < 0) + 0.1) / (count + 2)

    def rarity_of(self, amounts: Array, labels: Array) -> Array:
        """The share of each account's lines whose amount lies further out than the given one, on its side.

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
    def followers(self) -> csr_array:
        """How often, lately, a supplier's next line after one account went to another."""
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
    """The accounts' names and long descriptions, as vectors of word pieces."""

    def __init__(self, texts: tuple[str, ...]) -> None:
        parts = vectors.features(PathGraph([Line(description=text) for text in texts]), _HANDBOOK_FIELD)
        self._rarities = vectors.rarity([parts])
        entries = vectors.vectors(parts, self._rarities, _HANDBOOK_FIELD)
        self._by_piece = entries.T.tocsr()
        self._has_piece = self._by_piece.sign()
        alike = entries @ self._by_piece
        alike.setdiag(0)
        self.kinship = csr_array(alike.multiply(alike > 0.2).power(2))

    def match(self, pieces: csr_array) -> tuple[Array, Array]:
        """Per line and account: the cosine, and the share of the line's text that the entry covers."""
        asked = vectors.vectors([pieces], self._rarities, _HANDBOOK_FIELD)
        return (asked @ self._by_piece).toarray(), (asked.power(2) @ self._has_piece).toarray()


_handbook = lru_cache(maxsize=4)(Handbook)
