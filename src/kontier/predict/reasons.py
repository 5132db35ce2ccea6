"""Evidence for the combined method's suggestions, taken from the signals that ranked them."""

import numpy as np

from kontier.domain.suggestions import CaseEvidence, HandbookEvidence, Influence, RuleEvidence
from kontier.graph.codes import Array, combine_codes, ranks_in_runs
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history_index import BODIES, SLOT_OF_BODY, EncodedLines, HistoryIndex
from kontier.predict.ranking import (
    UNSEEN_EXAMPLES,
    RankedAccounts,
    citation_limit,
    distinct_reasons,
    places_of,
)
from kontier.predict.signal_sources import KINDS, column_kinds
from kontier.predict.signals import Signals

HANDBOOK_MATCH = 0.25
"""From this share of a line's text, an account's handbook entry counts as resembling it."""
_MIN_CASE_SIMILARITY = 0.1
_SIMPLICITY = np.array([1 - 0.04 * (len(body) - 1) - 0.0001 * place for place, body in enumerate(BODIES)])
"""A factor on each body's strength, so that of two similarly strong rules the simpler is cited."""


def add_evidence(
    rankings: list[RankedAccounts],
    history: HistoryIndex,
    statistics: AccountStatistics,
    encoded: EncodedLines,
    signals: Signals,
    order: Array,
) -> None:
    """Add rules, cases and handbook matches to lines whose accounts are the candidates in this order."""
    labels, valid = (
        np.take_along_axis(table, order, axis=1) for table in (signals.candidates, signals.valid)
    )
    places = places_of(labels, valid, len(statistics.accounts))
    _cite_rules(rankings, history, encoded, signals, places)
    _cite_cases(rankings, history, signals, places)
    matches = np.take_along_axis(signals.handbook, order, axis=1) * valid
    for row, place in np.argwhere(matches >= HANDBOOK_MATCH).tolist():
        evidence = rankings[row].evidence[place]
        first = statistics.counts[labels[row, place]] == 0
        evidence.insert(0 if first else len(evidence), HandbookEvidence(round(float(matches[row, place]), 4)))
    for ranked, accounts in zip(rankings, labels.tolist(), strict=True):
        for evidence, label in zip(ranked.evidence, accounts, strict=False):
            if not evidence:
                evidence.append(statistics.empty_rule(label))


def add_influences(rankings: list[RankedAccounts], shares: Array, runners_up: list[str]) -> None:
    """Add to each first account what put it ahead of its runner-up, given each signal's share in that."""
    by_kind = (shares @ np.eye(len(KINDS))[column_kinds()]).round(4).tolist()
    for ranked, runner_up, line_shares in zip(rankings, runners_up, by_kind, strict=True):
        if runner_up:
            ranked.evidence[0].append(Influence(runner_up, **dict(zip(KINDS, line_shares, strict=True))))


def _cite_rules(
    rankings: list[RankedAccounts],
    history: HistoryIndex,
    encoded: EncodedLines,
    signals: Signals,
    places: Array,
) -> None:
    tallies = signals.tallies
    shown = np.flatnonzero(places[tallies.row, tallies.label] >= 0)
    rows, entries, labels = tallies.row[shown], tallies.atom[shown], tallies.label[shown]
    correct, predicted, streak = tallies.correct[shown], tallies.predicted[shown], tallies.streak[shown]
    bodies, place = encoded.atoms.bodies[entries], places[rows, labels]
    confidence = correct / (predicted + UNSEEN_EXAMPLES)
    strength = np.maximum(confidence, 0.9 * streak / (streak + UNSEEN_EXAMPLES)) * _SIMPLICITY[bodies]
    fingerprints = (tallies.last[shown].astype(np.int64) << 32) + (correct << 16) + predicted
    chosen = distinct_reasons(rows, place, SLOT_OF_BODY[bodies], strength, fingerprints)
    # Lines that share an atom share its rules, so each rule is made once.
    rules = combine_codes(encoded.atoms.codes[entries[chosen]], labels[chosen].astype(np.uint64))
    _, samples, rule_indices = np.unique(rules, return_index=True, return_inverse=True)
    columns = entries, labels, correct, predicted, confidence.round(4), tallies.capped[shown], streak
    distinct_rules = [
        RuleEvidence(encoded.atoms.conditions(entry), history.accounts[label], *counts)
        for entry, label, *counts in zip(
            *(column[chosen[samples]].tolist() for column in columns), strict=True
        )
    ]
    for row, rank, rule in zip(
        rows[chosen].tolist(), place[chosen].tolist(), rule_indices.tolist(), strict=True
    ):
        rankings[row].evidence[rank].append(distinct_rules[rule])


def _cite_cases(
    rankings: list[RankedAccounts], history: HistoryIndex, signals: Signals, places: Array
) -> None:
    neighbours = signals.neighbours
    place = places[neighbours.row, neighbours.label]
    shown = np.flatnonzero((place >= 0) & (neighbours.similarity >= _MIN_CASE_SIMILARITY))
    cells = neighbours.row[shown] * places.shape[1] + place[shown]
    order = np.argsort(cells, kind="stable")
    shown = shown[order][ranks_in_runs(cells[order]) < citation_limit(place[shown[order]])]
    columns = (
        neighbours.row,
        place,
        history.columns["id"][neighbours.case],
        neighbours.similarity.astype(float).round(4),
    )
    for row, rank, line_id, similarity in zip(*(column[shown].tolist() for column in columns), strict=True):
        rankings[row].evidence[rank].append(CaseEvidence(line_id, similarity))
