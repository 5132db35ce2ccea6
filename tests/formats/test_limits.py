import io
import struct
import zipfile
from pathlib import Path

import pytest
from pypdf import PdfWriter
from samples.einvoices import archive, contents, fattura, only_invoice, pdf, signed, ubl

import kontier
from kontier.domain.files import Source
from kontier.formats import limits


def cause(*files):
    (result,) = kontier.read(*files)
    return result.problem.cause


def declaring(packed, size):
    """The archive with another unpacked size in its directory."""
    at = packed.index(b"PK\x01\x02") + 24
    return packed[:at] + struct.pack("<I", size) + packed[at + 4 :]


def test_a_huge_file_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MEGABYTE)
    (tmp_path / "huge.csv").write_bytes(bytes(limits.FILE_BYTES + 1))
    assert cause(tmp_path / "huge.csv") == "The file is larger than the limit of 1 MB."


def test_an_archive_is_refused_by_its_unpacked_size():
    packed = declaring(archive({"a.xml": b"1"}), limits.UNPACKED_BYTES + 1)
    assert cause(Source("x.zip", packed)) == "Unpacked, the ZIP archive is larger than the limit of 2,000 MB."


def test_an_archive_cannot_unpack_to_more_than_it_declares():
    packed = declaring(archive({"a.xml": bytes(limits.MEGABYTE)}), 10)
    assert cause(Source("x.zip", packed)) == "This part of the ZIP archive is damaged."


def test_a_method_that_unpacks_without_bound_is_refused():
    packed = archive({"a.xml": ubl()}, zipfile.ZIP_BZIP2)
    assert cause(Source("x.zip", packed)) == "The ZIP archive is packed by an unusual method."


def test_inner_archives_share_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "ZIP_FILES", 3)
    packed = archive({"in.zip": archive({"a": b"", "b": b"", "c": b""})})
    assert cause(Source("x.zip", packed)) == "The ZIP archive holds more than 3 files."


def test_nesting_is_limited():
    packed = envelope = ubl()
    for _ in range(limits.ZIP_DEPTH + 1):
        packed = archive({"in.zip": packed})
    for _ in range(limits.WRAPPER_DEPTH + 1):
        envelope = signed(envelope)
    assert cause(Source("x.zip", packed)) == "ZIP archives are nested more than 3 deep."
    assert cause(Source("x.p7m", envelope)) == "The file is signed or encoded more than 6 times over."


@pytest.mark.parametrize("depth", [limits.XML_DEPTH, 100_000])
def test_xml_depth_is_limited(depth):
    problem = contents(ubl(extra="<a>" * depth + "</a>" * depth)).problem
    assert problem.cause == "The XML is nested deeper than the limit of 100."


def test_the_number_of_tags_is_limited():
    problem = contents(ubl(extra="<a/>" * limits.XML_TAGS)).problem
    assert problem.cause == "The XML has more than the limit of 4,000,000 tags."


def test_a_text_is_limited_but_an_attachment_is_not():
    problem = contents(ubl([("x" * (limits.CELL_CHARACTERS + 1), "1.00")])).problem
    assert problem.cause == "Name is longer than the limit of 32,767 characters."
    attached = f"<cbc:EmbeddedDocumentBinaryObject>{'A' * 12_000_000}</cbc:EmbeddedDocumentBinaryObject>"
    assert only_invoice(ubl(extra=attached)) == only_invoice(ubl())


def test_compounding_surcharges_are_limited():
    doubling = "<ScontoMaggiorazione><Tipo>MG</Tipo><Percentuale>100</Percentuale></ScontoMaggiorazione>"
    problem = contents(fattura(extra=doubling * 200)).problem
    assert problem.cause == "An invoice has more than the limit of 20 discounts on its total."


def test_a_pdf_cannot_unpack_without_bound():
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf())), io.BytesIO()
    streams = writer.add_attachment("factur-x.xml", bytes(80_000_000)).pdf_object["/EF"]
    stream = streams["/F"]
    writer._replace_object(stream.indirect_reference, stream.flate_encode(1))
    writer.write(file)
    assert len(file.getvalue()) < limits.MEGABYTE
    assert "over 70 MB unpacked" in contents(file.getvalue()).problem.cause


def test_entities_are_neither_loaded_nor_expanded(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    for declared in (
        f'<!ENTITY e9 SYSTEM "{(tmp_path / "note.txt").as_uri()}">',
        f'<!ENTITY e0 "ha">{laughs}',
    ):
        content = ubl(number="&e9;").replace(b"?>", f"?><!DOCTYPE Invoice [{declared}]>".encode(), 1)
        assert contents(content).problem.cause == "The XML has a DOCTYPE, which no e-invoice may have."


def test_the_docs_state_the_limits():
    page = (Path(__file__).parents[2] / "docs" / "einvoices.md").read_text("utf-8")
    sizes = ["FILE_BYTES", "INVOICE_BYTES", "UNPACKED_BYTES", "PDF_STREAM_BYTES"]
    counts = ["ZIP_FILES", "ZIP_DEPTH", "WRAPPER_DEPTH", "XML_DEPTH", "XML_TAGS", "CELL_CHARACTERS"]
    counts += ["AMOUNT_DIGITS", "CASCADING_DISCOUNTS"]
    figures = [f"{getattr(limits, name) // limits.MEGABYTE:,} MB" for name in sizes]
    figures += [f"{getattr(limits, name):,}" for name in counts]
    assert [figure for figure in figures if f"| {figure} " not in page] == []
