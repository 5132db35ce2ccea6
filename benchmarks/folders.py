"""Reading data folders, and printing what was measured on them."""

import csv
import io
import lzma
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kontier import Books, Source

Row = dict[str, str]


def rows(folder: Path, name: str) -> list[Row]:
    """The rows of a CSV file, which may be packed as .xz."""
    packed = folder / f"{name}.xz"
    content = lzma.decompress(packed.read_bytes()) if packed.exists() else (folder / name).read_bytes()
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def as_csv(table: Sequence[Row]) -> bytes:
    """The rows as the content of a CSV file."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(table[0]))
    writer.writeheader()
    writer.writerows(table)
    return text.getvalue().encode()


@contextmanager
def books_of(history: Sequence[Row]) -> Iterator[Books]:
    """Scratch books that hold these booked rows."""
    with tempfile.TemporaryDirectory() as scratch, Books(Path(scratch, "books")) as books:
        books.imports.add([Source("history.csv", as_csv(history))])
        yield books


def markdown(headings: Sequence[str], table: Iterable[Sequence[object]], labels: int = 1) -> None:
    """Print a table whose first columns are `labels`. Floats are shares."""
    lines = [headings, ["---"] * labels + ["--:"] * (len(headings) - labels), *table]
    for line in lines:
        cells = (f"{cell:.3f}".removeprefix("0") if isinstance(cell, float) else str(cell) for cell in line)
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
