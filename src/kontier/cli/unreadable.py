"""Commands for the files that imports could not read."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from kontier import Books
from kontier.books.atomic_files import save as save_file
from kontier.cli.document_filters import ImportOption
from kontier.cli.listing import ListingGroup, ReplaceOption
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_line, print_rows
from kontier.cli.typed_options import UserOption
from kontier.domain.imports import FileOutcome
from kontier.domain.problems import InputError
from kontier.domain.unreadable import UnreadableFile
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
unreadable = typer.Typer(cls=ListingGroup, help="List the files that could not be read, and deal with them.")
app.add_typer(unreadable, name="unreadable")

FileArgument = Annotated[
    int, typer.Argument(metavar="ID", min=0, max=2**31 - 1, help="Its id in `kontier unreadable`.")
]

_COLUMNS: dict[str, Callable[[UnreadableFile], object]] = {
    "id": lambda file: file.id,
    "import": lambda file: file.import_id,
    "details": lambda file: str(file.problem),
    "remark": lambda file: file.dismissal,
}


@unreadable.command("list")
def list_files(
    import_id: ImportOption = 0,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="List the dismissed ones instead.")] = False,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the unreadable files, with cause and remedy."""
    with Books(location) as books:
        files = books.unreadable.list(import_id, dismissed=dismissed).items
    print_rows(files, output_format, _COLUMNS, _("There are no such files."))


@unreadable.command()
def dismiss(
    file_id: FileArgument,
    reason: Annotated[str, typer.Argument(help="Why nothing is missing without it.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Take a file off the list."""
    with Books(location) as books:
        print_line(_("{file} is dismissed.", file=books.unreadable.dismiss(file_id, reason, user=user).name))


@unreadable.command()
def restore(file_id: FileArgument, location: BooksOption = DEFAULT_BOOKS) -> None:
    """Put a dismissed file back on the list."""
    with Books(location) as books:
        print_line(_("{file} is listed again.", file=books.unreadable.restore(file_id).name))


@unreadable.command()
def retry(file_id: FileArgument, user: UserOption = "", location: BooksOption = DEFAULT_BOOKS) -> None:
    """Import a file again. Ends with status 1 if it is still unreadable."""
    with Books(location) as books:
        report = books.unreadable.retry(file_id, user=user)
    if report.problem and report.outcome is FileOutcome.UNREADABLE:
        raise InputError(report.problem)
    print_line(_("{file}: {outcome}", file=report.file, outcome=report.outcome))


@unreadable.command()
def save(
    file_id: FileArgument,
    path: Annotated[Path, typer.Argument(help="Where to write it.")],
    replace: ReplaceOption = False,
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Save a file as it arrived."""
    with Books(location) as books:
        save_file(path, [books.unreadable.content(file_id).content], replace)
