import datetime
from decimal import Decimal

import pytest
from samples.einvoices import fattura
from samples.exports import CSV, confirm, confirm_line, held, invoice, table
from samples.ledger import history
from samples.tables import flat, good, unpacked

from kontier.domain.exports import ExportFormat, ExportOptions
from kontier.domain.problems import ConflictError, KontierError, NotFoundError

ITALIAN = {"vat_number": "00000010017"}


def test_only_wholly_confirmed_invoices_go_out_and_only_once(client):
    client.imports.add([history("H1;2025-01-14;Funk AG;Telefon;10.00;4920")])
    confirm_line(client)
    confirm(client, invoice(("Toner", "10.00"), ("Papier", "5.00"), number="RE-2"), "4930")
    export = client.exports.write(user="erika")
    assert (export.check.invoices, export.check.unreviewed, export.check.totals) == (1, 1, {"EUR": 100})
    assert client.exports.write().batch is None
    assert client.exports.list().items == (export.batch,)


def test_a_faulty_invoice_does_not_stop_the_others(client):
    confirm_line(client, "4931")
    confirm_line(client, number="RE-2")
    client.accounts.close("4931", "4930")
    assert held(client) == ("Line 1: Account 4931 is closed. Decide the line again with its successor 4930.")
    assert client.exports.write().batch.invoices == 1
    client.review.decide(1, "4930")
    assert client.exports.write().batch.invoices == 1


def test_later_invoices_can_wait(client):
    confirm_line(client)
    confirm_line(client, number="RE-2", date="2025-04-01")
    assert client.exports.check(ExportOptions(until=datetime.date(2025, 3, 31))).invoices == 1


def test_an_exported_line_is_locked_until_its_batch_is_withdrawn(client):
    line = confirm_line(client)
    client.accounts.add("4940")
    client.exports.write()
    with pytest.raises(KontierError):
        client.review.decide(line, "4940")
    assert client.exports.withdraw(1).state == "withdrawn"
    client.review.decide(line, "4940")
    assert b";4940;" in client.exports.download(client.exports.write().batch.id).content
    with pytest.raises(ConflictError, match="Batch 1 was withdrawn"):
        client.exports.download(1)
    with pytest.raises(NotFoundError, match="There is no batch 9"):
        client.exports.withdraw(9)


def test_writing_again_gives_the_same_bytes_and_overwrites_nothing(client, tmp_path):
    confirm_line(client)
    (name,) = client.exports.write(tmp_path / "a").batch.files
    client.exports.write_again(1, tmp_path / "b")
    client.exports.write_again(1, tmp_path / "b")
    first, second = (next((tmp_path / folder).rglob(name)) for folder in "ab")
    assert first.read_bytes() == second.read_bytes()
    first.write_bytes(b"edited")
    with pytest.raises(ConflictError, match="This folder exists and holds something else"):
        client.exports.write_again(1, tmp_path / "a")
    assert first.read_bytes() == b"edited"


def test_a_folder_in_the_way_stops_the_batch_before_it_is_recorded(client, tmp_path):
    confirm_line(client)
    (tmp_path / "batch-0001").mkdir()
    (tmp_path / client.title() / "batch-0001").mkdir(parents=True)
    with pytest.raises(ConflictError):
        client.exports.write(tmp_path)
    assert (client.exports.list().total, client.exports.check().invoices) == (0, 1)


def test_originals_go_along_named_by_posting(client):
    confirm_line(client, number="../RE 1")
    client.exports.write(options=ExportOptions(originals=True))
    download = client.exports.download(1)
    assert download.name == f"batch-0001_{client.title()}.zip"
    assert unpacked(unpacked(download.content)["originals.zip"]) == {
        "2025-03-14_70001_RE1.xml": invoice(number="../RE 1")
    }


def test_excel_is_the_default_without_datev_and_text_stays_text(books):
    texts = ["=1+1", "+x", "-x", "@x"]
    confirm(books, fattura(lines=[(text, "10.00") for text in texts], **ITALIAN), *["0480"] * 4)
    file = books.exports.download(books.exports.write().batch.id)
    assert file.name == f"postings_batch-0001_{books.title()}.xlsx"
    assert b"<f>" not in unpacked(file.content)["xl/worksheets/sheet1.xml"]
    day = datetime.date(2025, 3, 14)
    assert flat(good(file.content)) == [
        ("1", day, "Società Esempio S.r.l.", text, 10, "0480") for text in texts
    ]


def test_csv_has_whole_cents_that_add_up_and_no_formulas(books):
    confirm(
        books, fattura(lines=[("=A1", "3.335"), ("b", "3.335"), ("c", "-1.00")], **ITALIAN), "60", "61", "62"
    )
    rows = table(books, books.exports.write(options=CSV).batch)
    assert [(row["description"], row["amount"]) for row in rows] == [
        ("'=A1", "3.34"),
        ("b", "3.33"),
        ("c", "-1.00"),
    ]
    assert sum(Decimal(row["gross"]) for row in rows) == Decimal("6.92")
    assert books.exports.check().format is ExportFormat.CSV
