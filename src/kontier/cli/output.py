"""Printing: results on standard output, progress and problems on standard error."""

import csv
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from typing import TypeVar

from kontier.cli.options import Format
from kontier.domain.progress import Progress, ProgressStep
from kontier.formats.cells import inert

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LOG_LINES = 5


def say(text: object = "") -> None:
    """Print a line of the result."""
    print(_printable(text))


def warn(text: object) -> None:
    """Print a remark or a problem, apart from the result."""
    print(_printable(text), file=sys.stderr)


def show(
    items: Iterable[T], form: Format, columns: Mapping[str, Callable[[T], object]], empty: str = ""
) -> None:
    """Print items: whole as JSON lines, or these columns as a table or CSV."""
    if form is Format.JSONL:
        show_json(items)
        return
    rows = [[cell(item) for cell in columns.values()] for item in items]
    if form is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(inert, row) for row in rows)
    elif rows:
        _show_table(list(columns), rows)
    elif empty:
        warn(empty)


def show_json(items: Iterable[object]) -> None:
    """Print each item as one line of JSON."""
    import msgspec

    sys.stdout.write(msgspec.json.Encoder().encode_lines(items).decode())


@contextmanager
def progress() -> Iterator[Progress]:
    """Show progress: a bar on a terminal, and an occasional line in a log."""
    with ExitStack() as stack:
        yield _bar(stack) if sys.stderr.isatty() else _log()


def _bar(stack: ExitStack) -> Progress:
    import rich.console
    import rich.markup
    import rich.progress

    bar = stack.enter_context(
        rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
    )
    task = bar.add_task("", total=None)

    def report(step: ProgressStep, done: int, total: int) -> None:
        bar.update(
            task, description=rich.markup.escape(_printable(step)), completed=done, total=total or None
        )

    return report


def _log() -> Progress:
    last = time.monotonic()

    def report(step: ProgressStep, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            warn(f"{step}: {done:,} of {total:,}" if total else step)

    return report


def _show_table(headings: list[str], rows: list[list[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, heading in enumerate(headings):
        numeric = all(isinstance(row[index], int | float | Decimal | None) for row in rows)
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _printable(value)


def _printable(text: object) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub(" ", str(text))
