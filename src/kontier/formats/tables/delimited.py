"""Delimited text as rows of cells."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from charset_normalizer import from_bytes

from kontier.domain.problems import InputError
from kontier.formats.limits import CELL_CHARACTERS, TABLE_CELLS, TABLE_COLUMNS, TABLE_ROWS
from kontier.i18n.messages import Message

Rows = list[list[str]]

DELIMITERS = (",", ";", "\t", "|")
TOP_ROWS = 60
_TOP_CHARACTERS = 100_000
_HEADING_CHARACTERS = 16


class NumericCell(str):
    """The text of a spreadsheet's numeric cell: its point is the decimal mark, whatever other cells use."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows of a worksheet, or of a text file, which has no name."""

    name: str
    rows: Rows


def decode(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    # Judging by "mess" refuses or misreads tables full of currency signs, so only validity counts.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
    ).best()
    text = str(match).rstrip("\0\x1a")  # padding, and the end mark of old programs
    if match is None or "\0\0" in text or "\0" in text[:_HEADING_CHARACTERS]:
        raise InputError("file.not_text")
    return text.replace("\0", " ")


def top_rows(text: str, delimiter: str) -> Rows:
    """The first rows as this delimiter would cut them, for finding the headings."""
    top = io.StringIO(text[:_TOP_CHARACTERS], newline="")
    return list(islice(csv.reader(top, delimiter=delimiter, skipinitialspace=True), TOP_ROWS))


def split_rows(text: str, delimiter: str) -> Rows:
    """All rows of the text."""
    try:
        return _split(text, delimiter, quoted=True)
    except InputError:
        if delimiter in ",;":
            raise
    return _split(text, delimiter, quoted=False)  # files with tabs or bars seldom quote, the FEC never


def check_extent(rows: int, columns: int) -> None:
    """Refuse a table that is larger than any ledger's."""
    if rows > TABLE_ROWS or columns > TABLE_COLUMNS or rows * columns > TABLE_CELLS:
        raise InputError(
            "limit.table_size",
            rows=rows,
            columns=columns,
            max_rows=TABLE_ROWS,
            max_columns=TABLE_COLUMNS,
            max_cells=TABLE_CELLS,
        )


def cell_too_long(place: Message) -> InputError:
    """The refusal of an overlong cell."""
    return InputError("limit.cell_length", location=place, limit=CELL_CHARACTERS)


def _split(text: str, delimiter: str, quoted: bool) -> Rows:
    reader: Iterator[list[str]] = csv.reader(
        io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=""),  # a StringIO is four times the size
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows: Rows = []
    interned: dict[str, str] = {}  # equal cells become one object, and a ledger repeats most of its cells
    try:
        rows.extend([*map(interned.setdefault, row, row)] for row in islice(reader, TABLE_ROWS + 1))
    except csv.Error as error:
        place = Message("table.row", row=len(rows) + 1)
        if "field limit" in str(error):
            raise cell_too_long(place) from error
        raise InputError("table.unclosed_quote", location=place) from error
    check_extent(len(rows), max(map(len, rows), default=0))
    return rows
