"""The booked lines as columns, in time order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.lines import Line, Origin
from kontier.domain.suggestions import Path
from kontier.graph.codes import Array, combine_codes, distinct, run_starts
from kontier.graph.paths import ColumnarGraph

FORGOTTEN = -1
"""The label of a row whose line has changed since, and which is no longer counted or cited."""
_LINES_AT_ONCE = 2500
_DECISION_WEIGHT = 3.0


@dataclass(frozen=True)
class History:
    """One row per line, and in `columns` an array per fact about them.

    `label` is the place in `accounts` of the account that the line would be booked to today, or `FORGOTTEN`
    where the line has changed since. `written` (the account as booked), `tax_key` and `cost_centre` are
    places in `texts`.
    """

    accounts: tuple[str, ...] = ()
    texts: tuple[str, ...] = ("",)
    columns: Mapping[str, Array] = field(default_factory=lambda: _columns(ColumnarGraph([]), {}, {}))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def labels(self) -> Array:
        """Each line's account, as an index into `accounts`."""
        return self.columns["label"]

    def extended(self, graph: ColumnarGraph, chart: Mapping[str, Account]) -> Self:
        """This history with newer booked lines appended."""
        lines = graph.lines
        current_accounts = {
            number: current_account(number, chart) or number
            for number in dict.fromkeys(line.account for line in lines)
        }
        accounts = _indices_by_text([*self.accounts, *current_accounts.values()])
        keys, centres = (line.tax_key for line in lines), (line.cost_centre for line in lines)
        texts = _indices_by_text(
            [*self.texts, *current_accounts, *dict.fromkeys(keys), *dict.fromkeys(centres)]
        )
        added = _columns(
            graph, {number: accounts[current_accounts[number]] for number in current_accounts}, texts
        )
        columns = {name: np.concatenate([column, added[name]]) for name, column in self.columns.items()}
        return replace(self, accounts=tuple(accounts), texts=tuple(texts), columns=columns)

    def without(self, line_ids: Sequence[int]) -> Self:
        """This history with some lines no longer counted or cited."""
        removed = np.isin(self.columns["id"], line_ids)
        if not removed.any():
            return self
        return replace(self, columns={**self.columns, "label": np.where(removed, FORGOTTEN, self.labels)})


def decision_signature(graph: ColumnarGraph) -> Array:
    """A code that lines with the same supplier, area and wording share; 0 without supplier and text."""
    supplier, area, wording = (graph.values[path].codes for path in (Path.SUPPLIER, Path.AREA, Path.PATTERN))
    return np.asarray(combine_codes(combine_codes(supplier, area), wording) * ((supplier | wording) != 0))


def invoice_indices(lines: Sequence[Line]) -> Array:
    """The number, from 0, of each line's invoice among these."""
    return distinct([line.invoice_id or -row for row, line in enumerate(lines)])[1]


def invoice_boundary(lines: Sequence[Line], place: int) -> int:
    """The nearest place at or before this one that does not cut through an invoice."""
    while 0 < place < len(lines) and 0 != lines[place].invoice_id == lines[place - 1].invoice_id:
        place -= 1
    return place


def row_chunks(lines: Sequence[Line], widths: Sequence[int] | None = None) -> Iterator[list[int]]:
    """Split the rows into chunks that bound memory use and keep invoices whole.

    `widths` gives each line's number of candidates. Lines with similar numbers then share a chunk.
    """
    invoices = invoice_indices(lines)
    order = np.lexsort([invoices] if widths is None else [invoices, np.array(widths)])
    starts = run_starts(invoices[order])
    cuts = starts[run_starts(starts // _LINES_AT_ONCE)][1:]
    return (part.tolist() for part in np.split(order, cuts) if len(part))


def _indices_by_text(texts: Iterable[str]) -> dict[str, int]:
    return {text: place for place, text in enumerate(dict.fromkeys(texts))}


def _columns(graph: ColumnarGraph, labels: Mapping[str, int], texts: Mapping[str, int]) -> dict[str, Array]:
    lines = graph.lines
    label = np.array([labels[line.account] for line in lines], np.int32)
    decided = np.array([line.origin is Origin.DECISION for line in lines], bool)
    # An invoice's lines on one account weigh less each, so that a 400-line invoice does not drown the rest.
    groups = invoice_indices(lines).astype(np.int64) * (label.max(initial=0) + 1) + label
    _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return {
        "id": np.array([line.id for line in lines], np.int64),
        "revision": np.array([line.revision for line in lines], np.int64),
        "label": label,
        "written": np.array([texts[line.account] for line in lines], np.int32),
        "tax_key": np.array([texts[line.tax_key] for line in lines], np.int32),
        "cost_centre": np.array([texts[line.cost_centre] for line in lines], np.int32),
        "decided": decided,
        "weight": (sizes[places] ** -0.5 * np.where(decided, _DECISION_WEIGHT, 1)).astype(np.float32),
        "signature": decision_signature(graph),
        "day": graph.days,
        "amount": graph.amounts,
        **{path.value: graph.values[path].codes for path in (Path.SUPPLIER, Path.AREA, Path.VAT_RATE)},
    }
