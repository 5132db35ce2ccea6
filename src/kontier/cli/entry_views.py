"""Prints documents with their entries and flags."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from kontier.books.reviewing.typed_codings import format_treatment
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows
from kontier.domain.coding import DIMENSIONS, FURTHER_DIMENSIONS
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import EntryRow, Release
from kontier.domain.entry_summary import EntrySummary, FlagSummary
from kontier.domain.flags import FlagAnswer
from kontier.i18n.localizer import active_localizer
from kontier.i18n.localizer import gettext as _
from kontier.wording.dimensions import dimension_labels
from kontier.wording.treatments import describe_treatment

_DOCUMENT_COLUMNS: dict[str, Callable[[EntrySummary], object]] = {
    "id": lambda entry: entry.id,
    "date": lambda entry: entry.date,
    "supplier": lambda entry: entry.supplier,
    "invoice": lambda entry: entry.invoice,
    "state": lambda entry: entry.state,
    "flags": lambda entry: " ".join(entry.flags),
}
_TOTAL_COLUMNS: dict[str, Callable[[EntrySummary], object]] = {
    "net": lambda entry: entry.net,
    "total": lambda entry: entry.gross,
    "currency": lambda entry: entry.invoice_currency,
}
_ROW_COLUMNS: dict[str, Callable[[EntryRow], object]] = {
    "account": lambda row: row.account,
    "role": lambda row: row.role,
    "debit": lambda row: row.amount if row.amount >= 0 else None,
    "credit": lambda row: -row.amount if row.amount < 0 else None,
    "treatment": lambda row: row.treatment and describe_treatment(row.treatment, active_localizer()),
    "cost_centre": lambda row: row.cost_centre,
    "text": lambda row: row.text,
}
_CSV_ROW_COLUMNS: dict[str, Callable[[EntryRow], object]] = {
    "account": lambda row: row.account,
    "role": lambda row: row.role,
    "amount": lambda row: row.amount,
    "treatment": lambda row: row.treatment and format_treatment(row.treatment),
    **{name: attrgetter(name) for name in DIMENSIONS},
    "text": lambda row: row.text,
}
_RELEASE_COLUMNS: dict[str, Callable[[Release], object]] = {
    "date": lambda release: release.date,
    "from": lambda release: release.prepaid_account,
    "account": lambda release: release.account,
    "amount": lambda release: release.amount,
}


def show_documents(documents: Sequence[PostedDocument], output_format: OutputFormat, empty: str = "") -> None:
    """Print documents: one per line of a table or of JSON, and as CSV one line per row of their entries."""
    entries = list(map(EntrySummary.of, documents))
    if output_format is OutputFormat.CSV:
        _print_csv(entries)
    else:
        print_rows(entries, output_format, _DOCUMENT_COLUMNS | _TOTAL_COLUMNS, empty)


def show_document(document: PostedDocument, output_format: OutputFormat) -> None:
    """Print one document with its entry, and what keeps it back."""
    entry = EntrySummary.of(document)
    if output_format is OutputFormat.JSONL:
        print_json_lines([entry])
    elif output_format is OutputFormat.CSV:
        _print_csv([entry])
    else:
        print_line("\n".join(f"{name}: {value}" for name, value in _facts(entry).items() if value))
        if entry.rows:
            print_line()
            print_rows(entry.rows, output_format, _ROW_COLUMNS | _dimension_columns(entry.rows))
        if entry.releases:
            print_line("\n" + _("Released in later years:"))
            print_rows(entry.releases, output_format, _RELEASE_COLUMNS)
        if entry.problems:
            print_line("\n" + describe_flags(entry))


def describe_flags(entry: EntrySummary) -> str:
    """A document's flags, with the commands that deal with them."""
    lines = []
    for flag in entry.problems:
        lines.append(f"{flag.code}: {flag.cause} {flag.remedy}".rstrip())
        lines += [f"  kontier {command}" for command in _commands(flag, f"id:{entry.id}")]
    return "\n".join(lines)


def _dimension_columns(rows: Sequence[EntryRow]) -> dict[str, Callable[[EntryRow], object]]:
    """A column for each further dimension that one of the rows has."""
    labels = dimension_labels(active_localizer())
    return {labels[name]: attrgetter(name) for name in FURTHER_DIMENSIONS if any(map(attrgetter(name), rows))}


def _commands(flag: FlagSummary, document: str) -> list[str]:
    settling = [
        f"entries settle {document} {flag.code}" + ("" if answer is FlagAnswer.CONFIRM else f" {answer}")
        for answer in flag.answers
    ]
    deciding = [f"decide {flag.line_id} --treatment {format_treatment(kind)}" for kind in flag.treatments]
    special = {
        "question": [f'entries question {document} ""'],
        "exchange_rate_missing": [f"entries rate {document} " + _("RATE")],
        "deposit_not_found": [f"entries deposits {document}"],
        "deposit_not_deducted": [f"entries deposits {document}"],
        "deposit_falls_short": [f"entries deposits {document}"],
        "correction_booked": [f"entries exclude {document} REASON"],
        "cost_booked_by": [f"entries exclude {document} REASON"],
        "partly_booked": [f"entries exclude {document} REASON"],
        "tax_key_unclear": ["client"],
        "deduction_unknown": ["client"],
        "prepaid_account_unknown": ["client"],
    }.get(flag.code, [])
    comparing = [f"entries show id:{flag.other_id}"] if flag.other_id else []
    if commands := special + deciding + settling + comparing:
        return commands
    return [f"decide {flag.line_id} ACCOUNT" if flag.line_id else f"entries exclude {document} REASON"]


def _facts(entry: EntrySummary) -> dict[str, object]:
    localizer = active_localizer()
    rate = entry.exchange_rate and localizer.number_as(entry.exchange_rate, "")
    return {
        _("Invoice"): f"{entry.invoice} (id:{entry.id})",
        _("Supplier"): entry.supplier,
        _("Date"): localizer.date(entry.date),
        _("Gross"): entry.gross and f"{localizer.number(entry.gross, 2)} {entry.invoice_currency}",
        _("Exchange rate"): rate and f"{rate} {entry.invoice_currency}/{entry.currency}",
        _("Lines"): " ".join(map(str, entry.line_ids)),
        _("State"): localizer.term(entry.state),
        _("Reason"): entry.exclusion,
        _("Paid from"): entry.paid_from,
        _("Deposits"): " ".join(f"id:{deposit_id}" for deposit_id in entry.deposits),
        _("Note"): entry.note,
    }


def _print_csv(entries: Sequence[EntrySummary]) -> None:
    """A document without an entry still gets its line."""
    pairs = [(entry, row) for entry in entries for row in entry.rows or (None,)]
    columns = {name: _of_entry(cell) for name, cell in _DOCUMENT_COLUMNS.items()}
    columns["currency"] = _of_entry(lambda entry: entry.currency)
    columns |= {name: _of_row(cell) for name, cell in _CSV_ROW_COLUMNS.items()}
    print_rows(pairs, OutputFormat.CSV, columns)


_Cell = Callable[[tuple[EntrySummary, EntryRow | None]], object]


def _of_entry(cell: Callable[[EntrySummary], object]) -> _Cell:
    return lambda pair: cell(pair[0])


def _of_row(cell: Callable[[EntryRow], object]) -> _Cell:
    return lambda pair: pair[1] and cell(pair[1])
