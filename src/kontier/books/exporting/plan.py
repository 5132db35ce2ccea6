"""What an export would take: each confirmed invoice, checked, with its amounts and rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.exporting import ledger as datev_client
from kontier.books.exporting.amounts import Share, shares
from kontier.books.exporting.datev_rows import DatevRows
from kontier.books.master_data.creditor_candidates import CreditorCandidates
from kontier.domain.accounts import Account, current_account
from kontier.domain.exports import ExportCheck, ExportFormat, ExportOptions, HeldInvoice, LedgerRow
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, Problem
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.stored import StoredInvoice
from kontier.formats.datev import tax
from kontier.formats.datev.writing import unwritable
from kontier.store import accounts, exports, invoices, links, suppliers
from kontier.store.state import LEDGER_SETTING, get_setting

_EXCHANGE_RATES = (Decimal("0.000001"), Decimal(99_999))


@dataclass(frozen=True, slots=True)
class Ready:
    """An invoice that can go out. Only DATEV needs `rows`."""

    stored: StoredInvoice
    shares: list[Share]
    rows: list[LedgerRow]


@dataclass(slots=True)
class Plan:
    """An export before anything is recorded. DATEV has a `ledger`, and `new_creditors` by supplier id."""

    format: ExportFormat
    ledger: LedgerSettings | None
    unreviewed: int
    ready: list[Ready] = field(default_factory=list)
    held: list[HeldInvoice] = field(default_factory=list)
    new_creditors: dict[int, Party] = field(default_factory=dict)

    def check(self) -> ExportCheck:
        """The plan as the user sees it."""
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for each in self.ready:
            totals[each.stored.invoice.currency] += sum(share.net for share in each.shares)
        return ExportCheck(
            self.format,
            len(self.ready),
            sum(len(each.shares) for each in self.ready),
            dict(totals),
            self.unreviewed,
            tuple(self.held),
            tuple(self.new_creditors.values()),
            tuple(dict.fromkeys(self._warnings())),
        )

    def _warnings(self) -> Iterator[Problem]:
        if self.ledger and self.ledger.chart not in ("03", "04"):
            yield Problem(f"Kontier does not know the automatic accounts of SKR{self.ledger.chart}.")
        for each in self.ready:
            for row in each.rows:
                if row.tax_key and not tax.by_key(row.tax_key):
                    yield Problem(f"Tax key {row.tax_key} is not known to Kontier, and goes out unchecked.")
                yield from _lost_letters(row.text[:60] + row.cost_centre, f"invoice {row.number}")
        for party in self.new_creditors.values():
            yield from _lost_letters(party.name, f"creditor {party.creditor}")


def plan(connection: Connection, options: ExportOptions, progress: Progress) -> Plan:
    """Check everything that is confirmed and has not gone out."""
    _check_options(options)
    known = get_setting(connection, LEDGER_SETTING, LedgerSettings)
    form = ExportFormat(options.format or _usual_format(connection, bool(known or options.adviser)))
    ledger = datev_client.settings(known, options) if form is ExportFormat.DATEV else None
    confirmed, unreviewed = exports.waiting(connection, options.until)
    result, chart = Plan(form, ledger, unreviewed), accounts.chart(connection)
    datev = DatevRows(ledger, options) if ledger else None
    creditors = ledger and _Creditors(connection, ledger, options, result.new_creditors)
    booked = links.creditors_booked(connection) if confirmed else {}
    for done, stored in enumerate(invoices.by_ids(connection, confirmed)):
        progress(ProgressStep.CHECKING_INVOICES, done, len(confirmed))
        try:
            ready = _ready(_with_creditor(stored, booked.get(stored.supplier_id)), chart, options, datev)
            result.ready.append(creditors.fill_in(ready) if creditors else ready)
        except InputError as error:
            invoice = stored.invoice
            result.held.append(HeldInvoice(stored.id, invoice.number, invoice.supplier.name, error.problem))
    return result


class _Creditors:
    """Proposes numbers for new suppliers, and collects in `new` those that the ledger must be told of."""

    def __init__(
        self, connection: Connection, ledger: LedgerSettings, options: ExportOptions, new: dict[int, Party]
    ) -> None:
        own = suppliers.parties(connection)
        parties = [*own.values(), *(each for _, each in suppliers.all_aliases(connection))]
        self._namesakes = CreditorCandidates({} if options.first_creditor else own)
        self._free = datev_client.free_creditors(
            (each.creditor for each in parties), ledger, options.first_creditor
        )
        self._unannounced = exports.unannounced_creditors(connection)
        self._new = new

    def fill_in(self, ready: Ready) -> Ready:
        stored, supplier = ready.stored, ready.stored.invoice.supplier
        if supplier.creditor in self._unannounced:
            self._new[stored.supplier_id] = supplier
        if supplier.creditor or not ready.rows:
            return ready
        if stored.supplier_id not in self._new:
            if known := next(iter(self._namesakes.of(supplier).values()), None):
                raise InputError(
                    f'Its supplier has no creditor number, but may be {known.creditor} "{known.name}".',
                    "If so, join the two with `kontier suppliers merge`. "
                    "If it is new, give a free number with --first-creditor.",
                )
            if (number := next(self._free, None)) is None:
                raise InputError(
                    "Its supplier has no creditor number, and the books cannot tell which numbers are free.",
                    "Import DATEV's Debitoren/Kreditoren, or give a free number with --first-creditor.",
                )
            self._new[stored.supplier_id] = replace(supplier, creditor=number)
        number = self._new[stored.supplier_id].creditor
        rows = [replace(row, creditor=number) for row in ready.rows]
        return Ready(_with_creditor(stored, number), ready.shares, rows)


def _with_creditor(stored: StoredInvoice, creditor: str | None) -> StoredInvoice:
    if not creditor:
        return stored
    supplier = replace(stored.invoice.supplier, creditor=creditor)
    return replace(stored, invoice=replace(stored.invoice, supplier=supplier))


def _ready(
    stored: StoredInvoice, chart: Mapping[str, Account], options: ExportOptions, datev: DatevRows | None
) -> Ready:
    lines = [each.line for each in stored.lines if not each.batch]
    for line in lines:
        _check_account(line, chart)
    found = shares(stored.invoice, lines, datev.implied_rate if datev else lambda _: options.vat_rate)
    return Ready(stored, found, list(datev.rows(stored.invoice, found)) if datev else [])


def _check_account(line: Line, chart: Mapping[str, Account]) -> None:
    if (successor := current_account(line.account, chart)) != line.account:
        other = f"its successor {successor}" if successor else "an open account"
        cause = f"Line {line.id} is on account {line.account}, which is closed."
        raise InputError(cause, f"Decide the line again with {other}.")


def _check_options(options: ExportOptions) -> None:
    if options.vat_rate is not None and not (options.vat_rate.is_finite() and 0 <= options.vat_rate < 100):
        raise InputError("--vat-rate must be a percentage from 0 to under 100.")
    lowest, highest = _EXCHANGE_RATES
    if not all(rate.is_finite() and lowest <= rate <= highest for rate in options.exchange_rates.values()):
        raise InputError(f"An exchange rate must lie between {lowest} and {highest}.")


def _usual_format(connection: Connection, has_datev_client: bool) -> ExportFormat:
    last = exports.listed(connection, limit=1).items
    return last[0].format if last else ExportFormat.DATEV if has_datev_client else ExportFormat.EXCEL


def _lost_letters(text: str, place: str) -> Iterator[Problem]:
    if letters := unwritable(text):
        yield Problem(
            f"DATEV files cannot hold {' '.join(letters[:10])}; stand-ins were written.", place=place
        )
