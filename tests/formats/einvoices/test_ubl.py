from decimal import Decimal

from samples.einvoices import amounts, contents, only_invoice, ubl

ITEMS = [("item", "100.00"), ("item", "20.50")]


def ubl_adjustment(is_charge, amount, reason=""):
    return f"""<cac:AllowanceCharge><cbc:ChargeIndicator>{is_charge}</cbc:ChargeIndicator>
    <cbc:AllowanceChargeReason>{reason}</cbc:AllowanceChargeReason><cbc:Amount>{amount}</cbc:Amount>
    <cac:TaxCategory><cbc:Percent>19</cbc:Percent></cac:TaxCategory></cac:AllowanceCharge>"""


def test_quantity_times_price_is_never_recomputed():
    printed = """<cbc:InvoicedQuantity>500</cbc:InvoicedQuantity>
    <cac:Price><cbc:PriceAmount>0.02</cbc:PriceAmount></cac:Price>"""
    (line,) = only_invoice(ubl([("Kopien", "11.37")], in_line=printed)).lines
    assert (line.amount, line.quantity) == (Decimal("11.37"), 500)


def test_an_odd_quantity_does_not_keep_the_invoice_out():
    assert only_invoice(ubl(in_line="<cbc:InvoicedQuantity>1,5 h</cbc:InvoicedQuantity>")) == only_invoice(
        ubl()
    )


def test_a_line_already_holds_its_own_charges_and_sub_lines():
    inside = ubl_adjustment("true", "5.00") + (
        "<cac:SubInvoiceLine><cbc:LineExtensionAmount>60.00</cbc:LineExtensionAmount></cac:SubInvoiceLine>"
    )
    assert amounts(only_invoice(ubl([("Regal", "105.00")], in_line=inside))) == [("item", "105.00")]


def test_a_credit_note_keeps_the_signs_between_its_lines():
    content = ubl([("Retoure", "100.00"), ("Gebühr", "-8.00"), ("Beilage", "0")], root="CreditNote", code="")
    assert amounts(only_invoice(content)) == [("item", "-100.00"), ("item", "8.00"), ("item", "0.00")]


def test_vat_repeated_in_another_currency_is_left_out():
    again = """<cac:TaxTotal><cac:TaxSubtotal><cbc:TaxableAmount currencyID="SEK">1300</cbc:TaxableAmount>
    <cbc:TaxAmount currencyID="SEK">247</cbc:TaxAmount></cac:TaxSubtotal></cac:TaxTotal>"""
    assert only_invoice(ubl(extra=again)).taxes == only_invoice(ubl()).taxes


def test_a_line_has_its_own_account_hint_or_the_documents():
    hint = "<cbc:AccountingCost>{}</cbc:AccountingCost>".format
    assert only_invoice(ubl(extra=hint("0480"))).lines[0].account_hint == "0480"
    assert only_invoice(ubl(extra=hint("0480"), in_line=hint("4930"))).lines[0].account_hint == "4930"


def test_name_and_description_are_joined_and_comments_ignored():
    content = ubl().replace(
        b"schwarz</cbc:Name>", b"<!-- x -->\n rot</cbc:Name><cbc:Description>XL</cbc:Description>"
    )
    assert only_invoice(content).lines[0].description == "Toner rot – XL"


def test_claims_of_third_parties_are_pointed_out():
    claim = "<cac:PrepaidPayment><cbc:PaidAmount>9.99</cbc:PaidAmount></cac:PrepaidPayment>"
    due = b"<cbc:PayableAmount>153.39</cbc:PayableAmount></cac:LegalMonetaryTotal>"
    result = contents(ubl(extra=claim).replace(b"</cac:LegalMonetaryTotal>", due))
    assert amounts(result.invoices[0]) == ITEMS
    assert "9.99 for third parties" in result.warnings[0].cause
