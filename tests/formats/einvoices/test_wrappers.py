import base64
import io

import pytest
from pypdf import PdfWriter
from samples.einvoices import cii, contents, fattura, only_invoice, pdf, signed, signed_in_pieces, ubl

from kontier.formats.einvoices.wrappers import recognise
from kontier.formats.reading import SCAN_FORMATS

DER = signed(fattura())
TEXT = fattura().decode()
SAVED = {
    "DER": DER,
    "BER in pieces": signed_in_pieces(fattura()),
    "PEM": b"-----BEGIN PKCS7-----\n" + base64.encodebytes(DER) + b"-----END PKCS7-----\n",
    "bare base64": base64.b64encode(DER),
    "base64 with CRLF": base64.encodebytes(DER).replace(b"\n", b"\r\n"),
    "base64 without padding": base64.b64encode(DER + b"\0" * (1 - len(DER) % 3)).rstrip(b"="),
    "signed twice": signed(DER),
    "XML in base64": base64.encodebytes(fattura()),
    "BOM": TEXT.encode("utf-8-sig"),
    "blank lines first": b"\r\n \n" + fattura(),
    "padding last": fattura() + b"\0\0\x1a",
    "Windows-1252": TEXT.replace("UTF-8", "windows-1252").encode("cp1252"),
    "UTF-16": TEXT.replace("UTF-8", "UTF-16").encode("utf-16"),
    "attached to a PDF": pdf({"copia.xml": fattura()}),
}


@pytest.mark.parametrize("how", SAVED)
def test_an_invoice_is_recognised_by_its_content(how):
    assert contents(SAVED[how], "wrong.csv").invoices == (only_invoice(fattura()),)


@pytest.mark.parametrize("name", ["factur-x.xml", "ZUGFeRD-invoice.xml", "XRECHNUNG.XML"])
def test_the_standard_attachment_wins_over_others(name):
    result = contents(pdf({"a.xml": cii(number="attached"), "b.pdf": pdf(), name: cii()}))
    assert (result.format, result.invoices) == ("cii in pdf", (only_invoice(cii()),))


def test_a_peppol_envelope_is_opened():
    inner = ubl().split(b"?>", 1)[1]
    envelope = b"<StandardBusinessDocument><StandardBusinessDocumentHeader/>%b</StandardBusinessDocument>"
    assert only_invoice(envelope % inner) == only_invoice(ubl())


@pytest.mark.parametrize("attachments", [{}, {"times.xml": b"<times/>", "broken.xml": b"<a"}])
def test_a_plain_pdf_says_that_it_has_no_data(attachments):
    result = contents(pdf(attachments))
    assert (result.format, result.problem.cause) == ("pdf", "This PDF has no embedded invoice data.")
    assert result.format in SCAN_FORMATS


@pytest.mark.parametrize("start", [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", b"II*\0"])
def test_an_image_says_that_it_has_no_data(start):
    result = contents(start + bytes(40))
    assert (result.format, result.problem.cause) == ("image", "This image has no invoice data.")
    assert result.format in SCAN_FORMATS


def test_an_encrypted_pdf_says_so():
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf({"factur-x.xml": cii()}))), io.BytesIO()
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(file)
    assert contents(file.getvalue()).problem.cause.startswith("This PDF is encrypted")


@pytest.mark.parametrize("root", ["FileMetadati", "MetadatiInvioFile", "RicevutaConsegna", "Order"])
def test_other_xml_is_not_an_invoice_and_no_problem(root):
    result = contents(f"<{root}><Id>1</Id></{root}>".encode())
    assert (result.format, result.role, result.problem) == ("xml", None, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ubl()[:900], "The XML is damaged: "),
        (ubl() + ubl(), "The XML is damaged: "),
        (TEXT.encode("cp1252"), "The XML is damaged: "),
        (pdf({"factur-x.xml": cii()[:900]}), "The XML is damaged: "),
        (pdf()[:200], "The PDF is damaged."),
        (DER[:300], "The signed file (.p7m) is damaged."),
        (signed(None), "This is a signature without its document."),
        (signed(b"Dear customer"), "What is signed here is neither XML nor a PDF."),
        (b'<Invoice xmlns="urn:example"/>', "This looks like an invoice, but in a syntax that"),
        (b"<!DOCTYPE html><html><br><table></table></html>", "This is a web page or an XML spreadsheet."),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_named(content, cause):
    assert contents(content).problem.cause.startswith(cause)


@pytest.mark.parametrize(
    "start",
    [b"0480;Monitor", b"MIETE;4210", b"A" * 60 + b",b", b"<1000;Konto", b"<Konto>;<Text>", b"a;%PDF-1.4"],
)
def test_a_table_is_not_taken_for_an_e_invoice(start):
    assert recognise(start + b"\r\n1;2\r\n") is None
