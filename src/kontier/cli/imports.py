"""Commands for importing files, and for listing and undoing imports."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.labels import value_label
from kontier.cli.listing import format_totals, local_time
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows, show_progress, warn
from kontier.cli.table_options import DateOrderOption, DecimalMarkOption, MapOption, table_options
from kontier.cli.typed_options import UserOption
from kontier.domain.files import FileRole, TableReport
from kontier.domain.imports import FileOutcome, FileReport, ImportReport
from kontier.i18n.localizer import active_localizer, ngettext, pgettext
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
imports = typer.Typer(no_args_is_help=True, help="List past imports and undo them.")

ImportArgument = Annotated[
    int, typer.Argument(metavar="IMPORT", help="Its number in `kontier imports list`.")
]

_MAX_FILES_LISTED = 50
_MAX_ROWS_LISTED = 10
_COLUMNS: dict[str, Callable[[FileReport], object]] = {
    "file": lambda file: file.file,
    "outcome": lambda file: file.outcome,
    "role": lambda file: file.role,
    "added": lambda file: file.added,
    "known": lambda file: file.known,
    "replaced": lambda file: file.replaced,
    "total": lambda file: file.total if len(file.totals) < 2 else None,
    "first": lambda file: file.first and file.first.name,
    "problem": lambda file: file.problem and str(file.problem),
    "currency": lambda file: " ".join(file.totals),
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
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Bring history, invoices, a journal, accounts or creditors into the books, creating them if need be.

    A table without accounts is open invoices. One with accounts is history, unless its rows refer to
    stored invoices: then it is their journal. Each file goes in whole or not at all, and nothing goes in
    twice. Ends with status 1 if any file could not be read, after importing the others.
    """
    table = table_options(mapping, date_order, decimal_mark)
    with Books(location) as books, show_progress() as report_progress:
        report = books.imports.add(
            files,
            role,
            columns=table.columns,
            date_order=date_order,
            decimal_mark=decimal_mark,
            keep_scans=keep_scans,
            dry_run=dry_run,
            user=user,
            progress=report_progress,
        )
    if output_format is OutputFormat.TABLE:
        for line in _summary_lines(report):
            print_line(line)
    else:
        print_rows(report.files, output_format, _COLUMNS)
    for file in report.files:
        for remark in filter(None, (*file.warnings, file.problem)):
            warn(remark)
    if report.unreadable:
        raise typer.Exit(1)


@imports.command("list")
def list_imports(
    location: BooksOption = DEFAULT_BOOKS, output_format: FormatOption = OutputFormat.TABLE
) -> None:
    """List past imports, newest first."""
    with Books(location) as books:
        records = books.imports.list().items
    print_rows(
        records,
        output_format,
        {
            "import": lambda record: record.id,
            "when": lambda record: local_time(record.at),
            "user": lambda record: record.user,
            "files": lambda record: record.files,
            "first file": lambda record: record.first_file,
            "added": lambda record: record.added,
            "unreadable": lambda record: record.unreadable,
        },
        empty=_("Nothing has been imported."),
    )


