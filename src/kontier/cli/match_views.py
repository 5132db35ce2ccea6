"""Prints a document's records, two documents side by side, and the equal rows of two files."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from operator import itemgetter

from kontier.cli.entry_views import show_documents
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows, warn
from kontier.domain.documents import PostedDocument
from kontier.domain.match_summary import DocumentMatches, RecordSummary
from kontier.domain.reconciliation import DocumentSummary
from kontier.domain.records import DoubtfulOverlap, EqualRow
from kontier.domain.stored import StoredEntry
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _
from kontier.wording.comparison import Side
from kontier.wording.matches import describe_outlook, describe_source

_SHOWN_LINES = 8
_RECORD_COLUMNS: dict[str, Callable[[RecordSummary], object]] = {
    "record": lambda record: record.id,
    "file": lambda record: record.file,
    "source": lambda record: describe_source(record.source, active_localizer()),
    "number": lambda record: record.number,
    "date": lambda record: record.date,
    "net": lambda record: record.net,
    "gross": lambda record: record.gross,
    "match": lambda record: record.reason,
}
_ENTRY_COLUMNS: dict[str, Callable[[StoredEntry], object]] = {
    "entry": lambda stored: stored.id,
    "number": lambda stored: stored.entry.number,
    "date": lambda stored: stored.entry.date,
    "supplier": lambda stored: stored.entry.supplier.name,
    "accounts": lambda stored: " ".join(dict.fromkeys(row.account for row in stored.entry.postings)),
}
_UNLINKED_COLUMNS: dict[str, Callable[[DocumentSummary], object]] = {
    "entry": lambda entry: entry.id,
    "number": lambda entry: entry.number,
    "date": lambda entry: entry.date,
    "supplier": lambda entry: entry.supplier,
    "amount": lambda entry: entry.amount,
}
_ROW_COLUMNS: dict[str, Callable[[EqualRow], object]] = {
    "date": lambda row: row.date,
    "supplier": lambda row: row.supplier,
    "text": lambda row: row.text,
    "amount": lambda row: row.amount,
}
_OVERLAP_COLUMNS: dict[str, Callable[[DoubtfulOverlap], object]] = {
    "file": lambda overlap: overlap.file.id,
    "name": lambda overlap: overlap.file.name,
    "other_file": lambda overlap: overlap.other_file.id,
    "other_name": lambda overlap: overlap.other_file.name,
    "rows": lambda overlap: len(overlap.rows),
}


def show_matches(matches: DocumentMatches, output_format: OutputFormat) -> None:
    """Print a document's records and the ledger's entries for it. CSV has the records alone."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([matches])
        return
    print_rows(matches.records, output_format, _RECORD_COLUMNS)
    if matches.entries and output_format is OutputFormat.TABLE:
        print_line("\n" + _("In the ledger") + ":")
        print_rows(matches.entries, output_format, _ENTRY_COLUMNS)


def show_unlinked_entries(entries: Sequence[DocumentSummary], output_format: OutputFormat) -> None:
    """Print the journal's entries that have no invoice."""
    print_rows(entries, output_format, _UNLINKED_COLUMNS, _("The journal has no entry without an invoice."))


def show_outlooks(documents: Sequence[PostedDocument], output_format: OutputFormat, *, dry_run: bool) -> None:
    """Print whether the documents that a change concerns will be exported."""
    if output_format is not OutputFormat.TABLE:
        show_documents(documents, output_format)
        return
    for document in documents:
        print_line(f"id:{document.stored.id} {describe_outlook(document, active_localizer())}")
    print_line(_("Dry run, nothing was changed.") if dry_run else _("`kontier review undo` takes this back."))


def show_overlaps(
    overlaps: Sequence[DoubtfulOverlap], limit: int | None, output_format: OutputFormat
) -> None:
    """Print each pair of files with its equal rows, and the commands that settle it. CSV counts the rows."""
    if output_format is not OutputFormat.TABLE:
        print_rows(overlaps, output_format, _OVERLAP_COLUMNS)
        return
    if not overlaps:
        warn(_("No files are in doubt."))
    for overlap in overlaps:
        one, other, rows = overlap.file, overlap.other_file, overlap.rows
        print_line(_("Do {one} and {other} overlap?", one=one.name, other=other.name))
        print_rows(rows[:limit], output_format, _ROW_COLUMNS)
        if more := len(rows) - len(rows[:limit]):
            print_line(ngettext("and {count} more", "and {count} more", more))
        for answer in ("same", "separate"):
            print_line(f"  kontier matches settle {one.id} {other.id} {answer}")


def show_sides(sides: Sequence[Side]) -> None:
    """Print two documents side by side. A star marks what differs."""
    headings = ["", *(f"id:{side.document.stored.id}" for side in sides)]
    own, other = map(_facts, sides)
    rows = [(label, value, other[label]) for label, value in own.items()]
    lines = zip_longest(*map(_lines, sides), fillvalue="")
    rows += [("" if index else _("Lines"), one, two) for index, (one, two) in enumerate(lines)]
    columns = {heading: itemgetter(index) for index, heading in enumerate(headings)}
    print_line()
    print_rows(rows, OutputFormat.TABLE, columns, translate_headings=False)


def _facts(side: Side) -> dict[str, str]:
    local, stored = active_localizer(), side.document.stored
    invoice = stored.invoice
    facts = {
        "supplier": (_("Supplier"), invoice.supplier.name),
        "number": (_("Number"), invoice.number),
        "date": (_("Date"), local.date(invoice.date)),
        "net": (_("Net"), local.money(invoice.net)),
        "gross": (_("Gross"), local.money(invoice.gross)),
        "currency": (_("Currency"), invoice.currency),
        "file": (_("File"), f"{stored.file} ({describe_source(stored.source, local)})"),
        "state": (_("State"), local.term(side.document.state)),
    }
    marked = {label: _marked(value, name in side.differences) for name, (label, value) in facts.items()}
    return marked | {label: _marked(text, True) for label, text in side.details(local).items()}


def _lines(side: Side) -> Iterator[str]:
    lines = sorted(side.lines, key=lambda compared: not (compared.differs or compared.accounts_differ))
    for line, differs, accounts, accounts_differ in lines[:_SHOWN_LINES]:
        text = _marked(f"{line.description[:50]} {active_localizer().money(line.amount)}", differs)
        yield f"{text} -> {_marked(' + '.join(accounts), True)}" if accounts and accounts_differ else text
    if more := len(lines[_SHOWN_LINES:]):
        yield ngettext("and {count} more", "and {count} more", more)


def _marked(text: str, differs: bool) -> str:
    return f"{text} *" if differs else text
