import random

import pytest
from samples.einvoices import ubl
from samples.ledger import add, everything, table

from kontier import Books
from kontier.domain.files import Source

UNRECORDED = ("kontier_state", "trail", "counters")
GROUP = "DE000000009"


def creditors(*rows):
    return table("creditor;supplier;vat_id", *rows, name="creditors.csv")


def invoice(number, supplier, vat_id):
    return Source(f"{number}.xml", ubl([("Ware", "5.00")], number, supplier=supplier, vat_id=vat_id))


def creditor_of(books):
    return {stored.line.invoice: stored.creditor for stored in books.lines.find(limit=None).items}


FUNK = creditors("70001;Funk;"), invoice("F1", "Funk Deutschland GmbH", "DE000000001")


@pytest.mark.parametrize(
    "first, second",
    [
        FUNK,
        FUNK[::-1],
        (table("creditor;description;account", "70001;Toner;4930"), creditors("70001;Funk AG;DE000000001")),
    ],
)
def test_a_join_is_reported_and_goes_with_its_import(books, first, second):
    if first not in FUNK:
        add(books, invoice("F1", "Funk AG", "DE000000001"))
    add(books, first)
    before = everything(books, UNRECORDED)
    report = books.imports.add([second])
    assert (creditor_of(books)["F1"], books.suppliers.list().total) == ("70001", 1)
    assert [warning.cause for warning in report.files[0].warnings] == [books.review.trail().items[0].text]
    books.imports.undo(report.id)
    assert everything(books, UNRECORDED) == before


def test_a_join_that_a_person_took_back_is_not_made_again(books):
    add(books, *FUNK)
    books.suppliers.unmerge("Funk Deutschland GmbH")
    add(books, table("creditor;supplier;iban", "70001;Funk;DE02120300000000202051"))
    add(books, invoice("F2", "Funk Deutschland GmbH", "DE000000001"))
    assert creditor_of(books) == {"F1": "", "F2": ""}


@pytest.mark.parametrize(
    "rows", [["70001;Funk;DE000000002"], ["70001;Funk;", "70002;Funk Deutschland Mobil;"], ["70001;Funk AG;"]]
)
def test_no_join_where_it_is_not_plain(books, rows):
    add(books, creditors(*rows), FUNK[1])
    assert creditor_of(books) == {"F1": ""}


def test_a_rival_parts_a_join_until_its_import_is_undone(books):
    add(books, *FUNK)
    report = books.imports.add([invoice("T1", "Funk Taxi KG", "DE000000002")])
    assert "since there is now also “Funk Taxi KG”" in report.files[0].warnings[0].cause
    assert creditor_of(books) == {"F1": "", "T1": ""}
    books.imports.undo(report.id)
    assert creditor_of(books) == {"F1": "70001"}


@pytest.mark.parametrize("seed", range(25))
def test_who_is_whose_creditor_does_not_depend_on_the_order_of_arrival(tmp_path, seed):
    files = [
        *FUNK,
        creditors("70002;Meier;"),
        invoice("M1", "Meier Bau GmbH", "DE000000002"),
        invoice("M2", "Meier Elektro GmbH", "DE000000003"),
        creditors("70003;Alt GmbH;DE000000004"),
        invoice("A1", "Neu AG", "DE000000004"),
        creditors(f"70011;Konzern Nord;{GROUP}"),
        creditors(f"70012;Konzern Süd;{GROUP}", f"70013;Konzern West;{GROUP}"),
        invoice("K1", "Konzern Nord GmbH", GROUP),
        invoice("K2", "Konzern Süd GmbH", GROUP),
        invoice("K3", "Konzern AG", GROUP),
    ]
    random.Random(seed).shuffle(files)
    with Books(tmp_path / "books.kontier") as books:
        for file in files:
            add(books, file)
        expected = {"F1": "70001", "M1": "", "M2": "", "A1": "70003", "K1": "70011", "K2": "70012", "K3": ""}
        assert creditor_of(books) == expected
        held = sorted(filter(None, (supplier.party.creditor for supplier in books.suppliers.list().items)))
        assert held == ["70001", "70002", "70003", "70011", "70012", "70013"]