@imports.command("files")
def list_files(
    import_id: ImportArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the files of one import."""
    with Books(location) as books:
        files = books.imports.files(import_id).items
    print_rows(
        files,
        output_format,
        {
            "file": lambda file: file.id,
            "name": lambda file: file.name,
            "format": lambda file: file.format,
            "role": lambda file: file.role or pgettext("state", "waiting"),
            "added": lambda file: file.added,
            "known": lambda file: file.known,
            "replaced": lambda file: file.replaced,
        },
    )


@imports.command()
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
    print_line(
        _(
            "Removed files: {files}, lines: {lines}, journal entries: {entries}.",
            files=undone.files,
            lines=undone.lines,
            entries=undone.entries,
        )
    )


app.add_typer(imports, name="imports")


def _summary_lines(report: ImportReport) -> Iterator[str]:
    """The report as lines of text. Among many files, e-invoices that simply went in are only counted."""
    for file in report.files:
        routine = file.outcome is FileOutcome.IMPORTED and not (
            file.table or file.known or file.replaced or file.in_history
        )
        if file.outcome is not FileOutcome.UNREADABLE and not (
            routine and len(report.files) > _MAX_FILES_LISTED
        ):
            yield f"{file.file}: {_describe_outcome(file)}"
            if file.in_history:
                yield "  " + ngettext(
                    "The history books {count} received invoice, which will not be exported.",
                    "The history books {count} received invoices, which will not be exported.",
                    file.in_history,
                )
            if file.table and file.outcome is FileOutcome.IMPORTED:
                yield from _describe_table(file, file.table)
    outcomes = Counter(file.outcome for file in report.files)
    counts = ", ".join(
        f"{active_localizer().number(outcomes[outcome])} {value_label(outcome)}"
        for outcome in FileOutcome
        if outcomes[outcome]
    ) or _("none found")
    if outcomes[FileOutcome.DUPLICATE] and report.id and not report.dry_run:
        yield _("Duplicates add nothing, but are recorded with this import, and go when it is undone.")
    if report.dry_run:
        yield _("Dry run, nothing was stored. Files: {counts}.", counts=counts)
    elif report.id:
        yield _("Import {id:d}. Files: {counts}.", id=report.id, counts=counts)
    else:
        yield _("Nothing was stored. Files: {counts}.", counts=counts)


def _role_unit(role: FileRole) -> str:
    """What the records of a file with this role are called."""
    return {
        FileRole.HISTORY: pgettext("records", "booked lines"),
        FileRole.INVOICES: pgettext("records", "open lines"),
        FileRole.JOURNAL: pgettext("records", "journal entries"),
        FileRole.ACCOUNTS: pgettext("records", "accounts"),
        FileRole.CREDITORS: pgettext("records", "creditors"),
    }[role]


def _describe_outcome(file: FileReport) -> str:
    if file.first:
        return _("duplicate of {file} (import {id:d})", file=file.first.name, id=file.first.import_id)
    if file.outcome is FileOutcome.WAITING:
        return _("kept as file {id:d}, to be typed in with `kontier lines enter`", id=file.file_id)
    if not file.role:
        return value_label(file.outcome)
    parts = [_("{records}: {count} new", records=_role_unit(file.role), count=file.added)]
    if file.replaced and file.role is FileRole.INVOICES:
        parts.append(_("{count} in place of what was listed or typed before", count=file.replaced))
    elif file.replaced:
        parts.append(_("{count} changed", count=file.replaced))
    parts += [_("{count} already in the books", count=file.known)] if file.known else []
    total = _("; total {total}", total=format_totals(file.totals)) if file.totals else ""
    return _("imported as {role}; {counts}{total}", role=file.role, counts=parts, total=total)


def _describe_table(file: FileReport, table: TableReport) -> Iterator[str]:
    if table.columns and not file.format.startswith("DATEV"):  # its columns are fixed
        yield (
            "  "
            + _("Columns:")
            + " "
            + ", ".join(f'{field} = "{heading}"' for field, heading in table.columns.items())
        )
    skipped_rows = defaultdict(list)
    for skipped in table.skipped:
        skipped_rows[skipped.sheet, skipped.reason].append(skipped.row)
    for (sheet, reason), rows in skipped_rows.items():
        place = _('Sheet "{sheet}":', sheet=sheet) + " " if sheet else ""
        more = len(rows) - _MAX_ROWS_LISTED
        rest = " " + _("and {count} more (--format jsonl lists all)", count=more) if more > 0 else ""
        yield (
            "  "
            + place
            + ngettext(
                "Skipped, {reason}: row {rows:d}",
                "Skipped, {reason}: rows {rows:d}",
                len(rows),
                reason=reason,
                rows=rows[:_MAX_ROWS_LISTED],
            )
            + rest
        )
