"""Prints the totals of documents, a month's check, and a document's whereabouts."""

from collections.abc import Callable, Iterator, Mapping

from kontier.cli.listing import local_time
from kontier.cli.options import OutputFormat
from kontier.cli.output import print_json_lines, print_line, print_rows
from kontier.domain.document_list import CurrencySum, DocumentTotals, MissingSupplier, MonthCheck
from kontier.domain.entries import DocumentState
from kontier.domain.whereabouts import Arrival, Whereabouts
from kontier.i18n.localizer import active_localizer, ngettext
from kontier.i18n.localizer import gettext as _

_SUM_COLUMNS: dict[str, Callable[[CurrencySum], object]] = {
    "currency": lambda sums: sums.currency,
    "invoices": lambda sums: sums.documents,
    "net": lambda sums: sums.net,
    "gross": lambda sums: sums.gross,
    "without_gross": lambda sums: sums.without_gross,
}
_MISSING_COLUMNS: dict[str, Callable[[MissingSupplier], object]] = {
    "supplier": lambda missing: missing.supplier,
    "months": lambda missing: missing.months,
    "last": lambda missing: missing.last_date,
    "net": lambda missing: missing.last_net,
    "currency": lambda missing: missing.currency,
}


def show_totals(totals: DocumentTotals, output_format: OutputFormat) -> None:
    """Print the counts and the sums. CSV has the sums alone."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([totals])
        return
    if output_format is OutputFormat.TABLE:
        print_line(_states_added_up(totals.states))
        if totals.flags:
            print_line(", ".join(f"{code} {count}" for code, count in totals.flags.items()))
    print_rows(totals.sums, output_format, _SUM_COLUMNS)


def show_month(check: MonthCheck, output_format: OutputFormat) -> None:
    """Print whether a month is complete, and what it lacks. CSV has the missing suppliers alone."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([check])
        return
    if output_format is OutputFormat.TABLE:
        print_line("\n".join(_month_lines(check)))
    if check.missing_suppliers or output_format is OutputFormat.CSV:
        print_rows(check.missing_suppliers, output_format, _MISSING_COLUMNS)


def show_whereabouts(way: Whereabouts, output_format: OutputFormat) -> None:
    """Print a document's way through the books."""
    if output_format is OutputFormat.JSONL:
        print_json_lines([way])
    else:
        columns: dict[str, Callable[[tuple[str, str]], object]] = {
            "step": lambda station: station[0],
            "details": lambda station: station[1],
        }
        print_rows(list(_stations(way)), output_format, columns)


def _states_added_up(states: Mapping[DocumentState, int]) -> str:
    local = active_localizer()
    terms = " + ".join(f"{local.number(count)} {local.term(state)}" for state, count in states.items())
    return f"{terms} = " + ngettext("{count} document", "{count} documents", sum(states.values()))


def _month_lines(check: MonthCheck) -> Iterator[str]:
    yield (
        _("{month} is complete.", month=check.month)
        if check.complete
        else _("{month} is not complete.", month=check.month)
    )
    yield _states_added_up(check.states)
    if not check.has_ended:
        yield _("The month has not ended yet.")
    if count := check.ledger_differs:
        yield ngettext(
            "The ledger differs for {count} invoice",
            "The ledger differs for {count} invoices",
            count,
        )
    if count := check.undated:
        yield ngettext("{count} invoice without a date waits", "{count} invoices without a date wait", count)
    if count := check.waiting_files:
        yield ngettext("{count} PDF or scan to type in", "{count} PDFs or scans to type in", count)
    if count := check.unreadable_files:
        yield (
            ngettext("{count} file could not be read", "{count} files could not be read", count)
            + ": kontier unreadable"
        )
    if count := check.overlaps:
        yield (
            ngettext("{count} pair of files may overlap", "{count} pairs of files may overlap", count)
            + ": kontier matches overlaps"
        )
    if check.missing_suppliers:
        yield _("These suppliers bill every month, and are missing:")


def _stations(way: Whereabouts) -> Iterator[tuple[str, str]]:
    local = active_localizer()
    for arrival in way.arrivals:
        yield _("Imported"), _describe(arrival)
    for decider in way.deciders:
        lines = ngettext("{count} line", "{count} lines", decider.lines)
        yield _("Decided"), _joined(decider.user, local_time(decider.at), lines)
    if batch := way.batch:
        yield _("Exported"), _joined(batch.name, *batch.files, local_time(batch.at), batch.user)
    for booked in way.ledger:
        yield (
            _("In the ledger"),
            _joined(
                booked.entry.number,
                local.date(booked.entry.date),
                _describe(booked.arrival) if booked.arrival else "",
            ),
        )
        yield from (("", f"{row.account}: {local.money(row.amount)}") for row in booked.entry.postings)
    yield _("State"), _joined(local.term(way.state), way.exclusion)


def _describe(arrival: Arrival) -> str:
    return _joined(
        arrival.file, _("Import {id:d}", id=arrival.import_id), local_time(arrival.at), arrival.user
    )


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))
