"""The combiner's inputs, which describe the evidence for a line and an account.

They hold no word, supplier or account number, so what was learned on some books carries over to others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array, firsts, ranks
from kontier.predict import profiles, vectors
from kontier.predict.account_statistics import AccountStatistics
from kontier.predict.history import invoices_of
from kontier.predict.history_index import SLOT_OF_BODY, SLOTS, EncodedLines, HistoryIndex
from kontier.predict.neighbours import Neighbours, neighbours
from kontier.predict.ranking import best_columns, largest, places_of
from kontier.predict.tallies import Tallies, tally
from kontier.predict.threads import run_in_thread

CANDIDATES = 16

KINDS = ("supplier", "text", "area", "amount", "cases", "profile", "handbook", "usage")
KIND_OF_SLOT = ("supplier",) * 3 + ("text",) * 7 + ("area",) * 2 + ("amount",) * 4


@dataclass(frozen=True, slots=True)
class Signals:
    """The evidence for some lines.

    `candidates[line, place]` is an account of the ledger, where `valid`. `values[line, place]` are its
    signals, each of one of the `KINDS` as `kinds` says. `context[line]` says how much evidence the line has
    at all. `handbook` is the share of the line's text that the candidate's entry covers.
    """

    candidates: Array
    valid: Array
    values: Array
    kinds: Array
    context: Array
    tallies: Tallies
    neighbours: Neighbours
    handbook: Array

    def answers(self, labels: Sequence[int]) -> Array:
        """The place of each line's right account among its candidates, or -1 for "none of these"."""
        right = (self.candidates == np.array(labels)[:, None]) & self.valid
        return np.where(right.any(axis=1), right.argmax(axis=1), -1)


def gather(
    memory: HistoryIndex,
    ledger: AccountStatistics,
    batch: EncodedLines,
    count: int = CANDIDATES,
    among: Array | None = None,
) -> Signals:
    """Find each line's likeliest accounts, or take those that `among` marks, and describe their evidence."""
    shape = len(batch.lines), len(ledger.accounts)
    asked = vectors.vectors(batch.features, memory.rarities)
    searching = run_in_thread(shape[0], lambda: neighbours(memory, asked))
    tallies, (cosine, cover) = tally(memory, batch.atoms), ledger.handbook.match(batch.features[0])
    linear, near = _profile_chances(memory, asked, shape), searching()
    followers, kin = linear @ ledger.followers, linear @ ledger.handbook.kinship

    hunch = linear + 0.3 * followers + 0.05 * cosine + ledger.popularity[:, 0] * (0.05 + kin) + 1e-6
    hunch += 0.3 * cover * cover * (ledger.counts < 3)
    hunch += 0.1 * largest(tallies.row * shape[1] + tallies.label, tallies.lately * tallies.share**0.5, shape)
    hunch += 0.1 * largest(near.row * shape[1] + near.label, near.similarity**2, shape)
    hunch *= ledger.offered if among is None else among
    candidates = best_columns(hunch, count)
    valid = np.take_along_axis(hunch, candidates, axis=1) > 0
    places = places_of(candidates, valid, shape[1])

    def picked(*tables: Array) -> Array:
        return np.stack([np.take_along_axis(table, candidates, axis=1) for table in tables], axis=-1)

    rules, support = _rule_signals(memory, batch, tallies, places, candidates.shape)
    own, others = picked(linear), picked(_siblings(batch, linear))
    matches = np.sqrt(picked(cosine, cover))
    blocks = [
        *zip(KIND_OF_SLOT, rules, strict=True),
        ("cases", _case_signals(memory, batch, near, places, candidates.shape)),
        ("profile", np.concatenate([own, np.log(own + 1e-4) / 4, np.sqrt(others)], axis=-1)),
        ("handbook", matches),
        ("usage", np.concatenate([ledger.usage[candidates], np.sqrt(picked(followers, kin))], axis=-1)),
        ("amount", _amount_signals(ledger, batch, candidates)),
    ]
    values = np.concatenate([block for _, block in blocks], axis=-1, dtype=np.float32) * valid[..., None]
    kinds = np.repeat([KINDS.index(kind) for kind, _ in blocks], [block.shape[-1] for _, block in blocks])
    context = np.column_stack([values.max(axis=1, initial=-9), support, _situation(memory, batch)]).astype(
        np.float32
    )
    return Signals(candidates, valid, values, kinds, context, tallies, near, matches[..., 1] ** 2)


def _profile_chances(memory: HistoryIndex, asked: csr_array, shape: tuple[int, int]) -> Array:
    chances = np.zeros(shape, np.float32)
    if known := len(memory.accounts):
        chances[:, :known] = profiles.softmax(profiles.scores(memory.profiles, asked, known))
    return chances


