"""Commands that show a document's records, make and break matches, and settle overlapping files."""

from enum import StrEnum
from typing import Annotated

import typer

from kontier import Books
from kontier.cli.document_names import DocumentArgument, document_id, shown_document_id
from kontier.cli.listing import LimitOption
from kontier.cli.match_views import show_matches, show_outlooks, show_overlaps, show_unlinked_entries
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.output import print_line
from kontier.cli.typed_options import UserOption
from kontier.domain.match_summary import MatchChange
from kontier.i18n.localizer import gettext as _

app = typer.Typer()
matches = typer.Typer(no_args_is_help=True, help="Say which files and ledger entries are one document.")
app.add_typer(matches, name="matches")

_MAX_ID = 2**31 - 1
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="The other document, named likewise.")]
FileArgument = Annotated[
    int, typer.Argument(min=0, max=_MAX_ID, help="Its id in `kontier matches overlaps`.")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would follow; change nothing.")]


class OverlapAnswer(StrEnum):
    """Whether two files' equal rows are the same postings."""

    SAME = "same"
    SEPARATE = "separate"


@matches.command()
def show(
    document: DocumentArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List what each file said about a document, and the journal's entries that book it."""
    with Books(location) as books:
        show_matches(books.matches.of(shown_document_id(books, document)), output_format)


@matches.command()
def join(
    document: DocumentArgument,
    other: OtherArgument,
    dry_run: DryRunOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Say that two documents are one. The other may be one that only the ledger has."""
    _change(location, document, MatchChange.JOIN, other, dry_run, user, output_format)


@matches.command()
def apart(
    document: DocumentArgument,
    other: OtherArgument,
    dry_run: DryRunOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Say that two documents are two, however alike they look."""
    _change(location, document, MatchChange.APART, other, dry_run, user, output_format)


@matches.command()
def detach(
    document: DocumentArgument,
    record: Annotated[int, typer.Argument(min=0, max=_MAX_ID, help="Its id in `kontier matches show`.")],
    dry_run: DryRunOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Make one of a document's records a document of its own."""
    _change(location, document, MatchChange.DETACH, record, dry_run, user, output_format)


@matches.command()
def link(
    document: DocumentArgument,
    entry: Annotated[
        int | None,
        typer.Argument(
            min=0, max=_MAX_ID, help="Its id. Without one, the entries without an invoice are listed."
        ),
    ] = None,
    dry_run: DryRunOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Say that a journal entry books a document, which then is not exported."""
    if entry is not None:
        _change(location, document, MatchChange.LINK, entry, dry_run, user, output_format)
        return
    with Books(location) as books:
        document_id(books, document)
        show_unlinked_entries(books.reconciliation.entries_without_invoice(limit=None).items, output_format)


@matches.command()
def unlink(
    document: DocumentArgument,
    entry: Annotated[
        int,
        typer.Argument(
            min=0, max=_MAX_ID, help="Only this entry of `kontier matches show`.", show_default=False
        ),
    ] = 0,
    dry_run: DryRunOption = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Say that what the ledger has is not this document, which may then be exported."""
    _change(location, document, MatchChange.UNLINK, entry, dry_run, user, output_format)


@matches.command()
def overlaps(
    limit: LimitOption = 10,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the pairs of files that may overlap. A table shows each pair's equal rows up to the limit."""
    with Books(location) as books:
        show_overlaps(books.matches.overlaps(), limit or None, output_format)


@matches.command()
def settle(
    file: FileArgument,
    other_file: FileArgument,
    answer: Annotated[
        OverlapAnswer,
        typer.Argument(case_sensitive=False, help="`same` keeps each row once, `separate` twice."),
    ],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
) -> None:
    """Say whether two files' equal rows are the same postings, or merely recur."""
    same = answer is OverlapAnswer.SAME
    with Books(location) as books:
        books.matches.settle_overlap(file, other_file, same=same, user=user)
    print_line(_("Each of the equal rows now counts once.") if same else _("The rows of both files count."))
    print_line(_("`kontier review undo` takes this back."))


def _change(
    location: str,
    name: str,
    change: MatchChange,
    other: str | int,
    dry_run: bool,
    user: str,
    output_format: OutputFormat,
) -> None:
    with Books(location) as books:
        invoice_id = document_id(books, name)
        other_id = document_id(books, other) if isinstance(other, str) else other
        after = books.matches.change(invoice_id, change, other_id, dry_run=dry_run, user=user)
    show_outlooks(after, output_format, dry_run=dry_run)
