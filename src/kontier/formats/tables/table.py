"""A table whose columns are known, read a column at a time."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import itemgetter
from typing import TypeVar

from kontier.domain.files import (
    DateOrder,
    DecimalMark,
    RequiredField,
    SkippedRow,
    SkipReason,
    TableOptions,
    TableReport,
)
from kontier.domain.problems import InputError, Problem
from kontier.formats.limits import CELL_CHARACTERS
from kontier.formats.tables import amounts as amount_cells
from kontier.formats.tables import dates as date_cells
from kontier.formats.tables.delimited import Rows, cell_too_long
from kontier.formats.tables.headings import layout_of, normalise
from kontier.i18n.messages import Message

T = TypeVar("T")

NO_VALUE = {"", "n/a", "#n/a", "na", "n.a.", "null", "none", "nan", "nat", "k.a.", "n.d."}
_NO_DATE = NO_VALUE | {"-", "–", "0", "00000000", "00.00.0000", "0000-00-00"}
_CODE_FIELDS = {"account", "contra_account", "successor", "creditor", "tax_key"}
_SAMPLE_ROWS = 5
_LONGEST_QUOTE = 40


@dataclass(slots=True)
class Table:
    """Rows under their headings. A field without a column reads as blank in every row.

    `row_numbers` holds each row's number. Where sheets were joined it counts on through them, and
    `sheets` gives each one's name by the number of rows before it.
    """

    format: str
    headings: tuple[str, ...]
    columns: Mapping[str, int]
    rows: Rows
    row_numbers: list[int]
    options: TableOptions = field(default_factory=TableOptions)
    sheets: Mapping[int, str] = field(default_factory=dict)
    skipped: list[SkippedRow] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    _texts: dict[int, list[str]] = field(default_factory=dict)

    def has(self, *fields: str) -> bool:
        """Whether any of these fields has a column."""
        return any(name in self.columns for name in fields)

    def heading(self, name: str) -> str:
        """The heading of the field's column."""
        return self.headings[self.columns[name]] if name in self.columns else ""

    def require(self, *fields: RequiredField) -> None:
        """Refuse the table unless one of these fields has a column."""
        if not self.has(*fields):
            headings = tuple(shortened(heading) for heading in self.headings if heading)
            raise InputError("table.missing_column", fields=fields, field=fields[0], headings=headings)

    def texts(self, name: str) -> list[str]:
        """The field's cells, without white space at their ends."""
        if (column := self.columns.get(name)) is None:
            return [""] * len(self.rows)
        if column not in self._texts:
            texts = list(map(str.strip, self._cells(name)))
            if len(longest := max(texts, key=len, default="")) > CELL_CHARACTERS:
                raise cell_too_long(self.place(texts.index(longest), name))
            self._texts[column] = _strip_zero_decimals(texts) if name in _CODE_FIELDS else texts
        return self._texts[column]

    def amounts(self, name: str, lenient: bool = False) -> list[Decimal | None]:
        """The field's numbers. A cell such as 1.234 follows the decimal mark that the others show.

        A cell that is no number refuses the table, or if `lenient` is reported and read as blank.
        """
        if name not in self.columns:
            return [None] * len(self.rows)
        cells = self._cells(name)
        candidates, invalid = _parse_cells(cells, amount_cells.readings, NO_VALUE)
        if invalid is not None:
            problem = Problem("table.not_an_amount", cell=self.quote(invalid, name), field=name)
            self._reject_cell(problem, self.place(invalid, name), lenient)
        values = {cell: next(iter(by_mark.values())) for cell, by_mark in candidates.items()}
        if ambiguous := [
            cell for cell, by_mark in candidates.items() if len(by_mark) > 1 and _is_ambiguous(by_mark)
        ]:
            marks = (
                {self.options.decimal_mark} if self.options.decimal_mark else self._decimal_marks(candidates)
            )
            if len(marks) != 1:
                index = cells.index(ambiguous[0])
                raise InputError(
                    "table.ambiguous_decimal_mark",
                    location=self.place(index, name),
                    cell=self.quote(index, name),
                )
            mark = marks.pop()
            values |= {cell: candidates[cell][mark] for cell in ambiguous}
        return list(map(values.get, cells))

    def dates(self, name: str, lenient: bool = False) -> list[datetime.date | None]:
        """The field's dates, all in one order of day and month. `lenient` is as for amounts."""
        if name not in self.columns:
            return [None] * len(self.rows)
        candidates, invalid = _parse_cells(self.texts(name), date_cells.readings, _NO_DATE)
        if invalid is not None:
            problem = Problem("table.not_a_date", cell=self.quote(invalid, name), field=name)
            self._reject_cell(problem, self.place(invalid, name), lenient)
        order = self._date_order(name, candidates)
        values = {
            cell: by_order.get(order) or next(iter(by_order.values()))
            for cell, by_order in candidates.items()
        }
        return list(map(values.get, self.texts(name)))

    def choices(self, name: str, meanings: Mapping[str, T]) -> list[T | None]:
        """What each cell means, where only some words may stand; `meanings` is keyed by those words."""
        known = {normalise(word) or word: meaning for word, meaning in meanings.items()}
        texts = self.texts(name)
        values = {text: known.get(normalise(text) or text) for text in dict.fromkeys(texts) if text}
        for text, value in values.items():
            if value is None:
                raise InputError(
                    "table.unknown_word",
                    location=self.place(texts.index(text), name),
                    cell=shortened(text),
                    words=tuple(meanings)[:4],
                    field=name,
                )
        return list(map(values.get, texts))

    def skip(self, reasons: Mapping[int, SkipReason]) -> None:
        """Leave out the rows at these indexes, and report why."""
        if not reasons:
            return
        for index, reason in reasons.items():
            self.note_skipped(self.row_numbers[index], reason)
        kept = [index for index in range(len(self.rows)) if index not in reasons]
        self.rows = [self.rows[index] for index in kept]
        self.row_numbers = [self.row_numbers[index] for index in kept]
        self._texts = {}

    def warn_of_rows(self, affected: Sequence[bool], warning_for: Callable[[int], Problem]) -> None:
        """Add one warning for all affected rows: made from their number, and placed at the first of them."""
        if True in affected:
            self.warnings.append(
                warning_for(affected.count(True)).at(location=self.place(affected.index(True)))
            )

    def note_skipped(self, number: int, reason: SkipReason) -> None:
        """Report that the row with this number holds no line."""
        sheet, row = self._locate(number)
        self.skipped.append(SkippedRow(row, reason, sheet))

    def place(self, index: int, name: str = "") -> Message:
        """Where the row at this index is, or its cell of this field, in the user's terms."""
        sheet, row = self._locate(self.row_numbers[index])
        if name in self.columns:
            place = Message("table.cell", row=row, column=self.heading(name))
        else:
            place = Message("table.row", row=row)
        return Message("table.in_sheet", sheet=sheet, place=place) if sheet else place

    def quote(self, index: int, name: str) -> str:
        """The text of one cell, short enough for a message."""
        return shortened(self.texts(name)[index])

    def describe_cell(self, index: int, name: str) -> Message:
        """A cell that may be blank, as the subject of a sentence."""
        text = self.quote(index, name)
        return Message("table.quoted_cell", text=text) if text else Message("table.blank_cell")

    def report(self) -> TableReport:
        """How the table was understood."""
        return TableReport(
            layout_of(self.headings),
            self.headings,
            {name: self.headings[column] for name, column in self.columns.items()},
            tuple(sorted(self.skipped, key=lambda skipped: skipped.row)),
            tuple(tuple(str(cell[:200]) for cell in row) for row in self.rows[:_SAMPLE_ROWS]),
        )

    def _cells(self, name: str) -> list[str]:
        return list(map(itemgetter(self.columns[name]), self.rows))

    def _locate(self, number: int) -> tuple[str, int]:
        """The sheet and the row within it, for a row number that counts through all sheets."""
        if not self.sheets:
            return "", number
        starts = list(self.sheets)
        start = starts[bisect_left(starts, number) - 1]
        return self.sheets[start], number - start

    def _reject_cell(self, problem: Problem, place: Message, lenient: bool) -> None:
        """Refuse the table for an invalid cell, or if `lenient` only warn of it."""
        if not lenient:
            raise InputError(problem, location=place)
        self.warnings.append(Problem("table.read_as_blank", location=place, reason=problem.message))

    def _decimal_marks(self, candidates: Mapping[str, amount_cells.AmountReadings]) -> set[DecimalMark]:
        """The decimal marks that this column's cells require, or else those of the main amount columns."""
        others = (self._cells(name) for name in ("amount", "gross", "debit", "credit") if self.has(name))
        return amount_cells.required_marks(candidates.values()) or amount_cells.required_marks(
            amount_cells.readings(cell) for cells in others for cell in set(cells)
        )

    def _date_order(self, name: str, candidates: Mapping[str, date_cells.DateReadings]) -> DateOrder:
        """The order of day and month in a column: as chosen, or as the dates or the heading show."""
        cells = self.texts(name)
        if chosen := self.options.date_order:
            if misfit := next(
                (cell for cell, by_order in candidates.items() if chosen not in by_order), None
            ):
                place = self.place(cells.index(misfit), name)
                raise InputError(
                    "table.wrong_date_order", location=place, cell=shortened(misfit), order=chosen
                )
            return chosen
        ambiguous = [cell for cell, by_order in candidates.items() if _is_ambiguous(by_order)]
        allowed = date_cells.orders_allowed(candidates.values())
        if not ambiguous or len(allowed) == 1:
            return allowed[0] if allowed else DateOrder.DMY
        if DateOrder.DMY in allowed and all(map(date_cells.is_dotted, ambiguous)):
            return DateOrder.DMY
        all_dates = {cell for other in ("date", "due_date", "service_date") for cell in self.texts(other)}
        allowed_by_all = date_cells.orders_allowed(list(filter(None, map(date_cells.readings, all_dates))))
        if len(common := set(allowed_by_all) & set(allowed)) == 1:
            return common.pop()
        if DateOrder.DMY in common and date_cells.is_day_first_heading(self.heading(name)):
            return DateOrder.DMY
        cell, place = ambiguous[0], self.place(cells.index(ambiguous[0]), name)
        if not allowed:
            raise InputError("table.mixed_date_orders", location=place, cell=shortened(cell))
        orders = tuple(candidates[cell])
        raise InputError("table.ambiguous_date_order", location=place, cell=shortened(cell), orders=orders)


def shortened(text: str) -> str:
    """The text at a length that fits in a message."""
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _parse_cells(
    cells: Sequence[str], parse: Callable[[str], T], blanks: set[str]
) -> tuple[dict[str, T], int | None]:
    """Each distinct cell's possible values, and the index of the first cell that has none and is no blank."""
    candidates = {cell: parse(cell) for cell in dict.fromkeys(cells)}
    unparsed = [cell for cell, values in candidates.items() if not values]
    for cell in unparsed:
        del candidates[cell]
    invalid = (cells.index(cell) for cell in unparsed if cell.strip().lower() not in blanks)
    return candidates, next(invalid, None)


def _strip_zero_decimals(texts: list[str]) -> list[str]:
    """The texts without ".0", which programs add to every number of a column with gaps."""
    whole = all(text.endswith((".0", ",0")) and text[:-2].isdecimal() for text in filter(None, texts))
    return [text[:-2] for text in texts] if whole and "" in texts else texts


def _is_ambiguous(readings: Mapping[T, object]) -> bool:
    return len(set(readings.values())) > 1