def _summed(cells: Array, values: Array, shape: Sequence[int]) -> Array:
    table = np.zeros(shape, np.float32)
    np.add.at(table.ravel(), cells, values.astype(np.float32, copy=False))
    return table


def _rule_signals(
    memory: HistoryIndex, batch: EncodedLines, tallies: Tallies, places: Array, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    slots = SLOT_OF_BODY[batch.atoms.bodies[tallies.atom]]
    support = largest(tallies.row * len(SLOTS) + slots, tallies.predicted, (shape[0], len(SLOTS)))
    place = places[tallies.row, tallies.label]
    kept = np.flatnonzero(place >= 0)
    cells = (slots[kept] * shape[0] + tallies.row[kept]) * shape[1] + place[kept]
    share, cube = tallies.share[kept], (len(SLOTS), *shape)
    freshness = 1 - np.log1p((len(memory) - 1 - tallies.last[kept]).astype(np.float32) / 30) / 10
    signals = [
        np.sqrt(largest(cells, share, cube)),
        largest(cells, tallies.lately[kept], cube),
        np.log1p(largest(cells, tallies.streak[kept], cube)) / 3,
        np.log1p(_summed(cells, share * share * share, cube)),
        largest(cells, freshness * np.sqrt(np.sqrt(share)), cube),
    ]
    return np.stack(signals, axis=-1), np.log1p(support) / 4


def _case_signals(
    memory: HistoryIndex, batch: EncodedLines, near: Neighbours, places: Array, shape: tuple[int, ...]
) -> Array:
    starts = firsts(near.row)
    closest = np.repeat(near.similarity[starts], np.diff(starts, append=len(near.row)))
    age = len(memory) - 1 - near.case
    gap = np.abs(
        np.log1p(np.abs(memory.columns["amount"][near.case]))
        - np.log1p(np.abs(batch.graph.amounts[near.row]))
    )
    weight = memory.columns["weight"][near.case]
    votes = [
        weight * np.exp(20 * (near.similarity - closest)),
        weight * np.exp(5 * (near.similarity - closest)),
        weight * np.exp(8 * (near.similarity - closest)) / (1 + age / 300),
        weight * np.exp(8 * (near.similarity - closest) - 2 * np.nan_to_num(gap)),
        weight * near.text_similarity**4,
    ]
    place = places[near.row, near.label]
    kept = place >= 0
    cells = near.row[kept] * shape[1] + place[kept]
    shares = [vote / (np.bincount(near.row, vote)[near.row] + 1e-9) for vote in votes]
    signals = [
        largest(cells, near.similarity[kept], shape),
        largest(cells, near.text_similarity[kept], shape),
        largest(cells, 1 / (1 + ranks(near.row)[kept]), shape),
        np.log1p(_summed(cells, (weight * near.similarity**4)[kept], shape)) / 2,
        *(np.sqrt(_summed(cells, share[kept], shape)) for share in shares),
    ]
    return np.stack(signals, axis=-1)


def _amount_signals(ledger: AccountStatistics, batch: EncodedLines, candidates: Array) -> Array:
    mean, spread, negative = (each[candidates] for each in ledger.amounts)
    amounts = batch.graph.amounts[:, None]
    distance = np.nan_to_num((np.log1p(np.abs(amounts)) - mean) / spread) * (ledger.counts[candidates] > 0)
    outside = np.log(2 * ledger.rarity_of(amounts, candidates)) / 3
    sign = np.log(np.where(amounts < 0, negative, 1 - negative)) / 3
    return np.stack([np.minimum(np.abs(distance), 6) / 2, np.log(spread), sign, outside], axis=-1)


def _siblings(batch: EncodedLines, linear: Array) -> Array:
    """What the profiles make of the other lines of each line's invoice."""
    invoices = invoices_of(batch.lines)
    members = csr_array((np.ones(len(invoices), np.float32), (invoices, np.arange(len(invoices)))))
    others = np.bincount(invoices)[invoices, None] - 1
    return np.asarray(
        np.maximum((members @ linear)[invoices] - linear, 0) / np.maximum(others, 1), np.float32
    )


def _situation(memory: HistoryIndex, batch: EncodedLines) -> Array:
    """The history's length, how many lines were probably booked since its end, and the filled fields."""
    days = memory.columns["day"][-1000:]
    days = days[days > 0]
    missed = np.zeros(len(batch.lines))
    if len(days):
        missed = np.clip((batch.graph.days - days.max()) * len(days) / (np.ptp(days) + 1), 0, 3000)
    filled = [batch.graph.values[path].codes != 0 for path in (Path.SUPPLIER, Path.AREA, Path.TEXT)]
    size = np.full(len(missed), np.log1p(min(len(memory), 30_000)) / 5)
    return np.column_stack([size, np.log1p(missed) / 5, *filled])
