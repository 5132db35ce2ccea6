"""The interface and result that all ranking methods share, and array operations on rankings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kontier.domain.lines import Line
from kontier.domain.suggestions import Evidence
from kontier.graph.codes import Array, combine_codes, ranks_in_runs
from kontier.predict.history import History

UNSEEN_EXAMPLES = 5
"""AnyBURL's allowance for examples not yet seen: a rule's confidence is correct / (predicted + 5)."""


@dataclass(slots=True)
class RankedAccounts:
    """One line's accounts, best first. `evidence` has a list per account, empty where none was asked for."""

    accounts: list[str]
    probabilities: list[float]
    evidence: list[list[Evidence]]
    sure: bool = False
    unfamiliar: bool = False

    def put_first(self, account: str, reason: Evidence) -> None:
        """Move an account to the front because a person said so, giving it half of all probability."""
        if self.accounts[:1] != [account]:
            if account not in self.accounts:
                self.accounts.append(account)
                self.probabilities.append(0.0)
                self.evidence.append([])
            place = self.accounts.index(account)
            self.accounts.insert(0, self.accounts.pop(place))
            self.evidence.insert(0, self.evidence.pop(place))
            previous = self.probabilities.pop(place)
            self.probabilities = [(1 + previous) / 2, *(other / 2 for other in self.probabilities)]
            self.sure = False
        self.evidence[0].insert(0, reason)
        self.unfamiliar = False


class Ranker(Protocol):
    """A ranking method that has learned a history."""

    @property
    def history(self) -> History: ...

    def rank(self, lines: Sequence[Line], top: int, reasons: bool) -> list[RankedAccounts]:
        """Up to `top` open accounts for each line, with their evidence if `reasons` is set."""
        ...

    def counted_rows(self, atom: Array) -> Array:
        """The rows of the history that a rule on this atom counts, oldest first."""
        ...


def ranked_lines(
    accounts: Sequence[str], labels: Array, probabilities: Array, valid: Array
) -> list[RankedAccounts]:
    """One `RankedAccounts` per row of these tables, whose `valid` places come first."""
    rows = zip(
        labels.tolist(),
        probabilities.astype(float).round(6).tolist(),
        valid.sum(axis=1).tolist(),
        strict=True,
    )
    return [
        RankedAccounts(
            [accounts[label] for label in row[:count]], row_probabilities[:count], [[] for _ in range(count)]
        )
        for row, row_probabilities, count in rows
    ]


def places_of(labels: Array, valid: Array, accounts: int) -> Array:
    """For each line and account, its place among the line's `labels`, or -1."""
    places = np.full((len(labels), accounts), -1, np.int32)
    rows, columns = np.nonzero(valid)
    places[rows, labels[rows, columns]] = columns
    return places


def best_columns(table: Array, count: int) -> Array:
    """The column indices of each row's `count` highest values, highest first."""
    if count >= table.shape[1]:
        return np.argsort(-table, axis=1, kind="stable")
    chosen = np.argpartition(-table, count, axis=1)[:, :count]
    return np.take_along_axis(chosen, np.argsort(-np.take_along_axis(table, chosen, axis=1), axis=1), axis=1)


def scatter_max(cells: Array, values: Array, shape: Sequence[int]) -> Array:
    """A table that holds the largest of the values given for each of its flat cells, or 0."""
    table = np.zeros(shape, np.float32)
    np.maximum.at(table.ravel(), cells, values.astype(np.float32, copy=False))
    return table


def scatter_sum(cells: Array, values: Array, shape: Sequence[int]) -> Array:
    """A table that holds the sum of the values given for each of its flat cells."""
    table = np.zeros(shape, np.float32)
    np.add.at(table.ravel(), cells, values.astype(np.float32, copy=False))
    return table


def citation_limit(places: Array) -> Array:
    """How many rules, and how many cases, an account in each place cites."""
    return np.select([places == 0, places < 3], [3, 2], 1)


def distinct_reasons(
    rows: Array, places: Array, bodies: Array, strength: Array, fingerprints: Array
) -> Array:
    """The indices of the rules worth citing, strongest first within each line and place.

    Redundant rules collapse: of the rules with one body only the strongest stays, and likewise of the rules
    with one of the `fingerprints`, which count the same lines.
    """
    cells = rows.astype(np.int64) * (places.max(initial=0) + 1) + places
    groups = cells * (bodies.max(initial=0) + 1) + bodies
    chosen = np.flatnonzero(
        strength.astype(np.float32) == scatter_max(groups, strength, [groups.max(initial=0) + 1])[groups]
    )
    chosen = chosen[np.unique(groups[chosen], return_index=True)[1]]
    chosen = chosen[np.lexsort((-strength[chosen], cells[chosen]))]
    keys = combine_codes(cells[chosen].astype(np.uint64), fingerprints[chosen].astype(np.uint64))
    chosen = chosen[np.sort(np.unique(keys, return_index=True)[1])]
    return np.asarray(chosen[ranks_in_runs(cells[chosen]) < citation_limit(places[chosen])])
