"""From a file to a table: its delimiter or sheets, its row of headings, and the rows under it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from kontier.domain.files import SkipReason, Source, TableOptions
from kontier.domain.problems import InputError, Problem
from kontier.formats.tables.delimited import DELIMITERS, TOP_ROWS, Rows, Sheet, decode, split_rows, top_rows
from kontier.formats.tables.headings import (
    Vocabulary,
    assign_columns,
    column_named,
    layout_of,
    unique_headings,
)
from kontier.formats.tables.table import Table

_SPREADSHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WORD = re.compile(r"[^\W\d]")


@dataclass(frozen=True, slots=True)
class HeadingSearch:
    """Finds the row of headings by usual names, the user's own, or a layout seen before."""

    vocabularies: Sequence[Vocabulary]
    options: TableOptions
    remembered: Mapping[str, TableOptions] = field(default_factory=dict)

    def best(self, rows: Rows) -> tuple[tuple[int, int], int]:
        """The score and the index of the likeliest row of headings."""
        scores = [self._score(row) for row in rows[:TOP_ROWS]]
        return (max(scores), scores.index(max(scores))) if scores else ((0, 0), 0)

    def options_for(self, headings: Sequence[str]) -> TableOptions:
        """The choices given for this reading, on top of those remembered for these headings."""
        earlier = self.remembered.get(layout_of(headings), TableOptions())
        return TableOptions(
            {**earlier.columns, **self.options.columns},
            self.options.date_order or earlier.date_order,
            self.options.decimal_mark or earlier.decimal_mark,
        )

    def _score(self, row: list[str]) -> tuple[int, int]:
        """How much a row looks like headings: its count of known headings, then of cells with words."""
        words = sum(bool(_WORD.search(cell)) for cell in row)
        if not words:
            return 0, 0
        chosen = (
            self.options_for(unique_headings(row)) if self.remembered else self.options
        ).columns.values()
        chosen_count = sum(column_named(heading, row) is not None for heading in chosen if heading)
        known_count = chosen_count + max(len(vocabulary.recognise(row)) for vocabulary in self.vocabularies)
        return (
            known_count if known_count > 1 or chosen_count else 0
        ), words  # one usual word also occurs in titles and data


def open_table(source: Source, vocabulary: Vocabulary, options: TableOptions | None = None) -> Table:
    """The file as a table with these fields. Raises `InputError`, which does not yet name the file."""
    search = HeadingSearch([vocabulary], options or TableOptions())
    table = find_table(load_sheets(source.content, search), search)
    set_columns(table, vocabulary)
    return table


def load_sheets(content: bytes, search: HeadingSearch) -> list[Sheet]:
    """A workbook's sheets, or a text cut by the delimiter that gives the best headings."""
    if content.startswith(_SPREADSHEET_STARTS):
        from kontier.formats.tables.spreadsheet import read_sheets

        return read_sheets(content)
    text = decode(content)
    delimiter = max(DELIMITERS, key=lambda candidate: search.best(top_rows(text, candidate))[0])
    return [Sheet("", split_rows(text, delimiter))]


def set_columns(table: Table, vocabulary: Vocabulary) -> None:
    """Set which column holds each field. Two differing columns under one heading need the user's choice."""
    table.columns = assign_columns(table.headings, vocabulary, table.options.columns)
    for name, column in table.columns.items():
        duplicate = column_named(f"{table.headings[column]} #2", table.headings)
        if name in table.options.columns or duplicate is None or "#" not in table.headings[duplicate]:
            continue
        if any(row[duplicate].strip() not in ("", row[column].strip()) for row in table.rows):
            heading = table.headings[column]
            raise InputError("table.duplicate_heading", heading=heading, field=name)


def find_table(sheets: list[Sheet], search: HeadingSearch) -> Table:
    """One table of the best sheet and all others with the same headings, such as a sheet per month."""
    scored = [(sheet, *search.best(sheet.rows)) for sheet in sheets if any(map(_has_content, sheet.rows))]
    if not scored:
        raise InputError("file.empty")
    best, _, top = max(scored, key=lambda scored_sheet: scored_sheet[1][0])
    headings = _headings_of(best.rows[top])
    matching = [(sheet, top) for sheet, _, top in scored if _headings_of(sheet.rows[top]) == headings]
    width = max(len(sheet.rows[top]) for sheet, top in matching)
    table = Table(
        "spreadsheet" if best.name else "CSV",
        (*headings, *[""] * (width - len(headings))),
        {},
        [],
        [],
        search.options_for(headings),
    )
    starts = [sum(len(sheet.rows) for sheet, _ in matching[:count]) for count in range(len(matching))]
    if len(matching) > 1:
        table.sheets = {start: sheet.name for start, (sheet, _) in zip(starts, matching, strict=True)}
    for start, (sheet, top) in zip(starts, matching, strict=True):
        add_rows(table, sheet.rows, top, start)
    table.warnings += [
        Problem("table.sheet_not_read", sheet=sheet.name)
        for sheet, _, top in scored
        if _headings_of(sheet.rows[top]) != headings
    ]
    return table


def add_rows(table: Table, rows: Rows, top: int, start: int = 0) -> None:
    """Take the rows under the headings at index `top`, without blank ones. Numbers count on from `start`."""
    heading_row, width = rows[top], len(table.headings)
    for number, row in enumerate(rows[:top], start + 1):
        if _has_content(row):
            table.note_skipped(number, SkipReason.ABOVE_HEADINGS)
    body = rows[top + 1 :]
    if (
        set(map(len, body)) == {width}
        and all(map(str.strip, map(itemgetter(0), body)))
        and heading_row not in body
    ):
        table.rows += body
        table.row_numbers += range(start + top + 2, start + len(rows) + 1)
        return
    for number, row in enumerate(body, start + top + 2):
        if not (row and row[0].strip()) and not _has_content(row):
            continue
        if row == heading_row:
            table.note_skipped(number, SkipReason.REPEATS_HEADINGS)
            continue
        table.rows.append(row)
        table.row_numbers.append(number)
        if len(row) != width:
            _fit_to_width(table, row, width)


def _fit_to_width(table: Table, row: list[str], width: int) -> None:
    """Pad or trim a row to the number of headings, and refuse one with values beyond them."""
    if _has_content(row[width:]):
        raise InputError("table.too_many_cells", location=table.place(-1), cells=len(row), count=width)
    row[:] = row[:width] + [""] * (width - len(row))


def _headings_of(row: list[str]) -> tuple[str, ...]:
    last = max((column for column, cell in enumerate(row) if cell.strip()), default=-1)
    return unique_headings(row[: last + 1])


def _has_content(row: list[str]) -> bool:
    return bool("".join(row).strip())
