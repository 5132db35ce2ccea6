"""`post`: one document's balanced entry."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from kontier.domain.charts import AccountPurpose, Chart
from kontier.domain.coding import is_complete
from kontier.domain.documents import Document
from kontier.domain.entries import Entry, EntryRow, RowRole, TaxedAmount
from kontier.domain.flags import Flag
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.money import is_amount
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import InvoiceSource
from kontier.posting import accruals, currencies
from kontier.posting.coding_flags import coding_flags
from kontier.posting.document_flags import document_flags
from kontier.posting.incidentals import with_shared_accruals
from kontier.posting.items import coded_parts, taxed_items
from kontier.posting.related import UNRELATED, Related
from kontier.posting.rows import cost_and_vat_rows, negated, postings_of, without_net
from kontier.posting.totals import PrintedTotals
from kontier.posting.treatments import TreatmentChooser
from kontier.posting.withholding import withholding_rows

_VAT_ONLY_TYPES = ("TD21", "TD22", "TD23")  # the goods were bought on another invoice
_PAID_FROM = {"cash": AccountPurpose.CASH, "card": AccountPurpose.CARD}


@dataclass(frozen=True, slots=True)
class Fallbacks:
    """What an export gives for documents that tell it no other way: a VAT rate, and exchange rates."""

    vat_rate: Decimal | None = None
    exchange_rates: Mapping[str, Decimal] = field(default_factory=dict)


NO_FALLBACKS = Fallbacks()


def post(
    document: Document,
    client: ClientProfile,
    chart: Chart,
    related: Related = UNRELATED,
    fallbacks: Fallbacks = NO_FALLBACKS,
) -> Entry:
    """The entry for a document with its codings, and the flags that hold it back.

    An open line stands in the rows without an account. There are no rows while the exchange rate is unknown.
    """
    invoice, handling = document.invoice, document.handling
    if document.is_excluded or related.exclusion:
        reason = handling.exclusion and Problem("exclusion.by_person", reason=handling.exclusion)
        return Entry(currency=client.currency, exclusion=reason or related.exclusion)
    if unusable := [
        line_id
        for line, line_id in zip(invoice.lines, document.line_ids, strict=True)
        if not _is_usable(line)
    ]:
        return Entry(
            currency=client.currency, flags=(Flag(Problem("flag.unusable_number"), line_id=unusable[0]),)
        )
    if related.precedents:
        document = replace(document, precedents=related.precedents + document.precedents)
    if related.codings:
        document = replace(document, codings=related.codings)
    chooser = TreatmentChooser(document, client, chart, related.complement, fallbacks.vat_rate)
    parts = coded_parts(document, chooser)
    totals = PrintedTotals(invoice, taxed_items(parts))
    totals.fit()
    # An open line may yet get an account or a treatment that answers a doubt about its VAT.
    part_flags = [coded.flag for coded in parts if coded.flag and coded.part.account]
    totals_flags = totals.flags if all(map(is_complete, document.codings)) or _prints_rates(invoice) else []
    flags = [
        *document_flags(document, client),
        *related.flags,
        *part_flags,
        *([] if part_flags else totals_flags),
    ]
    items, rate = totals.items, None
    if client.currency and invoice.currency not in ("", client.currency):
        if not (rate := _exchange_rate(document, client, related, fallbacks)):
            missing = Problem("flag.exchange_rate_missing", currency=invoice.currency, ledger=client.currency)
            return Entry(currency=client.currency, flags=_unsettled([*flags, Flag(missing)], document))
        items = currencies.converted(items, rate)
    items = _as_posted(items, document, client, chart, related)
    flags += coding_flags(document, items, client, chart)
    if any(item.allocation.expense_account and not item.allocation.account for item in items):
        flags.append(Flag(Problem("flag.prepaid_account_unknown")))
    entry = _balanced([*items, *related.reversed_items], document, client, chart, rate, related)
    return replace(entry, flags=_unsettled(flags, document))


def _is_usable(line: InvoiceLine) -> bool:
    return 0 <= (line.vat_rate or 0) <= 100 and (not line.amount or is_amount(line.amount))


def _prints_rates(invoice: Invoice) -> bool:
    return all(line.vat_rate is not None for line in invoice.lines)


def _exchange_rate(
    document: Document, client: ClientProfile, related: Related, fallbacks: Fallbacks
) -> Decimal | None:
    invoice = document.invoice
    rates = (
        document.handling.exchange_rate,
        currencies.printed_rate(invoice, client.currency),
        related.exchange_rate,
        fallbacks.exchange_rates.get(invoice.currency),
    )
    return next(
        (rate for rate in rates if rate and currencies.is_plausible(rate, invoice.currency, client.currency)),
        None,
    )


def _as_posted(
    items: Sequence[TaxedAmount], document: Document, client: ClientProfile, chart: Chart, related: Related
) -> list[TaxedAmount]:
    """The items with their true sign, and with later years' costs deferred."""
    invoice = document.invoice
    if related.vat_only or invoice.details.type_code in _VAT_ONLY_TYPES:
        items = list(map(without_net, items))
    prepaid = ""
    if any(item.allocation.accrual for item in items):
        items, prepaid = with_shared_accruals(items, document), chart.account_for(AccountPurpose.PREPAID)
    signed = map(negated, items) if related.turns_sign else items
    return [part for item in signed for part in accruals.deferred(item, invoice.date, client, prepaid)]


def _balanced(
    items: Sequence[TaxedAmount],
    document: Document,
    client: ClientProfile,
    chart: Chart,
    rate: Decimal | None,
    related: Related,
) -> Entry:
    invoice = document.invoice
    postings = postings_of(items, vat_from_gross=client.ledger is not None)
    rows = cost_and_vat_rows(postings, chart, invoice)
    rows += withholding_rows(invoice.details, chart, rate, related)
    paid_from = _paid_from(document, chart)
    if owed := sum(row.amount for row in rows):
        account = paid_from or invoice.supplier.creditor or chart.account_for(AccountPurpose.PAYABLE)
        role = RowRole.PAID if paid_from else RowRole.PAYABLE
        rows.append(EntryRow(account, role, -owed, invoice.supplier.name))
    later = (release for posting in postings for release in accruals.releases(posting, invoice.date, client))
    currency = client.currency or invoice.currency
    return Entry(tuple(rows), tuple(items), tuple(postings), tuple(later), currency, rate, paid_from)


def _paid_from(document: Document, chart: Chart) -> str:
    """The account that paid a receipt on the spot, unless its supplier has a creditor number."""
    invoice = document.invoice
    if document.handling.paid_from is not None:
        return document.handling.paid_from
    is_paid = document.source is InvoiceSource.MANUAL or invoice.details.prepaid == invoice.gross
    if is_paid and invoice.payment_method in _PAID_FROM and not invoice.supplier.creditor:
        return chart.account_for(_PAID_FROM[invoice.payment_method])
    return ""


def _unsettled(flags: Iterable[Flag], document: Document) -> tuple[Flag, ...]:
    return tuple(flag for flag in dict.fromkeys(flags) if not document.has_settled(flag))
