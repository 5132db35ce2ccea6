import datetime
from decimal import Decimal

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from samples.einvoices import cii, fattura, only_invoice, ubl, zugferd_1

from kontier.domain.invoice_details import CashDiscount, InvoiceReference
from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.formats.einvoices.breakdown import Subtotal, VatClass, classified

FEE = [("Provvigioni", "1000.00")]
TOTAL = "<ImportoTotaleDocumento>{}</ImportoTotaleDocumento>".format
WITHHELD = "<DatiRitenuta><ImportoRitenuta>{}</ImportoRitenuta></DatiRitenuta>".format
ENASARCO = """<DatiCassaPrevidenziale><TipoCassa>TC07</TipoCassa>
<ImportoContributoCassa>85.00</ImportoContributoCassa></DatiCassaPrevidenziale>"""


@pytest.mark.parametrize("write", [ubl, cii, zugferd_1])
@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("325", "PRO_FORMA"),
        ("384", "CORRECTION"),
        ("875", "DEPOSIT"),
        ("877", "FINAL"),
        ("389", "SELF_BILLED"),
    ],
)
def test_the_type_code_gives_the_kind(write, code, kind):
    assert only_invoice(write(code=code)).details.kind.name == kind


@pytest.mark.parametrize(
    ("code", "kind"), [("TD02", "DEPOSIT"), ("TD17", "COMPLEMENT"), ("TD27", "SELF_INVOICE")]
)
def test_tipo_documento_gives_the_kind(code, kind):
    assert only_invoice(fattura(kind=code)).details.kind.name == kind


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_credit_notes_details_are_signed_like_its_lines(sign):
    sums = f"""<ram:TotalPrepaidAmount>{sign}19</ram:TotalPrepaidAmount>
    <ram:DuePayableAmount>{sign}100</ram:DuePayableAmount>"""
    details = only_invoice(cii([("Retoure", f"{sign}100.00")], code="381", sums=sums)).details
    assert (details.prepaid, details.payable, details.printed_negative) == (-19, -100, bool(sign))


def test_cii_gives_its_reference_discount_and_rate():
    extra = """<ram:InvoiceReferencedDocument><ram:IssuerAssignedID>A-1</ram:IssuerAssignedID>
    <ram:FormattedIssueDateTime><udt:DateTimeString>20250102</udt:DateTimeString></ram:FormattedIssueDateTime>
    </ram:InvoiceReferencedDocument><ram:TaxApplicableTradeCurrencyExchange>
    <ram:SourceCurrencyCode>EUR</ram:SourceCurrencyCode><ram:TargetCurrencyCode>CHF</ram:TargetCurrencyCode>
    <ram:ConversionRate>0.8</ram:ConversionRate></ram:TaxApplicableTradeCurrencyExchange>
    <ram:SpecifiedTradePaymentTerms><ram:ApplicableTradePaymentDiscountTerms>
    <ram:BasisPeriodMeasure unitCode="DAY">10</ram:BasisPeriodMeasure>
    <ram:CalculationPercent>3</ram:CalculationPercent>
    </ram:ApplicableTradePaymentDiscountTerms></ram:SpecifiedTradePaymentTerms>"""
    sums = '<ram:TaxTotalAmount currencyID="CHF">18.32</ram:TaxTotalAmount>'
    details = only_invoice(cii(extra=extra, sums=sums)).details
    assert details.references == (InvoiceReference("A-1", datetime.date(2025, 1, 2)),)
    assert details.cash_discounts == (CashDiscount(Decimal(3), 10),)
    assert (details.tax_currency, details.tax_currency_vat) == ("CHF", Decimal("18.32"))
    assert details.exchange_rate == Decimal("1.25")


@pytest.mark.parametrize(("price", "per_unit"), [("25.00", Decimal("0.25")), ("25,00 €", None)])
def test_a_price_is_for_one_unit_and_never_keeps_the_invoice_out(price, per_unit):
    printed = f"""<cac:Price><cbc:PriceAmount>{price}</cbc:PriceAmount>
    <cbc:BaseQuantity>100</cbc:BaseQuantity></cac:Price>"""
    assert only_invoice(ubl(in_line=printed)).lines[0].details.unit_price == per_unit


def test_a_discount_is_divided_by_rate_and_category():
    bases = {VatClass(Decimal(19), "S"): 90, VatClass(Decimal(0), "AE"): 180, VatClass(Decimal(0), "E"): -3}
    breakdown = [Subtotal(vat_class, Decimal(basis), Decimal(0)) for vat_class, basis in bases.items()]
    taxed = InvoiceLine("Material", Decimal(100), vat_rate=Decimal(19))
    discount = InvoiceLine("Rabatt", Decimal(-13), kind=LineKind.DISCOUNT)
    lines = classified([taxed, InvoiceLine("Bau", Decimal(180), vat_rate=Decimal(0)), discount], breakdown)
    assert [(line.amount, line.details.vat_category) for line in lines] == [
        (100, "S"),
        (180, "AE"),
        (-10, "S"),
        (-3, "E"),
    ]


@seed(11)
@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=4), st.integers(1, 99))
def test_two_discounts_without_a_rate_leave_each_basis_as_printed(discounts, first_share):
    rates, discounts = map(Decimal, (19, 7, 5, 0)), [Decimal(cents) / 100 for cents in discounts]
    bases = {rate: 20_000 - discount for rate, discount in zip(rates, discounts, strict=False)}
    first = round(sum(discounts) * first_share / 100, 2)
    lines = [InvoiceLine("Ware", Decimal(20_000), vat_rate=rate) for rate in bases]
    lines += [
        InvoiceLine("Rabatt", -part, kind=LineKind.DISCOUNT) for part in (first, sum(discounts) - first)
    ]
    placed = classified(
        lines, [Subtotal(VatClass(rate, "S"), basis, Decimal(0)) for rate, basis in bases.items()]
    )
    assert {rate: sum(line.amount for line in placed if line.vat_rate == rate) for rate in bases} == bases


@pytest.mark.parametrize(("paid", "withheld"), [("1020.00", 200), ("935.00", 285), ("700.00", 200)])
def test_enasarco_is_withheld_where_the_payment_shows_it(paid, withheld):
    details = only_invoice(
        fattura(lines=FEE, extra=WITHHELD("115") + WITHHELD("85") + ENASARCO, paid=paid)
    ).details
    assert (details.withholding, details.payable) == (withheld, Decimal(paid))


@pytest.mark.parametrize(("total", "rounding"), [("137.53", "0.01"), ("137.52", "0")])
def test_an_italian_rounding_counts_where_the_total_holds_it(total, rounding):
    extra = TOTAL(total) + "<Arrotondamento>0.01</Arrotondamento>"
    invoice = only_invoice(fattura(lines=[("Merce", "112.72")], extra=extra))
    assert (invoice.gross, invoice.details.rounding) == (Decimal("137.52"), Decimal(rounding))


def test_an_advance_is_not_the_amount_due():
    content = fattura(lines=FEE, extra=TOTAL("1220.00"), paid="300.00")
    advance = content.replace(b"<DettaglioP", b"<CondizioniPagamento>TP03</CondizioniPagamento><DettaglioP")
    assert only_invoice(advance).details.payable == 1220


def test_split_payment_is_read_from_the_summary():
    content = fattura().replace(b"</Imposta>", b"</Imposta><EsigibilitaIVA>S</EsigibilitaIVA>")
    assert only_invoice(content).details.split_payment
