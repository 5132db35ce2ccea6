"""What tables of invoice lines and journals share: signed amounts, suppliers, and rows by document."""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple, TypeVar

from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.problems import Problem
from kontier.formats.tables.subtotals import skip_notes, subtotals
from kontier.formats.tables.table import Table

T = TypeVar("T", bound=Hashable)

_SIDES = dict.fromkeys(("debit", "D", "S", "Soll", "dare", "debe", "dr", "+", "+1"), 1)
_SIDES = {"credit": -1} | _SIDES | dict.fromkeys(("C", "H", "Haben", "A", "avere", "haber", "cr", "-"), -1)
_NOBODY = Party()
_BETWEEN_INSTALMENTS = datetime.timedelta(days=20)


class RowGroup(NamedTuple):
    """The rows of one invoice or journal entry, by their indexes in the table."""

    number: str
    date: datetime.date | None
    supplier: Party
    rows: Sequence[int]


def posted_amounts(table: Table) -> list[Decimal | None]:
    """Leave out notes and subtotals, and give the amount of each remaining row, debit positive."""
    filled = skip_notes(table)
    amounts = _signed(table)
    sums = subtotals(table, filled, amounts)
    if table.has("debit") and table.has("credit") and not table.has("amount"):
        sums |= subtotals(table, filled, table.amounts("debit"))
    table.skip(sums)
    if sums:
        amounts = [amount for index, amount in enumerate(amounts) if index not in sums]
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
        named = {name: Party(name) if name else _NOBODY for name in set(table.texts("supplier"))}
        return list(map(named.__getitem__, table.texts("supplier")))
    keys = list(zip(*map(table.texts, fields), strict=True))
    known = {key: _party(table, *key) for key in set(keys)}
    return list(map(known.__getitem__, keys))


def named_accounts(table: Table) -> tuple[Account, ...]:
    """The accounts that the table uses, each with the last name that it gives."""
    names = dict.fromkeys(table.texts("account"), "")
    names.update(filter(all, zip(table.texts("account"), table.texts("account_name"), strict=True)))
    return tuple(Account(number, name) for number, name in names.items() if number)


def documents(
    numbers: Sequence[str], dates: Sequence[datetime.date | None], suppliers: Sequence[Party]
) -> list[RowGroup]:
    """Rows grouped by number, supplier and year, wherever they stand. A row without a number stands alone."""
    if len(set(numbers)) == len(numbers):
        return list(map(RowGroup, numbers, dates, suppliers, zip(range(len(numbers)))))
    by_number: dict[str | int, list[int]] = defaultdict(list)
    for index, number in enumerate(numbers):
        by_number[number or index].append(index)
    found = []
    for rows in by_number.values():
        first = rows[0]
        date, supplier = dates[first], suppliers[first]
        if len(rows) == 1 or all(suppliers[row] is supplier and dates[row] == date for row in rows):
            found.append(RowGroup(numbers[first], date, supplier, rows))
        else:
            found += _tell_apart(numbers[first], rows, dates, suppliers)
    return sorted(found, key=lambda document: document.rows[0])


def _tell_apart(
    number: str, rows: list[int], dates: Sequence[datetime.date | None], suppliers: Sequence[Party]
) -> list[RowGroup]:
    names = _filled_in([(suppliers[row].name or suppliers[row].creditor).casefold() for row in rows])
    years = _filled_in([date.year if (date := dates[row]) else 0 for row in rows])
    groups = defaultdict(list)
    for row, name, year in zip(rows, names, years, strict=True):
        groups[name, year].append(row)
    return [
        RowGroup(
            number,
            next(filter(None, (dates[row] for row in group)), None),
            next((suppliers[row] for row in group if suppliers[row] != _NOBODY), _NOBODY),
            group,
        )
        for rows_of_year in groups.values()
        for group in _instalments(rows_of_year, dates)
    ]


def _instalments(rows: list[int], dates: Sequence[datetime.date | None]) -> list[list[int]]:
    """A number that returns weeks later each time is a contract's, and names one invoice per date."""
    by_day = defaultdict(list)
    day = next(filter(None, (dates[row] for row in rows)), datetime.date.min)
    for row in rows:
        day = dates[row] or day
        by_day[day].append(row)
    apart = all(later - earlier >= _BETWEEN_INSTALMENTS for earlier, later in pairwise(sorted(by_day)))
    return list(by_day.values()) if apart else [rows]


def _filled_in(values: list[T]) -> list[T]:
    """Blank values take the one that the other rows agree on."""
    given = set(filter(None, values))
    return [given.pop()] * len(values) if len(given) == 1 else values


def _party(table: Table, name: str, vat_id: str, tax_code: str, iban: str, creditor: str) -> Party:
    may_be_name = not table.has("supplier") and table.heading("creditor").lower() in ("kreditor", "creditor")
    if may_be_name and not any(map(str.isdigit, creditor)):
        name, creditor = creditor, ""
    return Party(name, vat_id, tax_code, iban, creditor)


def _signed(table: Table) -> list[Decimal | None]:
    if table.has("debit", "credit") and not (table.has("amount") and _one_sided(table)):
        pairs = zip(table.amounts("debit"), table.amounts("credit"), strict=True)
        return [debit if credit is None else (debit or 0) - credit for debit, credit in pairs]
    amounts = table.amounts("amount" if table.has("amount") else "gross")
    if not table.has("side"):
        return amounts
    sides = table.choices("side", _SIDES)
    if all(amount <= 0 for amount, side in zip(amounts, sides, strict=True) if amount and side == -1):
        return amounts  # the signs already say what the sides say
    return [amount and amount * (side or 1) for amount, side in zip(amounts, sides, strict=True)]


def _one_sided(table: Table) -> bool:
    return not (table.has("debit") and table.has("credit")) or "amount" in table.options.columns
