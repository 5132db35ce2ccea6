"""Writing DATEV's Buchungsstapel and Debitoren/Kreditoren."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.coding import Dimensions
from kontier.domain.exports import LedgerRow
from kontier.domain.files import Source
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings, ledger_number
from kontier.domain.money import cents
from kontier.domain.periods import fiscal_year_start
from kontier.domain.spreadsheet_cells import escape_formula
from kontier.formats.datev.columns import BOOKING_COLUMNS, PARTNER_COLUMNS
from kontier.formats.datev.header import DatevCategory

ROWS_PER_FILE = 99_999
AMOUNT_DIGITS = 10
COST_CENTRE_LENGTH = 36
TEXT_LENGTH = 60
NAME_LENGTH = 50

_ENCODING = "cp1252"
_COST_CENTRE = re.compile(r"[\w ]*")
_RATE_STEP = Decimal("0.000001")
_RATE_LIMIT = 100_000
_SHORT_NAME_LENGTH = 15
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\s]+")
_LOOKALIKES = str.maketrans("‐‑−łŁđĐı", "---lLdDi")
_EU_VAT_ID = re.compile(
    r"(AT|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|HR|HU|IE|IT|LT|LU|LV|MT|NL|PL|PT|RO|SE|SI|SK|XI)([0-9A-Z]{2,13})"
)


def write_bookings(
    rows: Iterable[LedgerRow], ledger: LedgerSettings, label: str, created: datetime.datetime
) -> list[Source]:
    """A Buchungsstapel for each fiscal year, since its rows name no year. Rows of zero are left out."""
    years = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.date):
        if cents(row.amount):
            years[fiscal_year_start(row.date, ledger.fiscal_year_start)].append(row)
    files = []
    for start, year_rows in years.items():
        for count, first in enumerate(range(0, len(year_rows), ROWS_PER_FILE), 1):
            part = year_rows[first : first + ROWS_PER_FILE]
            period = f'{part[0].date:%Y%m%d};{part[-1].date:%Y%m%d};{_quoted(label, 30)};"";1;0;0'
            settings = replace(ledger, fiscal_year_start=start)
            header = _header_row(
                DatevCategory.BOOKINGS, settings, created, f"{period};{_quoted(ledger.currency, 3)}"
            )
            content = _file_content(header, BOOKING_COLUMNS, (_booking_cells(row, ledger) for row in part))
            suffix = f"_{count}" if count > 1 else ""
            files.append(Source(f"EXTF_Buchungsstapel_{start.year}{suffix}.csv", content))
    return files


def write_creditors(creditors: Sequence[Party], ledger: LedgerSettings, created: datetime.datetime) -> Source:
    """A Debitoren/Kreditoren file of these suppliers."""
    header = _header_row(DatevCategory.PARTNERS, ledger, created, ';;"";"";;;;""')
    return Source(
        "EXTF_Debitoren_Kreditoren.csv",
        _file_content(header, PARTNER_COLUMNS, map(_partner_cells, creditors)),
    )


def cost_centre_columns(row: Dimensions) -> dict[int, str]:
    """What goes into KOST1 and KOST2, by their position in DATEV's format."""
    return {37: row.cost_centre, 38: row.second_cost_centre}


def has_cost_centre_characters(name: str) -> bool:
    """Whether a name has only what KOST1 and KOST2 take: letters, digits, underscores and spaces."""
    return bool(_COST_CENTRE.fullmatch(name)) and not unwritable_characters(name)


def is_cut(text: str, length: int) -> bool:
    """Whether a text loses its end in a cell of this length."""
    return len(text) >= length and len(str(escape_formula(writable(text)))) > length


def writable(text: str) -> str:
    """The text in the letters of Windows-1252: others lose their accents, or become question marks."""
    text = _CONTROL.sub(" ", text).strip()
    return text if text.isascii() else "".join(map(_writable_letter, unicodedata.normalize("NFC", text)))


def unwritable_characters(text: str) -> str:
    """The characters of the text that Windows-1252 lacks."""
    letters = "" if text.isascii() else _CONTROL.sub(" ", unicodedata.normalize("NFC", text))
    return "".join(letter for letter in dict.fromkeys(letters) if not letter.encode(_ENCODING, "ignore"))


def _writable_letter(letter: str) -> str:
    bare = unicodedata.normalize("NFKD", letter.translate(_LOOKALIKES))
    return (letter.encode(_ENCODING, "ignore") or bare.encode(_ENCODING, "ignore") or b"?").decode(_ENCODING)


