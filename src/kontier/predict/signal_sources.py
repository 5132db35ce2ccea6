"""The combiner's inputs, as lists of named sources with named columns.

To add evidence, add a source to `SIGNAL_SOURCES` and train the combiner again. The names are stored with its
weights, and weights for other names are refused. No input may hold a word, a supplier or an account number,
so that what was learned on some books carries over to others.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array, ranks_in_runs, run_starts
from kontier.predict.candidates import Candidates
from kontier.predict.history import invoice_indices
from kontier.predict.history_index import SLOTS
from kontier.predict.ranking import scatter_max, scatter_sum

InfluenceKind = Literal["supplier", "text", "area", "amount", "cases", "profile", "handbook", "usage"]
"""The field of `Influence` that a signal counts towards."""
KINDS: tuple[InfluenceKind, ...] = get_args(InfluenceKind)


@dataclass(frozen=True, slots=True)
class SignalSource:
    """Evidence on each candidate. `compute` returns an array by line, place and column."""

    name: str
    kind: InfluenceKind
    columns: tuple[str, ...]
    compute: Callable[[Candidates], Array]


@dataclass(frozen=True, slots=True)
class ContextSource:
    """Facts about each line as a whole. `compute` returns an array by line and column."""

    name: str
    columns: tuple[str, ...]
    compute: Callable[[Candidates], Array]


def _slot_name(slot: int) -> str:
    return "+".join(SLOTS[slot][0])


def _rule_source(slot: int, kind: InfluenceKind) -> SignalSource:
    """The signals of one slot's rules: how the booked lines that share an atom with the line were booked."""
    columns = "share", "recent_share", "streak", "summed_shares", "recency"
    return SignalSource(
        f"rule:{_slot_name(slot)}", kind, columns, lambda candidates: candidates.rule_signals[slot]
    )


def _case_signals(candidates: Candidates) -> Array:
    """How close the candidate's nearest neighbours are, and its share in five differently weighted votes."""
    history, neighbours, shape = candidates.history, candidates.neighbours, candidates.labels.shape
    rows, similarity = neighbours.row, neighbours.similarity
    starts = run_starts(rows)
    closest = np.repeat(similarity[starts], np.diff(starts, append=len(rows)))
    age = len(history) - 1 - neighbours.case
    amount_gap = np.abs(
        np.log1p(np.abs(history.columns["amount"][neighbours.case]))
        - np.log1p(np.abs(candidates.encoded.graph.amounts[rows]))
    )
    weight = history.columns["weight"][neighbours.case]
    votes = [
        weight * np.exp(20 * (similarity - closest)),
        weight * np.exp(5 * (similarity - closest)),
        weight * np.exp(8 * (similarity - closest)) / (1 + age / 300),
        weight * np.exp(8 * (similarity - closest) - 2 * np.nan_to_num(amount_gap)),
        weight * neighbours.text_similarity**4,
    ]
    place = candidates.places[rows, neighbours.label]
    kept = place >= 0
    cells = rows[kept] * shape[1] + place[kept]
    shares = [vote / (np.bincount(rows, vote)[rows] + 1e-9) for vote in votes]
    signals = [
        scatter_max(cells, similarity[kept], shape),
        scatter_max(cells, neighbours.text_similarity[kept], shape),
        scatter_max(cells, 1 / (1 + ranks_in_runs(rows)[kept]), shape),
        np.log1p(scatter_sum(cells, (weight * similarity**4)[kept], shape)) / 2,
        *(np.sqrt(scatter_sum(cells, share[kept], shape)) for share in shares),
    ]
    return np.stack(signals, axis=-1)


def _profile_signals(candidates: Candidates) -> Array:
    """The profiles' probability for the line, and their mean probability for its invoice's other lines."""
    profile, invoices = candidates.profile_probability, invoice_indices(candidates.encoded.lines)
    members = csr_array((np.ones(len(invoices), np.float32), (invoices, np.arange(len(invoices)))))
    other_lines = np.maximum(np.bincount(invoices)[invoices, None] - 1, 1)
    others = np.asarray(np.maximum((members @ profile)[invoices] - profile, 0) / other_lines, np.float32)
    probability = candidates.pick(profile)
    columns = [probability, np.log(probability + 1e-4) / 4, np.sqrt(candidates.pick(others))]
    return np.concatenate(columns, axis=-1)


def _handbook_signals(candidates: Candidates) -> Array:
    """How much the line's text resembles the account's name and handbook text."""
    return np.asarray(np.sqrt(candidates.pick(candidates.handbook_cosine, candidates.handbook_coverage)))


