import datetime
from decimal import Decimal

import pytest
from samples.einvoices import BUYER, SUPPLIER, amounts, cii, contents, only_invoice, ubl, zugferd_1

from kontier.domain.invoice_details import InvoiceDetails
from kontier.domain.invoices import Invoice, InvoiceLine, Party, TaxTotal

SYNTAXES = [ubl, cii, zugferd_1]
ITEMS = [("item", "100.00"), ("item", "20.50")]


def ubl_adjustment(is_charge, amount, reason=""):
    return f"""<cac:AllowanceCharge><cbc:ChargeIndicator>{is_charge}</cbc:ChargeIndicator>
    <cbc:AllowanceChargeReason>{reason}</cbc:AllowanceChargeReason><cbc:Amount>{amount}</cbc:Amount>
    <cac:TaxCategory><cbc:Percent>19</cbc:Percent></cac:TaxCategory></cac:AllowanceCharge>"""


def cii_adjustment(is_charge, amount, reason=""):
    return f"""<ram:SpecifiedTradeAllowanceCharge>
    <ram:ChargeIndicator><udt:Indicator>{is_charge}</udt:Indicator></ram:ChargeIndicator>
    <ram:ActualAmount>{amount}</ram:ActualAmount><ram:Reason>{reason}</ram:Reason>
    </ram:SpecifiedTradeAllowanceCharge>"""


@pytest.mark.parametrize(("write", "form"), [(ubl, "ubl"), (cii, "cii"), (zugferd_1, "zugferd-1")])
def test_every_syntax_gives_the_same_invoice(write, form):
    result = contents(write([("Toner schwarz", "100.00")]))
    line = InvoiceLine("Toner schwarz", Decimal(100), BUYER, vat_rate=Decimal(19), article="A-7")
    assert (result.format, result.role, result.warnings) == (form, "invoices", ())
    assert result.invoices == (
        Invoice(
            "RE-1",
            datetime.date(2025, 3, 14),
            Party(SUPPLIER, "DE000000001", iban="DE00000000000000000001"),
            (line,),
            "EUR",
            recipient=Party(BUYER),
            payment_method="transfer",
            due_date=datetime.date(2025, 4, 13),
            service_date=datetime.date(2025, 3, 10),
            taxes=(TaxTotal(Decimal(19), Decimal(100), Decimal(19)),),
            gross=Decimal(119),
            details=InvoiceDetails(
                type_code="380",
                seller_name=SUPPLIER,
                seller_vat_id="DE000000001",
                ibans=("DE00000000000000000001",),
            ),
        ),
    )


@pytest.mark.parametrize(("write", "adjustment"), [(ubl, ubl_adjustment), (cii, cii_adjustment)])
@pytest.mark.parametrize("discount", ["10.00", "-10.00"])
def test_freight_and_discount_are_lines_of_their_own(write, adjustment, discount):
    extra = adjustment("true", "4.90", "Fracht") + adjustment("false", discount)
    result = contents(write(extra=extra, bases={"19": "115.40"}))
    (invoice,) = result.invoices
    assert amounts(invoice) == [*ITEMS, ("charge", "4.90"), ("discount", "-10.00")]
    assert [(x.description, x.vat_rate) for x in invoice.lines[2:]] == [("Fracht", 19), ("Discount", 19)]
    assert result.warnings == ()


def test_a_logistics_charge_is_a_line():
    extra = """<ram:SpecifiedLogisticsServiceCharge><ram:Description>Transport</ram:Description>
    <ram:AppliedAmount>3.00</ram:AppliedAmount></ram:SpecifiedLogisticsServiceCharge>"""
    assert amounts(only_invoice(zugferd_1(extra=extra, bases={"19": "123.50"}))) == [
        *ITEMS,
        ("charge", "3.00"),
    ]


def test_a_discount_printed_only_as_a_sum_is_divided_by_the_printed_bases():
    content = zugferd_1(
        [("Toner", "100.00", "19"), ("Buch", "50.00", "7")],
        bases={"19": "98.00", "7": "49.00"},
        sums="<ram:AllowanceTotalAmount>3.00</ram:AllowanceTotalAmount>",
    )
    assert [(x.amount, x.vat_rate) for x in only_invoice(content).lines[2:]] == [(-2, 19), (-1, 7)]


@pytest.mark.parametrize("write", SYNTAXES)
@pytest.mark.parametrize(("code", "sign"), [("381", ""), ("381", "-"), ("380", "-"), ("384", "-")])
def test_a_credit_reduces_the_payable_once(write, code, sign):
    invoice = only_invoice(write([("Retoure", f"{sign}100.00")], code=code))
    assert amounts(invoice) == [("item", "-100.00")]
    assert (invoice.gross, invoice.taxes[0].tax, invoice.credit_note) == (-119, -19, code == "381")


@pytest.mark.parametrize("write", SYNTAXES)
def test_totals_without_lines_give_one_line_per_rate(write):
    invoice = only_invoice(write([], bases={"19": "200.00", "7": "30.00"}))
    assert amounts(invoice) == [("totals-only", "200.00"), ("totals-only", "30.00")]
    assert [(line.vat_rate, line.area) for line in invoice.lines] == [(19, BUYER), (7, BUYER)]


def test_texts_without_amounts_describe_the_total():
    (line,) = only_invoice(zugferd_1([("Sattel", ""), ("Zaum", "")], bases={"19": "80.00"})).lines
    assert (line.description, line.amount) == ("Sattel; Zaum", 80)


def test_insurance_tax_is_cost_and_no_vat():
    result = contents(zugferd_1([("Haftpflicht", "50.00")], tax_type="ZF_INSURANCE_TAX"))
    (invoice,) = result.invoices
    assert amounts(invoice) == [("item", "50.00"), ("other tax", "9.50")]
    assert {line.vat_rate for line in invoice.lines} == {0}
    assert (invoice.taxes, result.warnings) == ((TaxTotal(0, Decimal("59.50"), 0),), ())


@pytest.mark.parametrize("write", SYNTAXES)
def test_an_unexplained_difference_is_shown(write):
    result = contents(write(bases={"19": "122.50"}))
    assert amounts(result.invoices[0]) == ITEMS
    assert list(map(str, result.warnings)) == [
        "invoice.xml, invoice RE-1: The lines add up to 120.50, but the printed net total is 122.50: "
        "2.00 is not explained. Check the invoice before booking it."
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ubl(number=" "), "The invoice has no number."),
        (ubl(date=""), "The invoice has no date."),
        (
            ubl(date="2025-02-30"),
            "IssueDate is '2025-02-30', not a date with year, month and day in that order.",
        ),
        (
            ubl().replace(b">100.00<", b">1.000,00<"),
            "LineExtensionAmount is '1.000,00', not a number like 1234.50.",
        ),
        (ubl().replace(b">100.00<", b">NaN<"), "LineExtensionAmount is 'NaN', not a number like 1234.50."),
        (ubl().replace(b">19<", b">-100<"), "Percent is -100.00, not a percentage."),
        (cii(supplier="", vat_id=""), "Invoice RE-1 names no supplier."),
    ],
    ids=range(7),
)
def test_a_faulty_invoice_is_refused_with_the_cause(content, cause):
    problem = contents(content).problem
    assert (problem.file, problem.cause) == ("invoice.xml", cause)
    assert problem.remedy
