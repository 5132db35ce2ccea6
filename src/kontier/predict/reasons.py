"""Evidence for the combined method's suggestions, read off the very signals that ranked them."""

import numpy as np

from kontier.domain.suggestions import CaseEvidence, HandbookEvidence, Influence, RuleEvidence
from kontier.graph.codes import Array, join, ranks
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history_index import BODIES, SLOT_OF_BODY, EncodedLines, HistoryIndex
from kontier.predict.ranking import UNSEEN, Ranked, distinct_reasons, places_of, room_for
from kontier.predict.signals import KINDS, Signals

HANDBOOK_MATCH = 0.25
"""From this share of a line's text, an account's handbook entry counts as resembling it."""
_FAINTEST_CASE = 0.1
_PLAINNESS = np.array([1 - 0.04 * (len(body) - 1) - 0.0001 * place for place, body in enumerate(BODIES)])
"""A further condition must earn its place in a reason."""


def cite(
    result: list[Ranked],
    memory: HistoryIndex,
    ledger: AccountStatistics,
    batch: EncodedLines,
    signals: Signals,
    order: Array,
) -> None:
    """Add rules, cases and handbook matches to lines whose accounts are the candidates in this order."""
    labels, valid = (
        np.take_along_axis(table, order, axis=1) for table in (signals.candidates, signals.valid)
    )
    places = places_of(labels, valid, len(ledger.accounts))
    _cite_rules(result, memory, batch, signals, places)
    _cite_cases(result, memory, signals, places)
    matches = np.take_along_axis(signals.handbook, order, axis=1) * valid
    for row, place in np.argwhere(matches >= HANDBOOK_MATCH).tolist():
        evidence = result[row].evidence[place]
        first = ledger.counts[labels[row, place]] == 0
        evidence.insert(0 if first else len(evidence), HandbookEvidence(round(float(matches[row, place]), 4)))
    for ranked, accounts in zip(result, labels.tolist(), strict=True):
        for evidence, label in zip(ranked.evidence, accounts, strict=False):
            if not evidence:
                evidence.append(ledger.empty_rule(label))


def weigh(result: list[Ranked], shares: Array, kinds: Array, runners_up: list[str]) -> None:
    """Add to each first account what put it ahead of its runner-up, given each signal's share in that."""
    by_kind = (shares @ np.eye(len(KINDS))[kinds]).round(4).tolist()
    for ranked, runner_up, each in zip(result, runners_up, by_kind, strict=True):
        if runner_up:
            ranked.evidence[0].append(Influence(runner_up, **dict(zip(KINDS, each, strict=True))))


def _cite_rules(
    result: list[Ranked], memory: HistoryIndex, batch: EncodedLines, signals: Signals, places: Array
) -> None:
    tallies = signals.tallies
    shown = np.flatnonzero(places[tallies.row, tallies.label] >= 0)
    rows, entries, labels = tallies.row[shown], tallies.atom[shown], tallies.label[shown]
    correct, predicted, streak = tallies.correct[shown], tallies.predicted[shown], tallies.streak[shown]
    bodies, place = batch.atoms.bodies[entries], places[rows, labels]
    confidence = correct / (predicted + UNSEEN)
    strength = np.maximum(confidence, 0.9 * streak / (streak + UNSEEN)) * _PLAINNESS[bodies]
    marks = (tallies.last[shown].astype(np.int64) << 32) + (correct << 16) + predicted
    chosen = distinct_reasons(rows, place, SLOT_OF_BODY[bodies], strength, marks)
    # Lines that share an atom share its rules, so each rule is made once.
    rules = join(batch.atoms.codes[entries[chosen]], labels[chosen].astype(np.uint64))
    _, samples, which = np.unique(rules, return_index=True, return_inverse=True)
    columns = entries, labels, correct, predicted, confidence.round(4), tallies.capped[shown], streak
    made = [
        RuleEvidence(batch.atoms.conditions(entry), memory.accounts[label], *counts)
        for entry, label, *counts in zip(*(each[chosen[samples]].tolist() for each in columns), strict=True)
    ]
    for row, at, rule in zip(rows[chosen].tolist(), place[chosen].tolist(), which.tolist(), strict=True):
        result[row].evidence[at].append(made[rule])


def _cite_cases(result: list[Ranked], memory: HistoryIndex, signals: Signals, places: Array) -> None:
    near = signals.neighbours
    place = places[near.row, near.label]
    shown = np.flatnonzero((place >= 0) & (near.similarity >= _FAINTEST_CASE))
    cells = near.row[shown] * places.shape[1] + place[shown]
    order = np.argsort(cells, kind="stable")
    shown = shown[order][ranks(cells[order]) < room_for(place[shown[order]])]
    columns = near.row, place, memory.columns["id"][near.case], near.similarity.astype(float).round(4)
    for row, at, line_id, similarity in zip(*(column[shown].tolist() for column in columns), strict=True):
        result[row].evidence[at].append(CaseEvidence(line_id, similarity))
