"""Finding the rows that hold no line: subtotals and notes, told by which cells they fill."""

import re
from collections.abc import Sequence
from decimal import Decimal
from statistics import median_high

from kontier.domain.files import SkipReason
from kontier.formats.tables import dates
from kontier.formats.tables.table import Table

_IDENTIFYING_FIELDS = (
    "invoice_id",
    "entry",
    "date",
    "supplier",
    "creditor",
    "description",
    "account",
    "booking_area",
)
_MONEY_FIELDS = ("amount", "gross", "debit", "credit")
_TOTAL_WORD = re.compile(
    r"\b(?:(?:sub|sous)?-?total[ei]?|totaux|sum|suma|somme|\w*summen?|(?:ins)?gesamt\w*|\w*ergebnis|übertrag"
    r"|riporto|saldo)\b",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_FIELDS_OF_FULL_ROW = 3


def skip_notes(table: Table) -> list[int]:
    """Leave out rows without an amount that hold a lone remark, or nothing that we read.

    Returns how many of the fields that identify a posting each remaining row fills.
    """
    columns = [map(bool, table.texts(name)) for name in _IDENTIFYING_FIELDS if table.has(name)]
    filled: list[int] = list(map(sum, zip(*columns, strict=True)))
    if not filled or min(filled) > 1:
        return filled
    money = [table.texts(name) for name in _MONEY_FIELDS if table.has(name)]
    max_filled = 1 if (max(filled) if money else median_high(filled)) >= _FIELDS_OF_FULL_ROW else 0
    notes = {
        index: SkipReason.NO_POSTING
        for index, count in enumerate(filled)
        if count <= max_filled and not any(_DIGIT.search(column[index]) for column in money)
    }
    table.skip(notes)
    return [count for index, count in enumerate(filled) if index not in notes]


def find_subtotals(
    table: Table, filled: Sequence[int], amounts: Sequence[Decimal | None]
) -> dict[int, SkipReason]:
    """The rows that lack what identifies a posting, and repeat the sum of other rows."""
    suspects = {
        index
        for index, count in enumerate(filled)
        if count < _FIELDS_OF_FULL_ROW and _is_undated(table, index)
    }
    if not suspects:
        return {}
    usual_filled = median_high(
        [count for index, count in enumerate(filled) if index not in suspects] or filled
    )
    grand_total = sum(amount or 0 for index, amount in enumerate(amounts) if index not in suspects)
    subtotal_rows: dict[int, SkipReason] = {}
    running_total, rows_at_total = Decimal(0), {Decimal(0): 0}
    for index, amount in enumerate(amounts):
        if index in suspects and amount is not None:
            summed = (
                index
                - len(subtotal_rows)
                - rows_at_total.get(running_total - amount, index - len(subtotal_rows))
            )
            if _is_subtotal(
                table, index, usual_filled - filled[index], summed or 2 * (amount == grand_total)
            ):
                subtotal_rows[index] = SkipReason.SUBTOTAL
                continue
        running_total += amount or 0
        rows_at_total.setdefault(running_total, index + 1 - len(subtotal_rows))
    return subtotal_rows


def _is_subtotal(table: Table, index: int, missing: int, summed: int) -> bool:
    """Whether a row is a subtotal, by its labels and by two counts.

    `missing` counts the fields that only other rows fill, and `summed` the rows that add up to this one.
    """
    labels = {
        name: text for name in _IDENTIFYING_FIELDS if table.has(name) and (text := table.texts(name)[index])
    }
    if not labels:
        return missing > 0
    if missing > 0 and any(_TOTAL_WORD.fullmatch(label.rstrip(" :")) for label in labels.values()):
        return summed > 0 or missing > 1
    if "account" in labels and len(labels) > 1 and not _TOTAL_WORD.search(labels["account"]):
        return False
    if any(map(_TOTAL_WORD.search, labels.values())) and missing > 0:
        return summed > 1 or (summed > 0 and missing > 1)
    if missing <= 0:
        return summed > 1 and all(_TOTAL_WORD.fullmatch(label.rstrip(" :")) for label in labels.values())
    return summed > 1 and missing > 1 and len(labels) == 1 and "description" not in labels


def _is_undated(table: Table, index: int) -> bool:
    return not (table.has("date") and dates.readings(table.texts("date")[index]))
