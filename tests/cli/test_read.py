import csv

from samples.einvoices import SUPPLIER, archive, fattura, pdf, ubl


def test_json_lines_hold_one_invoice_each_duplicates_included(kontier, tmp_path):
    (tmp_path / "a.xml").write_bytes(ubl([("Retoure", "5.00")], code="381"))
    (tmp_path / "b.zip").write_bytes(archive({"b.xml": fattura(), "receipt.xml": b"<RicevutaConsegna/>"}))
    done = kontier("read", "./a.xml", "a.xml", "b.zip", "--format", "jsonl")
    assert [record["file"] for record in done.records] == ["./a.xml", "a.xml", "b.zip/b.xml"]
    first = done.records[0]
    head = [first[key] for key in ("number", "date", "supplier", "currency")]
    assert head == ["RE-1", "2025-03-14", SUPPLIER, "EUR"]
    assert [(line["kind"], line["description"], line["amount"]) for line in first["lines"]] == [
        ("item", "Retoure", "-5.00")
    ]
    assert done.stderr == "b.zip/receipt.xml: Not an invoice.\n"
    assert not list(tmp_path.glob("*.kontier"))


def test_one_unreadable_file_among_a_hundred(kontier, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(100):
        (tmp_path / "in" / f"{number:02}").write_bytes(pdf() if number == 41 else ubl(number=str(number)))
    done = kontier("read", "in", "--format", "csv", status=1)
    assert len({row["invoice"] for row in csv.DictReader(done.stdout.splitlines())}) == 99
    assert "41: This PDF has no embedded invoice data." in done.stderr
