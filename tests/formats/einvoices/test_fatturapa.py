from decimal import Decimal

import pytest
from samples.einvoices import amounts, contents, fattura, fattura_body, only_invoice, simplified_fattura

from kontier.domain.invoices import Party

FEE = [("Consulenza", "1000.00")]
STAMP = "<DatiBollo><BolloVirtuale>SI</BolloVirtuale><ImportoBollo>2.00</ImportoBollo></DatiBollo>"
FUND = """<DatiCassaPrevidenziale><TipoCassa>TC01</TipoCassa>
<ImportoContributoCassa>{}</ImportoContributoCassa>
<AliquotaIVA>22.00</AliquotaIVA></DatiCassaPrevidenziale>""".format
WITHHELD = "<DatiRitenuta><ImportoRitenuta>200.00</ImportoRitenuta></DatiRitenuta>"
DISCOUNT = "<ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>10.00</Percentuale></ScontoMaggiorazione>"
TOTAL = "<ImportoTotaleDocumento>{}</ImportoTotaleDocumento>".format


def derived(lines=FEE, **options):
    """The lines that the invoice does not print as lines, once it is seen to add up."""
    result = contents(fattura(lines=lines, **options))
    (invoice,) = result.invoices
    assert result.warnings == ()
    assert sum(line.amount for line in invoice.lines) + sum(t.tax for t in invoice.taxes) == invoice.gross
    return amounts(invoice)[len(lines) :]


def test_one_file_holds_several_invoices():
    result = contents(fattura(fattura_body(number="1"), fattura_body(number="2"), tax_code="00000000009"))
    assert [invoice.number for invoice in result.invoices] == ["1", "2"]
    second = result.invoices[1]
    assert second.supplier == Party("Società Esempio S.r.l.", "IT00000000001", "00000000009")
    assert (second.lines[0].area, second.payment_method) == ("Tizio Fittizio", "transfer")


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_credit_note_reduces_the_payable_once(sign):
    invoice = only_invoice(fattura(lines=[("Reso", f"{sign}100.00")], kind="TD04"))
    assert (amounts(invoice), invoice.gross) == ([("item", "-100.00")], -122)


def test_line_totals_keep_their_printed_decimals():
    result = contents(fattura(lines=[("Gas", "10.00400000"), ("Luce", "10.00400000")]))
    assert amounts(result.invoices[0]) == [("item", "10.004")] * 2
    assert result.warnings == ()


def test_a_fund_counts_where_the_basis_holds_it():
    assert derived(extra=FUND("40.00") + WITHHELD, bases={"22.00": "1040.00"}) == [("fund", "40.00")]
    assert derived(extra=FUND("40.00") + FUND("85.00"), bases={"22.00": "1040.00"}) == [("fund", "40.00")]
    assert derived(extra=FUND("0.85")) == []


def test_rounding_in_the_summary_is_part_of_the_basis():
    rounded = fattura(lines=FEE, bases={"22.00": "999.65"})
    rounded = rounded.replace(b"<Imponibile", b"<Arrotondamento>-0.35</Arrotondamento><Imponibile")
    assert amounts(only_invoice(rounded))[1:] == [("rounding", "-0.35")]


@pytest.mark.parametrize(
    "options",
    [
        {"extra": STAMP + TOTAL("1222.00")},
        {"extra": STAMP + WITHHELD, "paid": "1022.00"},
        {"extra": STAMP, "paid": "1002.00"},
        {"extra": STAMP, "bases": {"22.00": "1000.00", "0.00": "2.00"}},
        {"extra": STAMP.replace("2.00", "") + TOTAL("1222.00")},
        {"extra": STAMP},
    ],
    ids=["in the total", "with withholding", "split payment", "in the basis", "no amount", "no total"],
)
def test_stamp_duty_that_is_passed_on_is_a_line(options):
    assert derived(**options) == [("stamp duty", "2.00")]


@pytest.mark.parametrize("total", ["", TOTAL("1222.00")])
def test_stamp_duty_that_is_already_a_line_is_not_doubled(total):
    assert derived([*FEE, ("Bollo", "2.00", "0.00")], extra=STAMP + total) == []


def test_stamp_duty_that_the_supplier_bears_is_no_cost():
    assert derived(extra=STAMP + TOTAL("1220.00")) == []


def test_a_document_discount_counts_where_the_totals_show_it():
    assert derived(extra=DISCOUNT + TOTAL("1098.00")) == [("discount", "-122.00")]
    assert derived(extra=DISCOUNT, bases={"22.00": "900.00"}) == [("discount", "-100.00")]
    assert derived(extra=DISCOUNT + TOTAL("1220.00")) == []


def test_an_amount_that_no_total_confirms_or_denies_is_pointed_out():
    result = contents(fattura(lines=FEE, extra=DISCOUNT + TOTAL("1111.00")))
    assert amounts(result.invoices[0]) == [("item", "1000.00")]
    assert [warning.cause for warning in result.warnings] == [
        "The printed totals do not show whether this counts, so it is not among the lines: Sconto -122.00."
    ]


def test_withholding_tax_does_not_lower_the_gross():
    assert only_invoice(fattura(lines=FEE, extra=WITHHELD + TOTAL("1020.00"))).gross == Decimal("1220.00")


@pytest.mark.parametrize("vat", ["<Aliquota>22.00</Aliquota>", "<Imposta>11.00</Imposta>"])
@pytest.mark.parametrize(("kind", "sign"), [("TD07", 1), ("TD08", -1)])
def test_a_simplified_line_is_gross(vat, kind, sign):
    invoice = only_invoice(simplified_fattura(vat, kind))
    (line,) = invoice.lines
    assert (line.description, line.amount, line.vat_rate, invoice.gross) == (
        "Pranzo",
        50 * sign,
        22,
        61 * sign,
    )
    assert (invoice.supplier.name, line.area) == ("Caio Immaginario", "Cliente Finto")


def test_a_namespace_that_is_no_address_does_no_harm():
    odd = fattura().replace(b"versione=", b'xmlns:ds="http://www.w3.org/2000/09/xmldsig#&quot;" versione=')
    assert only_invoice(odd) == only_invoice(fattura())


def test_the_payment_confirms_stamp_duty_that_the_total_leaves_out():
    assert derived(extra=STAMP + TOTAL("1220.00"), paid="1222.00") == [("stamp duty", "2.00")]


@pytest.mark.parametrize(("paid", "payable"), [("610.00", 1220), ("406.67", 1220), ("1020.00", 1020)])
def test_one_of_equal_instalments_is_not_the_amount_due(paid, payable):
    assert only_invoice(fattura(lines=FEE, extra=TOTAL("1220.00"), paid=paid)).details.payable == payable


@pytest.mark.parametrize(
    ("prefix", "number", "vat_id", "country"),
    [
        ("US", "99999999999", "", "US"),
        ("US", "OO99999999999", "", "US"),
        ("CH", "0000000", "", "CH"),
        ("OO", "99999999999", "", ""),
        ("IE", "1234567T", "IE1234567T", ""),
    ],
)
def test_a_placeholder_is_no_vat_number(prefix, number, vat_id, country):
    content = fattura(vat_number=number, tax_code="99999999999").replace(b">IT<", f">{prefix}<".encode())
    supplier = only_invoice(content).supplier
    assert (supplier.vat_id, supplier.tax_code, supplier.country) == (vat_id, "", country)
