"""Commands: bringing files in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.listing import local_time
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, Format, FormatOption
from kontier.cli.output import progress, say, show, warn
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.cli.typed import UserOption
from kontier.domain.files import FileRole, TableReport
from kontier.domain.imports import FileOutcome, FileReport, ImportReport

app = typer.Typer()
past = typer.Typer(no_args_is_help=True, help="List past imports and undo them.")

ImportArgument = Annotated[
    int, typer.Argument(metavar="IMPORT", help="Its number in `kontier imports list`.")
]

_FILES_LISTED = 50
_ROWS_LISTED = 10
_UNITS = {
    FileRole.HISTORY: "booked lines",
    FileRole.INVOICES: "open lines",
    FileRole.JOURNAL: "journal entries",
    FileRole.ACCOUNTS: "accounts",
    FileRole.CREDITORS: "creditors",
}
_COLUMNS: dict[str, Callable[[FileReport], object]] = {
    "file": lambda each: each.file,
    "outcome": lambda each: each.outcome,
    "role": lambda each: each.role,
    "added": lambda each: each.added,
    "known": lambda each: each.known,
    "replaced": lambda each: each.replaced,
    "total": lambda each: each.total,
    "first": lambda each: each.first and each.first.name,
    "problem": lambda each: each.problem and str(each.problem),
}


@app.command("import")
def import_files(
    files: Annotated[
        list[str], typer.Argument(help="Tables, DATEV files, e-invoices, folders or ZIP archives.")
    ],
    role: Annotated[
        FileRole | None,
        typer.Option("--as", case_sensitive=False, help="What the tables are, if their columns mislead."),
    ] = None,
    mapping: MapOption = None,
    date_order: DateOrderOption = None,
    decimal_mark: DecimalMarkOption = None,
    keep_scans: Annotated[
        bool, typer.Option("--keep-scans", help="Keep plain PDFs and scans, to type their invoices in later.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would happen; store nothing.")
    ] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    form: FormatOption = Format.TABLE,
) -> None:
    """Bring history, invoices, a journal, accounts or creditors into the books, creating them if need be.

    A table without accounts is open invoices. One with accounts is history, unless its rows refer to
    stored invoices: then it is their journal. Each file goes in whole or not at all, and nothing goes in
    twice. Ends with status 1 if any file could not be read, after importing the others.
    """
    table = table_options(mapping, date_order, decimal_mark)
    with Books(location) as books, progress() as step:
        report = books.imports.add(
            files,
            role,
            columns=table.columns,
            date_order=date_order,
            decimal_mark=decimal_mark,
            keep_scans=keep_scans,
            dry_run=dry_run,
            user=user,
            progress=step,
        )
    if form is Format.TABLE:
        for line in _account_of(report):
            say(line)
    else:
        show(report.files, form, _COLUMNS)
    for each in report.files:
        for remark in filter(None, (*each.warnings, each.problem)):
            warn(remark)
    if report.unreadable:
        raise typer.Exit(1)


@past.command("list")
def list_imports(location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE) -> None:
    """List past imports, newest first."""
    with Books(location) as books:
        found = books.imports.list().items
    show(
        found,
        form,
        {
            "import": lambda each: each.id,
            "when": lambda each: local_time(each.at),
            "user": lambda each: each.user,
            "files": lambda each: each.files,
            "first file": lambda each: each.first_file,
            "added": lambda each: each.added,
        },
        empty="Nothing has been imported.",
    )


@past.command("files")
def list_files(
    import_id: ImportArgument, location: BooksOption = DEFAULT_BOOKS, form: FormatOption = Format.TABLE
) -> None:
    """List the files of one import."""
    with Books(location) as books:
        found = books.imports.files(import_id).items
    show(
        found,
        form,
        {
            "file": lambda each: each.id,
            "name": lambda each: each.name,
            "format": lambda each: each.format,
            "role": lambda each: each.role or "waiting",
            "added": lambda each: each.added,
            "known": lambda each: each.known,
            "replaced": lambda each: each.replaced,
        },
    )


@past.command()
def undo(
    import_id: ImportArgument,
    file_id: Annotated[int | None, typer.Option("--file", help="Only this one of its files.")] = None,
    discard_decisions: Annotated[
        bool, typer.Option("--discard-decisions", help="Also remove lines that people have decided.")
    ] = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Take an import out of the books, and put back what it replaced.

    Lines that another imported file holds too stay. Exported lines are never removed.
    """
    with Books(location) as books:
        undone = books.imports.undo(import_id, file_id, discard_decisions=discard_decisions)
    say(f"Removed files: {undone.files:,}, lines: {undone.lines:,}, journal entries: {undone.entries:,}.")


app.add_typer(past, name="imports")


def _account_of(report: ImportReport) -> Iterator[str]:
    """Among many files, e-invoices that simply went in are only counted."""
    for each in report.files:
        routine = each.outcome is FileOutcome.IMPORTED and not each.table and not each.known
        if each.outcome is not FileOutcome.UNREADABLE and not (routine and len(report.files) > _FILES_LISTED):
            yield f"{each.file}: {_outcome(each)}"
            yield from (
                _reading(each, each.table) if each.table and each.outcome is FileOutcome.IMPORTED else ()
            )
    outcomes = Counter(each.outcome for each in report.files)
    counts = ", ".join(f"{outcomes[each]:,} {each}" for each in FileOutcome if outcomes[each]) or "none found"
    if report.dry_run:
        yield f"Dry run, nothing was stored. Files: {counts}."
    else:
        yield f"{f'Import {report.id}' if report.id else 'Nothing was stored'}. Files: {counts}."


def _outcome(file: FileReport) -> str:
    if file.first:
        return f"duplicate of {file.first.name} (import {file.first.import_id})"
    if file.outcome is FileOutcome.WAITING:
        return f"kept as file {file.file_id}, to be typed in with `kontier lines enter`"
    if not file.role:
        return file.outcome
    parts = [f"{_UNITS[file.role]}: {file.added:,} new"]
    parts += [f"{file.replaced:,} changed"] if file.replaced else []
    parts += [f"{file.known:,} already in the books"] if file.known else []
    total = "" if file.total is None else f"; total {file.total:,.2f}"
    return f"imported as {file.role}; {', '.join(parts)}{total}"


def _reading(file: FileReport, table: TableReport) -> Iterator[str]:
    if table.columns and not file.format.startswith("DATEV"):  # its columns are fixed
        yield "  Columns: " + ", ".join(f'{field} = "{heading}"' for field, heading in table.columns.items())
    by_reason = defaultdict(list)
    for skipped in table.skipped:
        by_reason[skipped.reason].append(str(skipped.row))
    for reason, rows in by_reason.items():
        more = len(rows) - _ROWS_LISTED
        rest = f" and {more:,} more (--format jsonl lists all)" if more > 0 else ""
        yield f"  Skipped, {reason}: row{'s' * (len(rows) > 1)} {', '.join(rows[:_ROWS_LISTED])}{rest}"
