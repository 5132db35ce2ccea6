"""Documents for posting, built in memory, and their entries in a form that is easy to compare."""

import datetime
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import count

from kontier.charts.client import ClientChart
from kontier.domain.coding import Part
from kontier.domain.documents import Document, Handling
from kontier.domain.flags import FlagAnswer, Settlement
from kontier.domain.invoice_details import InvoiceDetails, InvoiceReference, LineDetails
from kontier.domain.invoices import Invoice, InvoiceLine, Party, TaxTotal
from kontier.domain.journal import LedgerSettings
from kontier.domain.money import cents
from kontier.domain.profile import ClientProfile
from kontier.posting.entry import post
from kontier.posting.supplier_documents import SupplierDocuments

DAY = datetime.date(2025, 12, 5)
LEDGER = LedgerSettings(1001, 42, datetime.date(2025, 1, 1), 4, "03")
GERMAN = ClientProfile(
    "Probewerk GmbH", "DE136695976", country="DE", currency="EUR", chart="SKR03", ledger=LEDGER
)
ITALIAN = ClientProfile("Officina Prova S.r.l.", "IT00743110157", country="IT", currency="EUR", chart="IT")

_ids = count(1)


def line(net, account="4930", rate=19, category="S", text="Toner", **fields):
    """A printed line with its coding: an account, a part, or several parts."""
    parts = (
        (Part(account),) if isinstance(account, str) else (account,) if isinstance(account, Part) else account
    )
    details = LineDetails(category, period=fields.pop("period", None))
    rate = None if rate is None else Decimal(rate)
    printed = InvoiceLine(text, Decimal(net), vat_rate=rate, details=details, **fields)
    return printed, tuple(parts) if account else ()


def totals_of(lines):
    bases = Counter()
    for printed in lines:
        bases[printed.vat_rate] += printed.amount
    return tuple(TaxTotal(rate, cents(basis), cents(basis * rate / 100)) for rate, basis in bases.items())


def document(*lines, number="R-1", country="DE", day=DAY, refers_to=(), printed=None, details=None, **fields):
    """A document of these lines, whose totals add up unless `printed` overrides the invoice's fields."""
    printed_lines, codings = zip(*lines, strict=True)
    taxes = () if any(item.vat_rate is None for item in printed_lines) else totals_of(printed_lines)
    references = tuple(map(InvoiceReference, refers_to))
    invoice = Invoice(
        number,
        day,
        Party("Lieferprobe AG", creditor="70001"),
        printed_lines,
        "EUR",
        taxes=taxes,
        gross=sum(total.basis + total.tax for total in taxes) if taxes else None,
        details=InvoiceDetails(seller_country=country, references=references, **details or {}),
    )
    line_ids = tuple(next(_ids) for _ in lines)
    return Document(next(_ids), replace(invoice, **printed or {}), line_ids, codings, **fields)


def answered(code, answer=FlagAnswer.CONFIRM, subject=""):
    return Handling(settlements=(Settlement(code, subject, answer),))


def entry_of(subject, client=GERMAN, **options):
    return post(subject, client, ClientChart(client), **options)


def group(*documents, client=GERMAN):
    return SupplierDocuments(documents, client, ClientChart(client))


def by_role(*entries):
    """What the entries debit in all, by role. Each must balance."""
    return _sums(entries, lambda row: row.role.value)


def by_account(*entries):
    return _sums(entries, lambda row: row.account)


def _sums(entries, key):
    sums = Counter()
    for entry in entries:
        assert sum(row.amount for row in entry.rows) == 0
        for row in entry.rows:
            sums[key(row)] += row.amount
    return {name: f"{amount:.2f}" for name, amount in sums.items() if amount}


def codes(entry):
    return [flag.code for flag in entry.flags]
