"""The list of received documents: its filter, its totals, and what a month still lacks."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.entries import DocumentState


@dataclass(frozen=True, slots=True)
class DocumentFilter:
    """Conditions on received documents. A blank field sets no condition.

    Attributes:
        state: Where they stand.
        flag: The code of a flag that they have, such as "changed_iban".
        month: The month of their date, such as "2025-03".
        since: Their earliest date.
        until: Their latest date.
        supplier: Their supplier's whole name.
        import_id: An import that brought them.
        batch: The batch that exported them.
        text: Words that each stand in the number, supplier, note or a line, or are an amount.
        part_of_name: Whether a `supplier` that is nobody's whole name finds the names that hold its words.
    """

    state: DocumentState | str | None = None
    flag: str = ""
    month: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None
    supplier: str = ""
    import_id: int = 0
    batch: int = 0
    text: str = ""
    part_of_name: bool = False


@dataclass(frozen=True, slots=True)
class CurrencySum:
    """The sums of the documents in one currency, which is "" where their files name none.

    `gross` adds up the printed totals. It lacks the `without_gross` documents that print none.
    """

    currency: str
    documents: int
    net: Decimal
    gross: Decimal
    without_gross: int


@dataclass(frozen=True, slots=True)
class DocumentTotals:
    """The totals under a filter.

    `states` ignores the filter's state, and adds up to all `documents` that meet its other conditions.
    `flags` counts documents by flag, and ignores the filter's flag too. `sums` are of the listed documents.
    """

    documents: int
    states: Mapping[DocumentState, int]
    flags: Mapping[str, int]
    sums: tuple[CurrencySum, ...]


@dataclass(frozen=True, slots=True)
class MissingSupplier:
    """A supplier that billed in each of the `months` before, at most twelve, and its latest invoice."""

    supplier: str
    months: int
    last_date: datetime.date
    last_net: Decimal
    currency: str


@dataclass(frozen=True, slots=True)
class MonthCheck:
    """What keeps a month from being `complete`.

    `states` counts the documents dated in it, and `ledger_differs` those with that flag. Three things may
    belong to any month, and so count against each: `undated` documents that have not left, `waiting_files`
    to type in, and `unreadable_files`. `overlaps` counts the pairs of files in doubt whose equal rows are
    dated in it, or not at all.
    """

    month: str
    complete: bool
    has_ended: bool
    states: Mapping[DocumentState, int]
    ledger_differs: int
    undated: int
    waiting_files: int
    unreadable_files: int
    missing_suppliers: tuple[MissingSupplier, ...]
    overlaps: int = 0
