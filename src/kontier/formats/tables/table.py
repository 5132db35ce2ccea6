"""A table whose columns are known, read a column at a time."""

import datetime
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import itemgetter
from typing import TypeVar

from kontier.domain.files import DateOrder, DecimalMark, SkippedRow, TableOptions, TableReport
from kontier.domain.problems import InputError, Problem
from kontier.formats.limits import CELL_CHARACTERS
from kontier.formats.tables import amounts as amount_cells
from kontier.formats.tables import dates as date_cells
from kontier.formats.tables.grid import Rows, cell_too_long
from kontier.formats.tables.headings import layout_of, plain

T = TypeVar("T")

NO_VALUE = {"", "n/a", "#n/a", "na", "n.a.", "null", "none", "nan", "nat", "k.a.", "n.d."}
_NO_DATE = NO_VALUE | {"-", "–", "0", "00000000", "00.00.0000", "0000-00-00"}
_NUMBERED = {"account", "contra_account", "successor", "creditor", "tax_key"}
_SAMPLE_ROWS = 5
_LONGEST_QUOTE = 40


@dataclass(slots=True)
class Table:
    """Rows under their headings. A field without a column reads as blank in every row.

    `numbers` holds each row's number. Where sheets were joined it counts on through them, and
    `sheets` gives each one's name by the number of rows before it.
    """

    format: str
    headings: tuple[str, ...]
    columns: Mapping[str, int]
    rows: Rows
    numbers: list[int]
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

    def require(self, *fields: str) -> None:
        """Refuse the table unless one of these fields has a column."""
        if not self.has(*fields):
            raise InputError(
                f"No column was recognised as {' or '.join(fields)}.",
                f"Name it with --map {fields[0]}=HEADING. "
                f"The headings are: {', '.join(shortened(name) for name in self.headings if name)}.",
            )

    def texts(self, name: str) -> list[str]:
        """The field's cells, without white space at their ends."""
        if (column := self.columns.get(name)) is None:
            return [""] * len(self.rows)
        if column not in self._texts:
            texts = list(map(str.strip, self._cells(name)))
            if len(longest := max(texts, key=len, default="")) > CELL_CHARACTERS:
                raise cell_too_long(self.place(texts.index(longest), name))
            self._texts[column] = _whole_numbers(texts) if name in _NUMBERED else texts
        return self._texts[column]

    def amounts(self, name: str, lenient: bool = False) -> list[Decimal | None]:
        """The field's numbers. A cell such as 1.234 follows the decimal mark that the others show.

        A cell that is no number refuses the table, or if `lenient` is reported and read as blank.
        """
        if name not in self.columns:
            return [None] * len(self.rows)
        cells = self._cells(name)
        found = self._readings(name, cells, amount_cells.readings, NO_VALUE, "an amount", lenient)
        values = {cell: next(iter(each.values())) for cell, each in found.items()}
        if doubtful := [cell for cell, each in found.items() if len(each) > 1 and _differ(each)]:
            marks = {self.options.decimal_mark} if self.options.decimal_mark else self._marks(found)
            if len(marks) != 1:
                raise self.refusal(
                    name,
                    cells.index(doubtful[0]),
                    "can have a decimal mark or a thousands mark, and the other amounts do not tell which.",
                    "Say which mark stands before the cents: --decimal-mark comma or --decimal-mark point.",
                )
            mark = marks.pop()
            values |= {cell: found[cell][mark] for cell in doubtful}
        return list(map(values.get, cells))

    def dates(self, name: str, lenient: bool = False) -> list[datetime.date | None]:
        """The field's dates, all in one order of day and month. `lenient` is as for amounts."""
        if name not in self.columns:
            return [None] * len(self.rows)
        found = self._readings(name, self.texts(name), date_cells.readings, _NO_DATE, "a date", lenient)
        order = self._order(name, found)
        values = {cell: each.get(order) or next(iter(each.values())) for cell, each in found.items()}
        return list(map(values.get, self.texts(name)))

    def choices(self, name: str, meanings: Mapping[str, T]) -> list[T | None]:
        """What each cell means, where only some words may stand; `meanings` is keyed by those words."""
        known = {plain(word) or word: meaning for word, meaning in meanings.items()}
        texts = self.texts(name)
        values = {text: known.get(plain(text) or text) for text in dict.fromkeys(texts) if text}
        for text, value in values.items():
            if value is None:
                usual = ", ".join(list(meanings)[:4])
                remedy = f"Write one of: {usual}. Or leave the column out with --map {name}=."
                raise self.refusal(name, texts.index(text), "is not understood.", remedy)
        return list(map(values.get, texts))

    def skip(self, reasons: Mapping[int, str]) -> None:
        """Leave out the rows at these indexes, and report why."""
        if not reasons:
            return
        for index, reason in reasons.items():
            self.note_skipped(self.numbers[index], reason)
        kept = [index for index in range(len(self.rows)) if index not in reasons]
        self.rows = [self.rows[index] for index in kept]
        self.numbers = [self.numbers[index] for index in kept]
        self._texts = {}

    def warn_of(self, rows: Sequence[object], blank: object, cause: str) -> None:
        """Report how many of these values, one per row, are `blank`, and where the first one is."""
        if blank in rows:
            cause = f"{cause}: {rows.count(blank):,}, the first of them here."
            self.warnings.append(Problem(cause, place=self.place(rows.index(blank))))

    def note_skipped(self, number: int, reason: str) -> None:
        """Report that the row with this number holds no line."""
        sheet, row = self._locate(number)
        self.skipped.append(SkippedRow(row, f"{reason} (sheet {sheet})" if sheet else reason))

    def place(self, index: int, name: str = "") -> str:
        """Where the row at this index is, or its cell of this field, in the user's terms."""
        sheet, row = self._locate(self.numbers[index])
        column = f'column "{self.heading(name)}"' if name in self.columns else ""
        return ", ".join(filter(None, (sheet and f"sheet {sheet}", f"row {row}", column)))

    def refusal(self, name: str, index: int, cause: str, remedy: str) -> InputError:
        """An error that quotes a cell, followed by `cause`."""
        cell = f'"{shortened(text)}"' if (text := self.texts(name)[index]) else "A blank cell"
        return InputError(f"{cell} {cause}", remedy, place=self.place(index, name))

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
        if not self.sheets:
            return "", number
        starts = list(self.sheets)
        start = starts[bisect_left(starts, number) - 1]
        return self.sheets[start], number - start

    def _readings(
        self,
        name: str,
        cells: Sequence[str],
        read: Callable[[str], T],
        blanks: set[str],
        kind: str,
        lenient: bool,
    ) -> dict[str, T]:
        found = {cell: read(cell) for cell in dict.fromkeys(cells)}
        unread = [cell for cell, each in found.items() if not each]
        if bad := next((cell for cell in unread if cell.strip().lower() not in blanks), None):
            remedy = f"Correct the cell, or name the right column with --map {name}=HEADING."
            error = self.refusal(name, cells.index(bad), f"is not {kind}.", remedy)
            if not lenient:
                raise error
            self.warnings.append(
                Problem(error.problem.cause, "Such cells were read as blank.", place=error.problem.place)
            )
        for cell in unread:
            del found[cell]
        return found

    def _marks(self, found: Mapping[str, amount_cells.Readings]) -> set[DecimalMark]:
        others = (self._cells(name) for name in ("amount", "gross", "debit", "credit") if self.has(name))
        return amount_cells.marks_shown(found.values()) or amount_cells.marks_shown(
            amount_cells.readings(cell) for cells in others for cell in set(cells)
        )

    def _order(self, name: str, found: Mapping[str, date_cells.Readings]) -> DateOrder:
        cells = self.texts(name)
        if chosen := self.options.date_order:
            if misfit := next((cell for cell, each in found.items() if chosen not in each), None):
                cause = f"is not a date in the order {chosen}."
                raise self.refusal(name, cells.index(misfit), cause, "Correct the cell, or --date-order.")
            return chosen
        doubtful = [cell for cell, each in found.items() if _differ(each)]
        allowed = date_cells.orders_allowed(found.values())
        if not doubtful or len(allowed) == 1:
            return allowed[0] if allowed else DateOrder.DMY
        if DateOrder.DMY in allowed and all(map(date_cells.is_dotted, doubtful)):
            return DateOrder.DMY
        others = (self.texts(other) for other in ("date", "due_date", "service_date"))
        shown = date_cells.orders_allowed(
            [each for c in others for cell in set(c) if (each := date_cells.readings(cell))]
        )
        if len(both := set(shown) & set(allowed)) == 1:
            return both.pop()
        orders = " or ".join(f"--date-order {order}" for order in found[doubtful[0]])
        raise self.refusal(
            name,
            cells.index(doubtful[0]),
            "can be read in more than one order of day and month, and the other dates do not tell which.",
            f"Say which with {orders}." if allowed else "Write all dates of the column in the same order.",
        )


def shortened(text: str) -> str:
    """The text at a length that fits in a message."""
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def _whole_numbers(texts: list[str]) -> list[str]:
    """Programs that take a column with gaps for decimals write 4930 as 4930.0, in every row."""
    whole = all(text.endswith((".0", ",0")) and text[:-2].isdecimal() for text in filter(None, texts))
    return [text[:-2] for text in texts] if whole and "" in texts else texts


def _differ(readings: Mapping[T, object]) -> bool:
    return len(set(readings.values())) > 1
