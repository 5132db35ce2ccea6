"""What tables of invoice lines and journals share: signed amounts, suppliers, and rows by document."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.journal import ROUNDED_NUMBER
from kontier.domain.problems import Problem
from kontier.formats.tables.subtotals import find_subtotals, skip_notes
from kontier.formats.tables.table import Table

T = TypeVar("T", bound=Hashable)

_SIDES = dict.fromkeys(("debit", "D", "S", "Soll", "dare", "debe", "dr", "+", "+1"), 1)
_SIDES = {"credit": -1} | _SIDES | dict.fromkeys(("C", "H", "Haben", "A", "avere", "haber", "cr", "-"), -1)
_NO_SUPPLIER = Party()


class RowGroup(NamedTuple):
    """The rows of one invoice or journal entry, by their indexes in the table."""

    number: str
    date: datetime.date | None
    supplier: Party
    rows: Sequence[int]


def posted_amounts(table: Table) -> list[Decimal | None]:
    """Leave out notes and subtotals, and give the amount of each remaining row, debit positive."""
    filled = skip_notes(table)
    amounts = _signed_amounts(table)
    subtotal_rows = find_subtotals(table, filled, amounts)
    if table.has("debit") and table.has("credit") and not table.has("amount"):
        subtotal_rows |= find_subtotals(table, filled, table.amounts("debit"))
    table.skip(subtotal_rows)
    if subtotal_rows:
        amounts = [amount for index, amount in enumerate(amounts) if index not in subtotal_rows]
    if table.has("amount", "gross"):
        table.warn_of_rows(
            [amount is None for amount in amounts],
            lambda rows: Problem("table.rows_without_amount", rows=rows),
        )
    return amounts


def parties(table: Table) -> list[Party]:
    """Each row's supplier; rows that say the same share one object."""
    fields = ("supplier", "vat_id", "fiscal_code", "iban", "creditor")
    if not table.has(*fields[1:]):
        by_name = {name: Party(name) if name else _NO_SUPPLIER for name in set(table.texts("supplier"))}
        return list(map(by_name.__getitem__, table.texts("supplier")))
    keys = list(zip(*map(table.texts, fields), strict=True))
    by_cells = {key: _party(table, *key) for key in set(keys)}
    return list(map(by_cells.__getitem__, keys))


def named_accounts(table: Table) -> tuple[Account, ...]:
    """The accounts that the table uses, each with the last name that it gives."""
    names = dict.fromkeys(table.texts("account"), "")
    names.update(filter(all, zip(table.texts("account"), table.texts("account_name"), strict=True)))
    return tuple(Account(number, name) for number, name in names.items() if number)


def group_by_document(
    numbers: Sequence[str], dates: Sequence[datetime.date | None], suppliers: Sequence[Party]
) -> list[RowGroup]:
    """Rows grouped by number, supplier and day, wherever they stand. A row without a number stands alone."""
    if len(set(numbers)) == len(numbers):
        return list(map(RowGroup, numbers, dates, suppliers, zip(range(len(numbers)))))
    by_number: dict[str | int, list[int]] = defaultdict(list)
    for index, number in enumerate(numbers):
        by_number[number or index].append(index)
    groups: list[RowGroup] = []
    for rows in by_number.values():
        first = rows[0]
        date, supplier = dates[first], suppliers[first]
        if len(rows) > 1 and ROUNDED_NUMBER.fullmatch(numbers[first]):
            groups += (RowGroup(numbers[row], dates[row], suppliers[row], (row,)) for row in rows)
        elif len(rows) == 1 or all(suppliers[row] is supplier and dates[row] == date for row in rows):
            groups.append(RowGroup(numbers[first], date, supplier, rows))
        else:
            groups += _split_by_supplier_and_day(numbers[first], rows, dates, suppliers)
    return sorted(groups, key=lambda document: document.rows[0])


def _split_by_supplier_and_day(
    number: str, rows: list[int], dates: Sequence[datetime.date | None], suppliers: Sequence[Party]
) -> list[RowGroup]:
    """Split rows that share a number, which may be a contract's. A blank date repeats the last one."""
    names = _fill_blanks([(suppliers[row].name or suppliers[row].creditor).casefold() for row in rows])
    days = {name: dates[row] for row, name in reversed(list(zip(rows, names, strict=True))) if dates[row]}
    groups = defaultdict(list)
    for row, name in zip(rows, names, strict=True):
        day = days[name] = dates[row] or days.get(name)
        groups[name, day].append(row)
    return [
        RowGroup(
            number,
            day,
            next((suppliers[row] for row in group if suppliers[row] != _NO_SUPPLIER), _NO_SUPPLIER),
            group,
        )
        for (_, day), group in groups.items()
    ]


def _fill_blanks(values: list[T]) -> list[T]:
    """The values with their blanks filled in, if all the others agree."""
    distinct_values = set(filter(None, values))
    return [distinct_values.pop()] * len(values) if len(distinct_values) == 1 else values


def _party(table: Table, name: str, vat_id: str, tax_code: str, iban: str, creditor: str) -> Party:
    """One row's supplier. A column headed "Kreditor" may hold names instead of numbers."""
    may_be_name = not table.has("supplier") and table.heading("creditor").lower() in ("kreditor", "creditor")
    if may_be_name and not any(map(str.isdigit, creditor)):
        name, creditor = creditor, ""
    return Party(name, vat_id, tax_code, iban, creditor)


def _signed_amounts(table: Table) -> list[Decimal | None]:
    """Each row's amount, debit positive: from debit and credit columns, or from amount and side."""
    if table.has("debit", "credit") and not (table.has("amount") and _prefers_amount_column(table)):
        pairs = zip(table.amounts("debit"), table.amounts("credit"), strict=True)
        return [debit if credit is None else (debit or 0) - credit for debit, credit in pairs]
    amounts = table.amounts("amount" if table.has("amount") else "gross")
    if not table.has("side"):
        return amounts
    sides = table.choices("side", _SIDES)
    if all(amount <= 0 for amount, side in zip(amounts, sides, strict=True) if amount and side == -1):
        return amounts  # the signs already say what the sides say
    return [amount and amount * (side or 1) for amount, side in zip(amounts, sides, strict=True)]


def _prefers_amount_column(table: Table) -> bool:
    """Whether the amount column counts: the user chose it, or debit and credit are not both there."""
    return not (table.has("debit") and table.has("credit")) or "amount" in table.options.columns
