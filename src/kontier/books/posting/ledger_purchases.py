"""Purchases that the ledger has booked, each with what it shows of its VAT."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import Connection

from kontier.books.posting.booked_shares import CUSTOMARY_SHARES
from kontier.books.posting.booked_vat import BookedVatReader
from kontier.books.posting.vat_findings import BookedVat, Deduction, PrintedAmounts, deduction_of
from kontier.domain.charts import Chart
from kontier.domain.invoices import TaxTotal
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.money import cents
from kontier.domain.profile import ClientProfile
from kontier.domain.stored import StoredEntry
from kontier.domain.tax import country_of_vat_id
from kontier.store import earlier_purchases, journal
from kontier.store.earlier_purchases import KeyedLine, PrintedVat


@dataclass(frozen=True, slots=True)
class LedgerPurchase:
    """One cost of a booked purchase. `amount` tells purchases apart; `is_foreign` is about the supplier."""

    vat: BookedVat
    date: datetime.date | None
    supplier_id: int
    file_id: int
    amount: Decimal = Decimal(0)
    is_foreign: bool = False

    @property
    def share(self) -> Decimal | None:
        """The deductible share, where not all was deducted."""
        return self.vat.treatment.deductible if self.vat.treatment else None


def from_journal(
    connection: Connection,
    entry_ids: Sequence[int],
    client: ClientProfile,
    chart: Chart,
    expected: Collection[Decimal] = (),
) -> list[LedgerPurchase]:
    """The purchases in these entries, the newest first. `expected` are shares that need little proof."""
    if not entry_ids:
        return []
    entries = journal.by_ids(connection, entry_ids)[::-1]
    invoices = earlier_purchases.printed_vat(connection, {stored.invoice_id or 0 for stored in entries} - {0})
    datev_files = earlier_purchases.datev_file_ids(connection, {stored.file_id for stored in entries})
    vat_rows = _separate_vat_rows(connection, entries)
    purchases = []
    for stored in entries:
        entry, invoice = stored.entry, invoices.get(stored.invoice_id or 0)
        is_foreign = country_of_vat_id(entry.supplier.vat_id) not in ("", client.country) and bool(
            client.country
        )
        rows = (*entry.postings, *vat_rows[_document(stored)])
        reader = BookedVatReader(rows, entry.date, _amounts(invoice, client, is_foreign), chart, expected)
        supplier_id, amount = (invoice or stored).supplier_id, max(abs(row.amount) for row in rows)
        purchases += [
            LedgerPurchase(vat, entry.date, supplier_id, stored.file_id, amount, is_foreign)
            for vat in reader.read(is_datev=stored.file_id in datev_files)
        ]
    return newest_first(_without_coincidences(purchases, {*CUSTOMARY_SHARES, *expected}))


def from_history(lines: Iterable[KeyedLine], chart: Chart) -> list[LedgerPurchase]:
    """The purchases in the lines of a history table whose keys the chart knows."""
    return [
        LedgerPurchase(
            BookedVat(line.account, deduction_of(treatment), treatment, tax_key=line.tax_key), *line[2:]
        )
        for line in lines
        if (treatment := chart.treatment_of(line.tax_key, line.date))
    ]


def newest_first(purchases: Iterable[LedgerPurchase]) -> list[LedgerPurchase]:
    """The purchases by date. Those of one day keep their order."""
    return sorted(purchases, key=lambda purchase: purchase.date or datetime.date.min, reverse=True)


def _document(stored: StoredEntry) -> Hashable:
    return stored.supplier_id, stored.entry.number, stored.entry.date


def _separate_vat_rows(
    connection: Connection, entries: Sequence[StoredEntry]
) -> dict[Hashable, list[Posting]]:
    """VAT that was booked against the creditor in a row of its own, which makes an entry of its own."""
    numbers = {stored.entry.number for stored in entries} - {""}
    ids = earlier_purchases.costless_entry_ids(
        connection, numbers, {stored.supplier_id for stored in entries}
    )
    rows: dict[Hashable, list[Posting]] = defaultdict(list)
    for stored in journal.by_ids(connection, ids) if ids else ():
        rows[_document(stored)] += [row for row in stored.entry.postings if row.role is PostingRole.VAT]
    return rows


def _amounts(invoice: PrintedVat | None, client: ClientProfile, is_foreign: bool) -> PrintedAmounts | None:
    """The invoice's amounts, unless it leaves its VAT open or that may not be the client's to deduct."""
    if not invoice:
        return None
    by_line = [
        TaxTotal(rate, net, cents(net * rate / 100)) for net, rate in invoice.lines if rate is not None
    ]
    taxes = invoice.taxes or (by_line if len(by_line) == len(invoice.lines) else ())
    printed = PrintedAmounts(taxes, [net for net, _ in invoice.lines])
    is_abroad = is_foreign or (client.currency and invoice.currency not in ("", client.currency))
    return printed if taxes and not (is_abroad and printed.vat) else None


def _without_coincidences(
    purchases: Sequence[LedgerPurchase], likely: Collection[Decimal]
) -> list[LedgerPurchase]:
    """Keep a guessed share only where most of an account's purchases, or of all, bear it out."""
    taken = [purchase for purchase in purchases if purchase.vat.deduction is Deduction.TAKEN]
    of_all = _practice(taken, likely)
    by_account = _grouped(
        taken, lambda purchase: (purchase.vat.account, purchase.date and purchase.date.year)
    )
    usual = {key: _practice(group, likely) for key, group in by_account.items()}
    return [
        replace(purchase, vat=BookedVat(purchase.vat.account, Deduction.TAKEN))
        if purchase.vat.guessed
        and purchase.share not in (of_all, usual[purchase.vat.account, purchase.date and purchase.date.year])
        else purchase
        for purchase in purchases
    ]


def _practice(purchases: Sequence[LedgerPurchase], likely: Collection[Decimal]) -> Decimal | None:
    """The share of most of these purchases. The odder it is, the more it takes to believe it."""
    for share, alike in _grouped(purchases, lambda purchase: purchase.share).items():
        if isinstance(share, Decimal) and 2 * len(alike) > len(purchases):
            is_round = share * 10 % 1 == 0
            repeats = len(alike) if is_round else len({purchase.amount for purchase in alike})
            return share if repeats > 1 or share in likely else None
    return None


def _grouped(
    purchases: Iterable[LedgerPurchase], key: Callable[[LedgerPurchase], Hashable]
) -> dict[Hashable, list[LedgerPurchase]]:
    groups = defaultdict(list)
    for purchase in purchases:
        groups[key(purchase)].append(purchase)
    return groups
