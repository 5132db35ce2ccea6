"""Prints results on standard output, progress and problems on standard error."""

import csv
import datetime
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from kontier.cli.labels import column_heading, value_label
from kontier.cli.options import OutputFormat
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.spreadsheet_cells import escape_formula
from kontier.i18n.languages import Interface
from kontier.i18n.localizer import Localizer, activated, active_localizer

T = TypeVar("T")

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LOG_LINES = 5
_CSV_LOCALIZER = Localizer(interface=Interface.CLI)


def print_line(text: object = "") -> None:
    """Print a line of the result on standard output."""
    print(_printable(text))


def warn(text: object) -> None:
    """Print a remark or a problem on standard error."""
    print(_printable(text), file=sys.stderr)


def print_rows(
    items: Iterable[T],
    output_format: OutputFormat,
    columns: Mapping[str, Callable[[T], object]],
    empty: str = "",
    *,
    translate_headings: bool = True,
) -> None:
    """Print items: whole as JSON lines, or these columns as a table or CSV.

    `columns` maps each English heading to the function that gives its cell. `empty` is printed in place
    of a table without rows.
    """
    if output_format is OutputFormat.JSONL:
        print_json_lines(items)
        return
    # Programs read CSV, so the states and kinds in its cells must not change with the language.
    with activated(_CSV_LOCALIZER if output_format is OutputFormat.CSV else active_localizer()):
        rows = [[cell(item) for cell in columns.values()] for item in items]
    if output_format is OutputFormat.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(escape_formula, row) for row in rows)
    elif rows:
        _show_table([column_heading(name) if translate_headings else name for name in columns], rows)
    elif empty:
        warn(empty)


def print_json_lines(items: Iterable[object]) -> None:
    """Print each item as one line of JSON."""
    import msgspec

    sys.stdout.write(msgspec.json.Encoder().encode_lines(items).decode())


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Show progress: a bar on a terminal, and an occasional line in a log."""
    with ExitStack() as stack:
        yield _progress_bar(stack) if sys.stderr.isatty() else _progress_log()


def _progress_bar(stack: ExitStack) -> Progress:
    import rich.console
    import rich.markup
    import rich.progress

    bar = stack.enter_context(
        rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
    )
    localizer = active_localizer()
    task = bar.add_task("", total=None)

    def report(step: ProgressStep, done: int, total: int) -> None:
        description = rich.markup.escape(localizer.term(step))
        bar.update(task, description=description, completed=done, total=total or None)

    return report


def _progress_log() -> Progress:
    localizer = active_localizer()
    last_logged = time.monotonic()

    def report(step: ProgressStep, done: int, total: int) -> None:
        nonlocal last_logged
        if time.monotonic() - last_logged > _SECONDS_BETWEEN_LOG_LINES:
            last_logged = time.monotonic()
            counts = localizer.gettext("{done} of {total}", done=done, total=total)
            warn(f"{localizer.term(step)}: {counts}" if total else localizer.term(step))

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
        table.add_row(*(Text(_format_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def _format_cell(value: object) -> str:
    localizer = active_localizer()
    match value:
        case None:
            return ""
        case StrEnum():
            return value_label(value)
        case float():
            return localizer.number_as(value, ".3f")
        case Decimal():
            return localizer.number_as(value, ",")
        case datetime.date() if not isinstance(value, datetime.datetime):
            return localizer.date(value)
    return _printable(value)


def _printable(text: object) -> str:
    """The text without control characters, with which imported data could steer the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", str(text))
