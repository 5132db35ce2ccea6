"""Commands for the received documents' entries, and for what people say about a whole document."""

from collections.abc import Callable
from typing import Annotated

import typer

from kontier import Books
from kontier.cli import document_filters as filters
from kontier.cli.document_list_views import show_month, show_totals, show_whereabouts
from kontier.cli.document_names import DocumentArgument, document_id, shown_document_id
from kontier.cli.entry_views import show_document, show_documents
from kontier.cli.listing import LimitOption, ListingGroup, OffsetOption, warn_if_truncated
from kontier.cli.match_views import show_sides
from kontier.cli.options import DEFAULT_BOOKS, BooksOption, FormatOption, OutputFormat
from kontier.cli.typed_options import UserOption
from kontier.cli.typed_parts import parse_rate
from kontier.domain.document_list import DocumentFilter
from kontier.domain.documents import PostedDocument
from kontier.domain.flags import FlagAnswer
from kontier.i18n.localizer import gettext as _
from kontier.i18n.localizer import ngettext
from kontier.wording.comparison import sides_of

app = typer.Typer()
entries = typer.Typer(cls=ListingGroup, help="Show what each document posts, and settle what holds it back.")
app.add_typer(entries, name="entries")


@entries.command("list")
def list_entries(
    state: filters.StateOption = None,
    flag: filters.FlagOption = "",
    month: filters.MonthOption = "",
    since: filters.SinceOption = None,
    until: filters.UntilOption = None,
    supplier: filters.SupplierOption = "",
    import_id: filters.ImportOption = 0,
    batch: filters.BatchOption = 0,
    text: filters.SearchOption = "",
    totals: Annotated[bool, typer.Option("--totals", help="Show their counts and sums instead.")] = False,
    limit: LimitOption = 0,
    offset: OffsetOption = 0,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """List the received documents by date. JSON lines and CSV include the rows of their entries."""
    wanted = DocumentFilter(state, flag, month, since, until, supplier, import_id, batch, text)
    with Books(location) as books:
        if totals:
            show_totals(books.entries.totals(wanted), output_format)
            return
        page = books.entries.list(wanted, offset, limit or None)
    show_documents(page.items, output_format, "" if page.total else _("No documents were found."))
    warn_if_truncated(page, ngettext("{count} document", "{count} documents", page.total))


@entries.command("month")
def check_month(
    month: Annotated[str, typer.Argument(help="Such as 2025-03.")],
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Say whether a month is complete: what still waits, and which monthly suppliers are missing."""
    with Books(location) as books:
        show_month(books.entries.check_month(month), output_format)


@entries.command()
def where(
    document: DocumentArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show which file brought a document, who decided it, its batch, and the ledger's entry."""
    with Books(location) as books:
        show_whereabouts(books.entries.whereabouts(shown_document_id(books, document)), output_format)


@entries.command()
def show(
    document: DocumentArgument,
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show a document's entry, its flags, the commands that settle them, and what it may repeat."""
    with Books(location) as books:
        posted = books.entries.get(shown_document_id(books, document))
        others = books.entries.by_ids(
            dict.fromkeys(flag.other_id for flag in posted.entry.flags if flag.other_id)
        )
    show_document(posted, output_format)
    for other in others if output_format is OutputFormat.TABLE else ():
        show_sides(sides_of(posted, other))


@entries.command()
def settle(
    document: DocumentArgument,
    flag: Annotated[str, typer.Argument(help="The flag's code, such as changed_iban.")],
    answer: Annotated[
        FlagAnswer | None, typer.Argument(case_sensitive=False, help="Needed where the flag offers several.")
    ] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Answer a flag that holds a document."""
    _run(
        location,
        document,
        output_format,
        lambda books, key: books.entries.settle(key, flag, answer, user=user),
    )


@entries.command()
def unsettle(
    document: DocumentArgument,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Take back the answers to a document's flags, and the deposits that were named for it."""
    _run(location, document, output_format, lambda books, key: books.entries.unsettle(key, user=user))


@entries.command()
def exclude(
    document: DocumentArgument,
    reason: Annotated[str, typer.Argument(help="Why it is not to be booked.")],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Keep a document out of the ledger."""
    _run(location, document, output_format, lambda books, key: books.entries.exclude(key, reason, user=user))


@entries.command()
def include(
    document: DocumentArgument,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Take an exclusion back."""
    _run(location, document, output_format, lambda books, key: books.entries.include(key, user=user))


@entries.command()
def note(
    document: DocumentArgument,
    text: Annotated[str, typer.Argument(help='The note. "" removes it.')],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Give a document a note for colleagues."""
    _run(location, document, output_format, lambda books, key: books.entries.set_note(key, text, user=user))


@entries.command()
def question(
    document: DocumentArgument,
    text: Annotated[str, typer.Argument(help='The question. "" removes it.')],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Hold a document with a question for the client."""
    _run(
        location, document, output_format, lambda books, key: books.entries.set_question(key, text, user=user)
    )


@entries.command()
def rate(
    document: DocumentArgument,
    text: Annotated[
        str,
        typer.Argument(metavar="RATE", help='Units of its currency for one of the ledger\'s. "" removes it.'),
    ],
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Give a document in a foreign currency its exchange rate, such as 1.0842 or 1,0842."""
    value = parse_rate(text) if text.strip() else None
    _run(
        location,
        document,
        output_format,
        lambda books, key: books.entries.set_exchange_rate(key, value, user=user),
    )


@entries.command()
def paid_from(
    document: DocumentArgument,
    account: Annotated[str | None, typer.Argument(help="The cash or card account.")] = None,
    owed: Annotated[bool, typer.Option("--owed", help="It is owed to the supplier after all.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Leave it to the document and the profile.")] = False,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Book a receipt against the account that paid it, in place of a creditor."""
    if (account is not None) + owed + reset != 1:
        raise typer.BadParameter(_("Give one of an account, --owed and --reset."))
    paid = "" if owed else account
    _run(
        location,
        document,
        output_format,
        lambda books, key: books.entries.set_paid_from(key, paid, user=user),
    )


@entries.command()
def deposits(
    document: DocumentArgument,
    named: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DEPOSIT]...", help="Without any, the possible ones are listed."),
    ] = None,
    user: UserOption = "",
    location: BooksOption = DEFAULT_BOOKS,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Name the deposit invoices that a final invoice settles. `unsettle` takes that back."""
    with Books(location) as books:
        final_id = document_id(books, document)
        candidates = books.entries.deposit_candidates(final_id)
        if not named:
            show_documents(candidates, output_format, _("This supplier has no earlier invoice to settle."))
            return
        by_number = {candidate.stored.invoice.number: candidate.stored.id for candidate in candidates}
        deposit_ids = [by_number.get(name) or document_id(books, name) for name in named]
        show_document(books.entries.set_deposits(final_id, deposit_ids, user=user), output_format)


def _run(
    location: str, name: str, output_format: OutputFormat, action: Callable[[Books, int], PostedDocument]
) -> None:
    with Books(location) as books:
        show_document(action(books, document_id(books, name)), output_format)
