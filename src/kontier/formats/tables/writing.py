"""Writing tables as CSV and Excel. Text stays text in both."""

import csv
import datetime
import io
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from kontier.domain.spreadsheet_cells import escape_formula

Cell = str | Decimal | datetime.date | None


def write_csv(headings: Iterable[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it, commas, decimal points and ISO dates."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    writer.writerows([escape_formula(cell) if cell else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


class Sheet(NamedTuple):
    """One sheet of a workbook, whose headings are the keys of `widths`."""

    widths: Mapping[str, int]
    rows: Sequence[Sequence[Cell]]
    name: str


def write_excel(widths: Mapping[str, int], rows: Sequence[Sequence[Cell]], sheet_name: str) -> bytes:
    """A workbook of one sheet."""
    return write_workbook([Sheet(widths, rows, sheet_name)])


def write_workbook(sheets: Iterable[Sheet]) -> bytes:
    """A workbook of these sheets."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as workbook:
        for sheet in sheets:
            _write_sheet(workbook, *sheet)
    return content.getvalue()


def _write_sheet(workbook: Any, widths: Mapping[str, int], rows: Sequence[Sequence[Cell]], name: str) -> None:
    sheet = workbook.add_worksheet(name)
    # Built-in formats follow the reader's own country: 49 is text, 4 an amount and 14 a date.
    text, amount, day = (workbook.add_format({"num_format": number}) for number in (49, 4, 14))
    bold = workbook.add_format({"bold": True, "bottom": 1})
    for column, (heading, width) in enumerate(widths.items()):
        sheet.write_string(0, column, heading, bold)
        sheet.set_column(column, column, width)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, Decimal):
                sheet.write_number(number, column, cell, amount if cell == round(cell, 2) else None)
            elif isinstance(cell, datetime.date):
                sheet.write_datetime(number, column, cell, day)
            elif cell:
                _write_text(sheet, number, column, cell, text)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(widths) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _write_text(sheet: Any, row: int, column: int, text: str, style: object) -> None:
    """Write text, changed if it looks like XlsxWriter's rich-text markup, which would go in unescaped."""
    sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)
