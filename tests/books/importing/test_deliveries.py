import datetime
import hashlib

import pytest
from samples.einvoices import archive, fattura, portal_metadata, signed

from kontier import Source

DAY = datetime.date(2025, 3, 17)
INVOICE = Source("IT1_a.xml", fattura())
METADATA = Source("IT1_a.xml_metaDato.xml", portal_metadata("IT1_a.xml"))


def received(books):
    ids = dict.fromkeys(stored.line.invoice_id for stored in books.lines.find().items)
    return [books.lines.invoice(invoice_id).invoice.details.received for invoice_id in ids]


def outcomes(report):
    return [file.outcome for file in report.files]


@pytest.mark.parametrize("files", [[INVOICE, METADATA], [METADATA, INVOICE]])
@pytest.mark.parametrize("batch_size", [1, 10])
def test_metadata_reach_their_invoice_in_any_order(books, monkeypatch, files, batch_size):
    monkeypatch.setattr("kontier.books.importing.imports._FILES_PER_BATCH", batch_size)
    assert outcomes(books.imports.add(files, dry_run=True)) == ["imported"] * 2
    assert outcomes(books.imports.add(files)) == ["imported"] * 2
    assert (received(books), books.lines.waiting().total) == ([DAY], 0)
    assert outcomes(books.imports.add(files)) == ["duplicate"] * 2


def test_later_metadata_are_an_import_that_can_be_undone(books):
    books.imports.add(Source("download.zip", archive({"IT1_a.xml.p7m": signed(fattura())})))
    later = books.imports.add(METADATA)
    assert received(books) == [DAY]
    books.imports.undo(later.id)
    assert received(books) == [None]


def test_the_digest_tells_files_of_one_name_apart(books):
    other = fattura(number="2")
    books.imports.add([INVOICE, Source(INVOICE.name, other)])
    assert outcomes(books.imports.add(METADATA)) == ["not an invoice"]
    metadata = portal_metadata(INVOICE.name, digest=hashlib.sha256(other).hexdigest())
    books.imports.add(Source(METADATA.name, metadata))
    assert received(books) == [None, DAY]


def test_metadata_without_their_invoice_say_so(books):
    (report,) = books.imports.add(METADATA).files
    assert "an invoice that is not in the books" in report.warnings[0].cause


def test_sdis_signing_time_counts_as_a_day_in_italy(books):
    content = b"""<FileMetadati><NomeFile>IT1_a.xml</NomeFile>
    <Signature><SigningTime>2025-03-16T23:30:00Z</SigningTime></Signature></FileMetadati>"""
    books.imports.add([INVOICE, Source("IT1_a_MT_001.xml", content)])
    assert received(books) == [DAY]
