"""Candidate selection: looking up the evidence for some lines, and choosing the accounts worth scoring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kontier.graph.codes import Array
from kontier.predict import profiles, vectors
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history_index import SLOT_OF_BODY, SLOTS, EncodedLines, HistoryIndex
from kontier.predict.neighbours import Neighbours, find_neighbours
from kontier.predict.ranking import best_columns, places_of, scatter_max, scatter_sum
from kontier.predict.tallies import RuleTallies, tally
from kontier.predict.threads import run_in_thread


@dataclass(frozen=True)
class Candidates:
    """Some lines' candidate accounts, with the evidence that signal sources compute their columns from.

    `labels[line, place]` is a candidate where `valid`, and `places[line, label]` is its inverse, or -1.
    The last five arrays are by line and label.
    """

    history: HistoryIndex
    statistics: AccountStatistics
    encoded: EncodedLines
    tallies: RuleTallies
    neighbours: Neighbours
    labels: Array
    valid: Array
    places: Array
    profile_probability: Array
    transition_probability: Array
    similar_account_probability: Array
    handbook_cosine: Array
    handbook_coverage: Array

    def pick(self, *tables: Array) -> Array:
        """The candidates' values in these line-by-label tables, as an array by line, place and table."""
        return np.stack([np.take_along_axis(table, self.labels, axis=1) for table in tables], axis=-1)

    @cached_property
    def tally_slots(self) -> Array:
        """The slot of each entry of the `tallies`."""
        return np.asarray(SLOT_OF_BODY[self.encoded.atoms.bodies[self.tallies.atom]])

    @cached_property
    def rule_signals(self) -> Array:
        """The rule signals by slot, line, place and column. One pass computes them for all slots."""
        tallies, (lines, width) = self.tallies, self.labels.shape
        place = self.places[tallies.row, tallies.label]
        kept = np.flatnonzero(place >= 0)
        cells = (self.tally_slots[kept] * lines + tallies.row[kept]) * width + place[kept]
        share, shape = tallies.share[kept], (len(SLOTS), lines, width)
        recency = 1 - np.log1p((len(self.history) - 1 - tallies.last[kept]).astype(np.float32) / 30) / 10
        signals = [
            np.sqrt(scatter_max(cells, share, shape)),
            scatter_max(cells, tallies.recent_share[kept], shape),
            np.log1p(scatter_max(cells, tallies.streak[kept], shape)) / 3,
            np.log1p(scatter_sum(cells, share * share * share, shape)),
            scatter_max(cells, recency * np.sqrt(np.sqrt(share)), shape),
        ]
        return np.stack(signals, axis=-1)


def select_candidates(
    history: HistoryIndex, statistics: AccountStatistics, encoded: EncodedLines, count: int, allowed: Array
) -> Candidates:
    """Choose each line's `count` likeliest accounts among the `allowed` ones, by a rough weighted sum."""
    shape = len(encoded.lines), len(statistics.accounts)
    query = vectors.vectors(encoded.features, history.idf)
    await_neighbours = run_in_thread(shape[0], lambda: find_neighbours(history, query))
    tallies = tally(history, encoded.atoms)
    cosine, coverage = statistics.handbook.match(encoded.features[0])
    profile, neighbours = _profile_probabilities(history, query, shape), await_neighbours()
    transition, similar = profile @ statistics.transitions, profile @ statistics.handbook.account_similarity

    score = profile + 0.3 * transition + 0.05 * cosine + statistics.popularity[:, 0] * (0.05 + similar) + 1e-6
    score += 0.3 * coverage * coverage * (statistics.counts < 3)
    rule_strength = tallies.recent_share * tallies.share**0.5
    score += 0.1 * scatter_max(tallies.row * shape[1] + tallies.label, rule_strength, shape)
    score += 0.1 * scatter_max(neighbours.row * shape[1] + neighbours.label, neighbours.similarity**2, shape)
    score *= allowed
    labels = best_columns(score, count)
    valid = np.take_along_axis(score, labels, axis=1) > 0
    return Candidates(
        history,
        statistics,
        encoded,
        tallies,
        neighbours,
        labels,
        valid,
        places_of(labels, valid, shape[1]),
        profile_probability=profile,
        transition_probability=transition,
        similar_account_probability=similar,
        handbook_cosine=cosine,
        handbook_coverage=coverage,
    )


def _profile_probabilities(history: HistoryIndex, query: csr_array, shape: tuple[int, int]) -> Array:
    probabilities = np.zeros(shape, np.float32)
    if booked := len(history.accounts):
        probabilities[:, :booked] = profiles.softmax(profiles.scores(history.profiles, query, booked))
    return probabilities
