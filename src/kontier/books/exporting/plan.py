"""What an export would take: the entry of each ready document, and the reason why each other one stays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from kontier.books.exporting.already_sent import AlreadySent
from kontier.books.exporting.creditors import NewCreditors
from kontier.books.exporting.datev_rows import DatevRows
from kontier.books.exporting.exchange_rates import check_exchange_rate
from kontier.books.exporting.ledger import datev_profile
from kontier.books.exporting.ready import LineError, Ready, reversed_ids
from kontier.books.posting.poster import Poster
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.accounts import Account, current_account
from kontier.domain.charts import Chart
from kontier.domain.coding import is_complete
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.exports import ExportFormat, ExportOptions, HeldInvoice
from kontier.domain.flags import Flag
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings
from kontier.domain.problems import InputError, Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.stored import StoredInvoice
from kontier.posting.entry import Fallbacks
from kontier.store import accounts, exports, links

_POSTED_AT_ONCE = 2000


@dataclass(slots=True)
class Plan:
    """An export before anything is recorded. Most fields are those of `ExportCheck`.

    Only DATEV has a `ledger`. `numbered` holds the creditor numbers that the export gives, by supplier id.
    `sent_before` counts the invoices that turn out to have gone out before a restore.
    """

    format: ExportFormat
    client: ClientProfile
    chart: Chart
    ledger: LedgerSettings | None
    unreviewed: int = 0
    excluded: int = 0
    later: int = 0
    sent_before: int = 0
    ready: list[Ready] = field(default_factory=list)
    empty: list[Ready] = field(default_factory=list)
    held: list[HeldInvoice] = field(default_factory=list)
    flagged: list[HeldInvoice] = field(default_factory=list)
    new_creditors: list[Party] = field(default_factory=list)
    numbered: dict[int, str] = field(default_factory=dict)


def plan(connection: Connection, options: ExportOptions, progress: Progress) -> Plan:
    """Post everything that has not gone out, and sort it."""
    client = load_profile(connection)
    form = ExportFormat(options.format or _usual_format(connection, bool(client.ledger or options.adviser)))
    client = datev_profile(connection, client, options) if form is ExportFormat.DATEV else client
    poster = Poster(connection, client, _fallbacks(options, client))
    result = Plan(form, client, poster.chart, client.ledger if form is ExportFormat.DATEV else None)
    sent = AlreadySent(connection)
    pending = [invoice for invoice in exports.pending_invoices(connection) if invoice.id not in sent.claimed]
    result.sent_before = len(sent.claimed)
    due = [
        invoice
        for invoice in pending
        if not (options.until and invoice.date and invoice.date > options.until)
    ]
    # An open invoice from a table can only be unreviewed, and large books have many.
    wanted = [invoice.id for invoice in due if invoice.is_coded or not invoice.is_plain]
    result.later, result.unreviewed = len(pending) - len(due), len(due) - len(wanted)
    sorter = _Sorter(connection, result, options)
    for posted in _posted(poster, wanted, progress):
        sorter.add(posted)
    sorter.finish({invoice.id for invoice in pending})
    return result


class _Sorter:
    """Fills a plan with posted documents."""

    def __init__(self, connection: Connection, result: Plan, options: ExportOptions) -> None:
        self._plan, ledger = result, result.ledger
        self._accounts, self._booked = accounts.chart(connection), links.creditors_booked(connection)
        self._datev = ledger and DatevRows(ledger, result.chart, result.client.service_dates)
        self._creditors = ledger and NewCreditors(connection, ledger, options.first_creditor)

    def add(self, posted: PostedDocument) -> None:
        stored, flags = posted.stored, posted.entry.flags
        if posted.state is DocumentState.EXCLUDED:
            self._plan.excluded += 1
        elif not all(is_complete(stored_line.coding) for stored_line in stored.lines):
            self._plan.unreviewed += 1
            self._plan.flagged += [_held_by_flags(stored, flags)] if flags else []
        elif flags:
            self._plan.held.append(_held_by_flags(stored, flags))
        else:
            try:
                ready = self._ready(posted)
                (self._plan.empty if self._datev and not ready.rows else self._plan.ready).append(ready)
            except InputError as error:
                self._plan.held.append(
                    _held(stored, error.problem, error.line_id if isinstance(error, LineError) else 0)
                )

    def finish(self, pending_ids: set[int]) -> None:
        """Hold what takes back an invoice that stays behind, and list the creditors of the rest."""
        result = self._plan
        while True:
            staying = pending_ids - {ready.stored.id for ready in (*result.ready, *result.empty)}
            early = {ready.stored.id: ready for ready in result.ready if reversed_ids(ready.entry) & staying}
            if not early:
                break
            result.ready = [ready for ready in result.ready if ready.stored.id not in early]
            result.held += [_held(ready.stored, _waits(ready, staying)) for ready in early.values()]
        if self._creditors:
            result.new_creditors = self._creditors.to_announce(result.ready)
            result.numbered = self._creditors.numbers_given(result.new_creditors)

    def _ready(self, posted: PostedDocument) -> Ready:
        ready = Ready(posted.stored, posted.entry)
        _check_lines(posted.stored, self._accounts)
        if creditor := self._booked.get(posted.stored.supplier_id):
            ready = ready.with_creditor(creditor)
        if self._datev and self._creditors:
            rows = self._datev.rows(ready.stored, ready.entry)
            return self._creditors.fill_in(Ready(ready.stored, ready.entry, rows))
        return ready


def _posted(poster: Poster, invoice_ids: Sequence[int], progress: Progress) -> Iterator[PostedDocument]:
    for done in range(0, len(invoice_ids), _POSTED_AT_ONCE):
        progress(ProgressStep.CHECKING_INVOICES, done, len(invoice_ids))
        yield from poster.posted(invoice_ids[done : done + _POSTED_AT_ONCE])


def _held(
    stored: StoredInvoice, problem: Problem, line_id: int = 0, flags: tuple[Flag, ...] = ()
) -> HeldInvoice:
    return HeldInvoice(
        stored.id, stored.invoice.number, stored.invoice.supplier.name, problem, line_id, flags
    )


def _held_by_flags(stored: StoredInvoice, flags: tuple[Flag, ...]) -> HeldInvoice:
    return _held(stored, flags[0].problem, flags[0].line_id, flags)


def _waits(ready: Ready, staying: set[int]) -> Problem:
    item = next(item for item in ready.entry.items if item.allocation.reverses in staying)
    return Problem("export.waits_for_reversed", text=item.description)


def _check_lines(stored: StoredInvoice, chart: Mapping[str, Account]) -> None:
    """Refuse a line without an amount, or with a part on a closed account."""
    for stored_line in stored.lines:
        if stored_line.line.amount is None:
            raise LineError(Problem("export.amount_missing"), stored, stored_line.line.id)
        for account in (part.account for part in stored_line.coding):
            if (successor := current_account(account, chart)) != account:
                problem = (
                    Problem("export.account_replaced", account=account, successor=successor)
                    if successor
                    else Problem("export.account_closed", account=account)
                )
                raise LineError(problem, stored, stored_line.line.id)


def _fallbacks(options: ExportOptions, client: ClientProfile) -> Fallbacks:
    if options.vat_rate is not None and not (options.vat_rate.is_finite() and 0 <= options.vat_rate < 100):
        raise InputError("export.vat_rate_out_of_range")
    for currency, rate in options.exchange_rates.items():
        check_exchange_rate(rate, currency, client.currency)
    return Fallbacks(options.vat_rate, options.exchange_rates)


def _usual_format(connection: Connection, has_datev_client: bool) -> ExportFormat:
    last = exports.list_batches(connection, limit=1).items
    return last[0].format if last else ExportFormat.DATEV if has_datev_client else ExportFormat.EXCEL
