"""Reading DATEV's Buchungsstapel, Kontenbeschriftungen and Debitoren/Kreditoren, by position."""

import datetime
import re
from dataclasses import replace
from decimal import Decimal

from kontier.charts.standard import datev_chart
from kontier.domain.accounts import Account
from kontier.domain.charts import AccountKind
from kontier.domain.files import Contents, DecimalMark, FileRole, RequiredField, SkipReason, TableOptions
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError, Problem
from kontier.formats.datev.bookings import BookingRows
from kontier.formats.datev.header import DatevCategory, read_header
from kontier.formats.tables.delimited import Rows
from kontier.formats.tables.loading import add_rows
from kontier.formats.tables.table import Table, shortened
from kontier.formats.tables.transactions import group_into_entries, ledger_accounts

_POSITIONS = {
    DatevCategory.BOOKINGS: {
        "amount": 1,
        "side": 2,
        "currency": 3,
        "rate": 4,
        "base_amount": 5,
        "account": 7,
        "contra_account": 8,
        "tax_key": 9,
        "date": 10,
        "invoice_id": 11,
        "description": 14,
        "cost_centre": 37,
        "tax_case": 43,
        "tax_rate": 119,
    },
    DatevCategory.ACCOUNTS: {"account": 1, "account_name": 2, "language": 3, "description": 4},
    DatevCategory.PARTNERS: {
        "creditor": 1,
        "company": 2,
        "surname": 4,
        "first_name": 5,
        "other_name": 6,
        "short_name": 8,
        "country": 9,
        "vat_id": 10,
        "iban": 45,
    },
}
_DAY = re.compile(r"([0-9]{1,2})\.?([0-9]{2})\.?([0-9]{4})?")


def read_datev(rows: Rows, first: int) -> Contents:
    """What a file holds whose row at index `first` is a DATEV header."""
    header = read_header(rows[first])
    table = _positional_table([*rows[:first], [], *rows[first + 1 :]], first, header.category)
    ledger = header.ledger
    complete = ledger if ledger.chart else None  # must not replace settings that name the chart
    if header.category is DatevCategory.BOOKINGS:
        contents = replace(_read_bookings(table, ledger), made=header.made)
    elif header.category is DatevCategory.ACCOUNTS:
        contents = Contents(
            "", role=FileRole.ACCOUNTS, accounts=_read_accounts(table, ledger), ledger=complete
        )
    else:
        contents = Contents(
            "", role=FileRole.CREDITORS, creditors=_read_creditors(table, ledger), ledger=complete
        )
    return replace(contents, format=table.format, report=table.report(), warnings=tuple(table.warnings))


def _positional_table(rows: Rows, first: int, category: DatevCategory) -> Table:
    """The rows under the header as a table, whose fields are known by their positions."""
    top = next((index for index in range(first, len(rows)) if any(rows[index])), first)
    if rows[top] and rows[top][0].strip()[:1].isdecimal():  # some programs leave the headings out
        top = first
    headings = [cell.strip() for cell in rows[top]]
    headings += [f"column {position}" for position in range(len(headings) + 1, max(map(len, rows)) + 1)]
    columns = {name: place - 1 for name, place in _POSITIONS[category].items() if place <= len(headings)}
    options = TableOptions(decimal_mark=DecimalMark.COMMA)
    table = Table(f"DATEV {category.value[1]}", tuple(headings), columns, [], [], options)
    add_rows(table, rows, top)
    return table


def _read_bookings(table: Table, ledger: LedgerSettings) -> Contents:
    amounts = []
    for index, (amount, side) in enumerate(
        zip(table.amounts("amount"), table.choices("side", {"S": 1, "H": -1}), strict=True)
    ):
        if amount is None or side is None:
            name = RequiredField.AMOUNT if amount is None else RequiredField.SIDE
            raise InputError(
                "datev.missing_value",
                location=table.place(index, name),
                cell=table.describe_cell(index, name),
                field=name,
            )
        amounts.append(amount * side + Decimal("0.00"))
    bookings = BookingRows(table, ledger.account_length, ledger.chart, ledger.currency)
    if bookings.chart != ledger.chart:
        table.warnings.append(Problem("datev.chart_inferred", chart=bookings.chart))
    journal = group_into_entries(
        bookings.transactions(amounts, _booking_dates(table, ledger.fiscal_year_start))
    )
    accounts, ledger = ledger_accounts(journal, ledger.account_length), replace(ledger, chart=bookings.chart)
    return Contents("", role=FileRole.JOURNAL, entries=journal, accounts=accounts, ledger=ledger)


def _booking_dates(table: Table, year_start: datetime.date) -> list[datetime.date | None]:
    """Each row's date. Rows give day and month only, and lie within the fiscal year."""
    texts = table.texts("date")
    by_text: dict[str, datetime.date] = {}
    for text in filter(None, dict.fromkeys(texts)):
        try:
            day, month, year = match.groups() if (match := _DAY.fullmatch(text)) else ("", "", "")
            in_next_year = (int(month), int(day)) < (year_start.month, year_start.day)
            by_text[text] = datetime.date(int(year or year_start.year + in_next_year), int(month), int(day))
        except ValueError:
            raise InputError(
                "datev.not_a_day", location=table.place(texts.index(text), "date"), cell=shortened(text)
            ) from None
    return list(map(by_text.get, texts))


def _read_accounts(table: Table, ledger: LedgerSettings) -> tuple[Account, ...]:
    """The ledger accounts. Where one is named in several languages, the German name counts."""
    by_number: dict[str, Account] = {}
    rows = zip(*map(table.texts, ("account", "account_name", "language", "description")), strict=True)
    for number, name, language, long_name in rows:
        number = number.lstrip("0").zfill(ledger.account_length) if number else ""
        if len(number) == ledger.account_length and (number not in by_number or language.startswith("de")):
            by_number[number] = Account(number, name or long_name, "" if long_name == name else long_name)
    table.skip(
        {
            index: SkipReason.NOT_A_LEDGER_ACCOUNT
            for index, number in enumerate(table.texts("account"))
            if not 0 < len(number.lstrip("0")) <= ledger.account_length
        }
    )
    return tuple(by_number.values())


def _read_creditors(table: Table, ledger: LedgerSettings) -> tuple[Party, ...]:
    """The creditors among the business partners."""
    chart = datev_chart(ledger.chart, ledger.account_length)
    table.skip(
        {
            index: SkipReason.NOT_A_CREDITOR
            for index, number in enumerate(table.texts("creditor"))
            if len(number) <= ledger.account_length or chart.kind(number) is not AccountKind.CREDITOR
        }
    )
    rows = zip(*map(table.texts, _POSITIONS[DatevCategory.PARTNERS]), strict=True)
    return tuple(
        Party(
            company or f"{first_name} {surname}".strip() or other_name or short_name,
            vat_id if not vat_id or vat_id.startswith(country) else country + vat_id,
            iban=iban,
            creditor=number,
        )
        for number, company, surname, first_name, other_name, short_name, country, vat_id, iban in rows
    )