def _usage_signals(candidates: Candidates) -> Array:
    """How much and how recently the account is used."""
    return np.asarray(candidates.statistics.usage[candidates.labels])


def _related_account_signals(candidates: Candidates) -> Array:
    """The profiles' probability for accounts that suppliers left for this one, or that are named like it."""
    related = candidates.pick(candidates.transition_probability, candidates.similar_account_probability)
    return np.asarray(np.sqrt(related))


def _amount_signals(candidates: Candidates) -> Array:
    """How usual the line's amount is on the account."""
    statistics, labels = candidates.statistics, candidates.labels
    mean, spread, negative = (column[labels] for column in statistics.amounts)
    amounts = candidates.encoded.graph.amounts[:, None]
    distance = np.nan_to_num((np.log1p(np.abs(amounts)) - mean) / spread) * (statistics.counts[labels] > 0)
    tail = np.log(2 * statistics.amount_tail_share(amounts, labels)) / 3
    sign = np.log(np.where(amounts < 0, negative, 1 - negative)) / 3
    return np.stack([np.minimum(np.abs(distance), 6) / 2, np.log(spread), sign, tail], axis=-1)


def _rule_support(candidates: Candidates) -> Array:
    """Per slot, the most booked lines that share an atom with the line."""
    tallies, shape = candidates.tallies, (len(candidates.labels), len(SLOTS))
    support = scatter_max(tallies.row * len(SLOTS) + candidates.tally_slots, tallies.predicted, shape)
    return np.asarray(np.log1p(support) / 4)


def _situation(candidates: Candidates) -> Array:
    """The history's length, how many lines were probably booked since its end, and the filled fields."""
    history, graph = candidates.history, candidates.encoded.graph
    days = history.columns["day"][-1000:]
    days = days[days > 0]
    missed = np.zeros(len(graph))
    if len(days):
        missed = np.clip((graph.days - days.max()) * len(days) / (np.ptp(days) + 1), 0, 3000)
    filled = [graph.values[path].codes != 0 for path in (Path.SUPPLIER, Path.AREA, Path.TEXT)]
    size = np.full(len(missed), np.log1p(min(len(history), 30_000)) / 5)
    return np.column_stack([size, np.log1p(missed) / 5, *filled])


_KIND_OF_SLOT: tuple[InfluenceKind, ...] = ("supplier",) * 3 + ("text",) * 7 + ("area",) * 2 + ("amount",) * 4
_CASE_COLUMNS = (
    *("similarity", "text_similarity", "reciprocal_rank", "summed_similarity"),
    *("sharp_vote", "broad_vote", "recent_vote", "amount_vote", "text_vote"),
)
_USAGE_COLUMNS = (
    *("short_term_share", "medium_term_share", "long_term_share", "lines", "unused"),
    *("since_last_use", "since_first_use", "overdue", "new_accounts_short_term", "new_accounts_medium_term"),
)

SIGNAL_SOURCES = [
    *(_rule_source(slot, _KIND_OF_SLOT[slot]) for slot in range(len(SLOTS))),
    SignalSource("cases", "cases", _CASE_COLUMNS, _case_signals),
    SignalSource("profile", "profile", ("probability", "log_probability", "other_lines"), _profile_signals),
    SignalSource("handbook", "handbook", ("cosine", "coverage"), _handbook_signals),
    SignalSource("usage", "usage", _USAGE_COLUMNS, _usage_signals),
    SignalSource("related_accounts", "usage", ("transition", "similar_entry"), _related_account_signals),
    SignalSource("amount", "amount", ("distance", "spread", "sign", "tail_share"), _amount_signals),
]
CONTEXT_SOURCES = [
    ContextSource("rule_support", tuple(map(_slot_name, range(len(SLOTS)))), _rule_support),
    ContextSource(
        "situation", ("history_size", "lines_since", "has_supplier", "has_area", "has_text"), _situation
    ),
]


def input_names() -> list[str]:
    """The names of all inputs in order: the signals, then the context, which starts with their maxima."""
    signals = [f"{source.name}.{column}" for source in SIGNAL_SOURCES for column in source.columns]
    context = [f"{source.name}.{column}" for source in CONTEXT_SOURCES for column in source.columns]
    return [*signals, *(f"max({name})" for name in signals), *context]


def column_kinds() -> list[int]:
    """For each signal, the index of its kind in `KINDS`."""
    return [KINDS.index(source.kind) for source in SIGNAL_SOURCES for _ in source.columns]
