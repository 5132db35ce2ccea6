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
from kontier.formats.datev.writing import unwritable_characters
from kontier.i18n.messages import Message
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
        for ready in self.ready:
            totals[ready.stored.invoice.currency] += sum(share.net for share in ready.shares)
        return ExportCheck(
            self.format,
            len(self.ready),
            sum(len(ready.shares) for ready in self.ready),
            dict(totals),
            self.unreviewed,
            tuple(self.held),
            tuple(self.new_creditors.values()),
            tuple(dict.fromkeys(self._warnings())),
        )

    def _warnings(self) -> Iterator[Problem]:
        if self.ledger and self.ledger.chart not in ("03", "04"):
            yield Problem("export.unknown_chart", chart=self.ledger.chart)
        for ready in self.ready:
            for row in ready.rows:
                if row.tax_key and not tax.treatment_of_key(row.tax_key):
                    yield Problem("export.unknown_tax_key", key=row.tax_key)
                yield from _lost_letters(
                    row.text[:60] + row.cost_centre, Message("export.at_invoice", number=row.number)
                )
        for party in self.new_creditors.values():
            yield from _lost_letters(party.name, Message("export.at_creditor", number=party.creditor))


def plan(connection: Connection, options: ExportOptions, progress: Progress) -> Plan:
    """Check everything that is confirmed and has not gone out."""
    _check_options(options)
    known = get_setting(connection, LEDGER_SETTING, LedgerSettings)
    form = ExportFormat(options.format or _usual_format(connection, bool(known or options.adviser)))
    ledger = datev_client.settings(known, options) if form is ExportFormat.DATEV else None
    confirmed, unreviewed = exports.pending_invoices(connection, options.until)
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
        parties = [*own.values(), *(alias for _, alias in suppliers.all_aliases(connection))]
        self._namesakes = CreditorCandidates({} if options.first_creditor else own)
        self._free = datev_client.free_creditors(
            (party.creditor for party in parties), ledger, options.first_creditor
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
                raise InputError("export.creditor_may_exist", creditor=known.creditor, name=known.name)
            if (number := next(self._free, None)) is None:
                raise InputError("export.no_free_creditor")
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
    lines = [stored_line.line for stored_line in stored.lines if not stored_line.batch]
    for line in lines:
        _check_account(line, chart)
    found = shares(stored.invoice, lines, datev.implied_rate if datev else lambda _: options.vat_rate)
    return Ready(stored, found, list(datev.rows(stored.invoice, found)) if datev else [])


def _check_account(line: Line, chart: Mapping[str, Account]) -> None:
    if (successor := current_account(line.account, chart)) != line.account:
        if successor:
            raise InputError(
                "export.account_replaced", line=line.id, account=line.account, successor=successor
            )
        raise InputError("export.account_closed", line=line.id, account=line.account)


def _check_options(options: ExportOptions) -> None:
    if options.vat_rate is not None and not (options.vat_rate.is_finite() and 0 <= options.vat_rate < 100):
        raise InputError("export.vat_rate_out_of_range")
    lowest, highest = _EXCHANGE_RATES
    if not all(rate.is_finite() and lowest <= rate <= highest for rate in options.exchange_rates.values()):
        raise InputError("export.exchange_rate_out_of_range", lowest=lowest, highest=highest)


def _usual_format(connection: Connection, has_datev_client: bool) -> ExportFormat:
    last = exports.list_batches(connection, limit=1).items
    return last[0].format if last else ExportFormat.DATEV if has_datev_client else ExportFormat.EXCEL


def _lost_letters(text: str, location: Message) -> Iterator[Problem]:
    if letters := unwritable_characters(text):
        yield Problem("export.characters_replaced", location=location, characters=" ".join(letters[:10]))
