import datetime
from decimal import Decimal

import pytest

from kontier.domain.invoice_details import DocumentKind, InvoiceDetails, InvoiceReference
from kontier.domain.invoices import Invoice, InvoiceLine, Party
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError
from kontier.domain.typed_invoices import PaidBy, TypedFacts, TypedKind

START, END = datetime.date(2026, 1, 1), datetime.date(2026, 12, 31)


def irish(country="ie", rate=None):
    seller = Party("Sample Ltd", "1234567 t", iban="ie00 test 0000 0000 0000 01", country=country)
    return Invoice("7", START, seller, (InvoiceLine("Licence", Decimal(100), vat_rate=rate),), "EUR")


def test_a_typed_invoice_has_the_details_of_an_einvoice(books):
    facts = TypedFacts(
        TypedKind.FINAL, PaidBy.CARD, [" A-1", ""], Decimal(30), START, END, reverse_charge=True
    )
    invoice = books.lines.enter(facts.added_to(irish())).invoice
    assert invoice.details == InvoiceDetails(
        DocumentKind.FINAL,
        seller_name="Sample Ltd",
        seller_vat_id="IE1234567T",
        seller_country="IE",
        ibans=("IE00TEST00000000000001",),
        references=(InvoiceReference("A-1"),),
        prepaid=Decimal(30),
        period=ServicePeriod(START, END),
    )
    (line,) = invoice.lines
    assert (invoice.payment_method, line.vat_rate, line.details.vat_category) == ("card", 0, "AE")


@pytest.mark.parametrize(
    ("facts", "invoice", "cause"),
    [
        (TypedFacts(), irish("Ireland"), "not a country code"),
        (TypedFacts(period_start=START), irish(), "service period"),
        (TypedFacts(period_start=END, period_end=START), irish(), "service period"),
        (TypedFacts(reverse_charge=True), irish(rate=Decimal(19)), "charges no VAT"),
    ],
)
def test_facts_that_cannot_hold_are_refused(books, facts, invoice, cause):
    with pytest.raises(InputError, match=cause):
        books.lines.enter(facts.added_to(invoice))
