import base64
import gzip

import pytest
from samples.einvoices import archive, cii, fattura, fattura_body, pdf, signed, ubl, ubl_attachment

from kontier import Source
from kontier.domain.problems import NotFoundError
from kontier.domain.readable import Attachment

PAGE = pdf()


def stored(books, content, name="invoice.xml"):
    return books.imports.add(Source(name, content), keep_scans=True).files[0].file_id


def with_allegato(number, content, compression=""):
    allegato = f"""<Allegati><NomeAttachment>copia</NomeAttachment><FormatoAttachment>PDF</FormatoAttachment>
    <AlgoritmoCompressione>{compression}</AlgoritmoCompressione>
    <Attachment>{base64.b64encode(content).decode()}</Attachment></Allegati></FatturaElettronicaBody>"""
    return fattura_body(number=number).replace("</FatturaElettronicaBody>", allegato)


def test_a_credit_note_reads_as_it_is_printed(books):
    (view,) = books.lines.readable(stored(books, ubl([("Retoure", "100.00")], code="381")))
    assert (view.invoice.credit_note, view.invoice.net, view.amount_due) == (True, 100, 119)


def test_an_attachment_loses_its_folders(books):
    file_id = stored(books, ubl(extra=ubl_attachment("..\\..\\Stunden.pdf", PAGE)))
    assert books.lines.readable(file_id)[0].attachments == (Attachment(1, "Stunden.pdf", "Nachweis"),)
    assert books.lines.attachment(file_id, 1) == Source("Stunden.pdf", PAGE)
    with pytest.raises(NotFoundError):
        books.lines.attachment(file_id, 0)


@pytest.mark.parametrize(
    ("content", "compression"),
    [(PAGE, ""), (PAGE, "ZIP"), (archive({"copia.pdf": PAGE}), "ZIP"), (gzip.compress(PAGE), "GZIP")],
    ids=["plain", "mislabelled", "zip", "gzip"],
)
def test_each_invoice_of_a_signed_file_has_its_own_attachments(books, content, compression):
    xml = fattura(with_allegato("1", b"other"), with_allegato("2", content, compression))
    file_id = stored(books, signed(xml), "IT1_a.xml.p7m")
    assert [view.attachments for view in books.lines.readable(file_id)] == [
        (Attachment(number, "copia.pdf"),) for number in (1, 2)
    ]
    assert books.lines.attachment(file_id, 2) == Source("copia.pdf", PAGE)
    assert books.lines.xml(file_id) == Source("IT1_a.xml", xml)


def test_a_pdf_gives_its_xml_and_a_scan_nothing(books):
    assert books.lines.xml(stored(books, pdf({"factur-x.xml": cii()}), "a.pdf")) == Source("a.xml", cii())
    assert books.lines.readable(stored(books, PAGE, "scan.pdf")) == []