def _header_row(
    category: DatevCategory, ledger: LedgerSettings, created: datetime.datetime, batch: str
) -> str:
    """A file's first row. `batch` holds fields 15 to 22.

    A batch's Festschreibung is written as 0, since an empty field would lock it.
    """
    number, name, version = category.value
    return (
        f'"EXTF";700;{number};"{name}";{version};{created:%Y%m%d%H%M%S}{created.microsecond // 1000:03};;'
        f'"RE";"";"";{ledger.adviser};{ledger.client};{ledger.fiscal_year_start:%Y%m%d};'
        f'{ledger.account_length};{batch};;"";;;{_quoted(ledger.chart, 2)};;;"";""'
    )


def _file_content(
    header: str, columns: Mapping[int, tuple[str, bool]], rows: Iterable[Mapping[int, str]]
) -> bytes:
    blank = ['""' if is_text else "" for _, is_text in columns.values()]
    lines = [header, ";".join(heading for heading, _ in columns.values())]
    for row in rows:
        cells = blank.copy()
        for position, cell in row.items():
            cells[position - 1] = cell
        lines.append(";".join(cells))
    return "\r\n".join([*lines, ""]).encode(_ENCODING)


def _booking_cells(row: LedgerRow, ledger: LedgerSettings) -> dict[int, str]:
    """A posting's filled cells, by their position in DATEV's format."""
    cells = {
        1: _amount_cell(row.amount),
        2: '"H"' if row.amount > 0 else '"S"',
        7: row.creditor,
        8: row.account,
        9: _quoted(row.tax_key, 4),
        10: f"{row.date.day:02}{row.date.month:02}",
        11: f'"{ledger_number(row.number)}"',
        14: _quoted(row.text, TEXT_LENGTH),
        **{column: _quoted(name, COST_CENTRE_LENGTH) for column, name in cost_centre_columns(row).items()},
        43: row.tax_case,
        114: "0",
    }
    if row.foreign_amount and (rate := _row_rate(row.foreign_amount, row.amount, row.exchange_rate)):
        cells[1], cells[3] = _amount_cell(row.foreign_amount), _quoted(row.currency, 3)
        cells[4] = f"{rate:f}".replace(".", ",")
        cells[5], cells[6] = _amount_cell(row.amount), _quoted(ledger.currency, 3)
    if _EU_VAT_ID.fullmatch(row.vat_id) and not row.vat_id.startswith("DE"):
        cells[40] = f'"{row.vat_id}"'
    if row.service_date:
        cells[115], cells[116] = f"{row.service_date:%d%m%Y}", f"{row.date:%d%m%Y}"
    if row.due_date:
        cells[117] = f"{row.due_date:%d%m%Y}"
    return cells


def _row_rate(foreign: Decimal, base: Decimal, invoice_rate: Decimal | None) -> Decimal | None:
    """The rate that turns a row's amount into its base amount: the invoice's, unless rounding moved a cent.

    None for leftover cents that no rate gives. Those are written in the ledger's currency.
    """
    own_rate = (foreign / base).quantize(_RATE_STEP)
    rate = (invoice_rate or own_rate).quantize(_RATE_STEP)
    if not rate or cents(foreign / rate) != base:
        rate = own_rate
    return rate if 0 < rate < _RATE_LIMIT else None


def _partner_cells(party: Party) -> dict[int, str]:
    """A creditor's filled cells, by their position in DATEV's format."""
    cells = {
        1: party.creditor,
        2: _quoted(party.name, NAME_LENGTH),
        7: '"2"',  # a company
        8: _quoted(party.name, _SHORT_NAME_LENGTH),
    }
    if vat_id := _EU_VAT_ID.fullmatch(party.vat_id):
        cells[9], cells[10] = f'"{vat_id[1]}"', f'"{vat_id[2]}"'
    if iban := party.iban.replace(" ", ""):
        cells[44], cells[45], cells[49] = _quoted(iban, 2), _quoted(iban, 34), '"1"'
    return cells


def _amount_cell(amount: Decimal) -> str:
    return str(cents(abs(amount))).replace(".", ",")


def _quoted(text: str, length: int) -> str:
    """A text cell: cut to length, quoted, and escaped so that a spreadsheet does not run it as a formula."""
    cut = str(escape_formula(writable(text)))[:length].rstrip() if text else ""
    return '"' + cut.replace('"', '""') + '"'
