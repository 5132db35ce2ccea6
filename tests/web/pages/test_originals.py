from playwright.sync_api import expect
from samples.einvoices import cii, pdf, ubl, ubl_attachment
from samples.workbench import CLIENT

from kontier import Source


def test_an_einvoice_is_a_page_and_its_attachments_cannot_act_as_one(books, visit, accessible):
    extra = (
        "<cbc:Note>&lt;b&gt;Danke</cbc:Note>"
        "<cac:PaymentTerms><cbc:Note>#SKONTO#TAGE=7#PROZENT=2.00#</cbc:Note></cac:PaymentTerms>"
    )
    xml = ubl(extra=extra + ubl_attachment("a.pdf", pdf()) + ubl_attachment("b.html", b"<html><p>Hallo"))
    files = [Source("a.xml", xml), Source("b.pdf", pdf({"factur-x.xml": cii(number="RE-2")}))]
    plain, hybrid = (f"{CLIENT}/files/{report.file_id}" for report in books.imports.add(files).files)
    page = visit()
    page.goto(plain)
    for text in ("Invoice RE-1", "Toner schwarz", "143.40 EUR", "2% within 7 days", "<b>Danke"):
        expect(page.locator(".sheet")).to_contain_text(text)
    accessible(page)
    addresses = (f"{plain}/attachments/1", f"{plain}/attachments/2", hybrid)
    types = [page.request.get(address).headers["content-type"] for address in addresses]
    assert types == ["application/pdf", "application/octet-stream", "application/pdf"]
    assert page.request.get(f"{plain}/download").body() == xml
    page.goto(f"{hybrid}/invoice")
    expect(page.locator("h1")).to_have_text("Invoice RE-2")
