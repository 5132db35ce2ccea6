from decimal import Decimal

import pytest
from samples.einvoices import ubl
from samples.ledger import add, bookings, everything, history, open_invoices, reading, table

from kontier.domain.files import Source
from kontier.domain.problems import ConflictError, NotFoundError
from kontier.domain.review import Part
from kontier.store.state import version
from kontier.store.tables.invoices import lines

TONER = "1;2025-01-10;Büro Beispiel;Toner;50.00;4930"
PAPER = "1;2025-01-10;Büro Beispiel;Papier;5.00;4930"
PHONE = "2;2025-02-10;Telefon Muster;Mobilfunk;20.00;4920"


def facts(books):
    rows = everything(books, without=("kontier_state", "counters"))
    revision = lines.c.keys().index("revision")
    return rows | {"lines": [row[:revision] + row[revision + 1 :] for row in rows["lines"]]}


@pytest.mark.parametrize(
    "file",
    [
        history(PHONE, PAPER),
        history(TONER.replace("4930", "4980")),
        table("account;account_name;closed;successor", "4930;Büro;yes;6815", "4000;Neu;no;"),
        table("creditor;supplier;vat_id", "70001;Büro Beispiel GmbH;DE000000001", "70002;Neu;"),
        Source("a.xml", ubl(supplier="Büro Beispiel AG")),
    ],
    ids=["history", "rebooking", "chart", "creditors", "e-invoice"],
)
def test_an_undo_leaves_the_books_as_they_were(books, file):
    add(books, history(TONER))
    before = facts(books)
    add(books, file)
    assert facts(books) != before
    books.imports.undo(2)
    assert facts(books) == before
    assert add(books, file).outcome == "imported"


def test_an_undo_tells_learning_to_start_again(books):
    add(books, history(TONER))
    books.imports.undo(1)
    with reading(books) as connection:
        assert version(connection).epoch > 0


def test_lines_that_a_later_import_holds_too_stay_until_that_is_undone(books):
    add(books, history(TONER, PAPER))
    add(books, history(PAPER, PHONE))
    assert books.imports.undo(1).lines == 1
    assert [text for text, _ in bookings(books)] == ["Papier", "Mobilfunk"]
    books.imports.undo(2)
    assert not any(facts(books).values())


def test_one_file_of_an_import_can_be_undone(books):
    report = books.imports.add([history(TONER), history(PHONE)])
    books.imports.undo(report.id, report.files[0].file_id)
    assert bookings(books) == [("Mobilfunk", "4920")]
    assert [file.id for file in books.imports.files(report.id).items] == [report.files[1].file_id]


def test_a_persons_later_change_outlives_the_undo(books):
    add(books, history(TONER))
    add(books, table("account;account_name", "4930;Büro"))
    books.accounts.rename("4930", "Bürobedarf")
    books.imports.undo(2)
    assert books.accounts.get("4930").name == "Bürobedarf"


def test_decisions_are_only_discarded_on_request_and_stay_on_the_trail(books):
    add(books, history(TONER))
    add(books, open_invoices("9;2025-05-01;Neu;Stifte;3.00"))
    books.review.split(2, [Part("4930", percent=Decimal(50)), Part("4930")])
    with pytest.raises(ConflictError, match="People have decided 1 of its lines"):
        books.imports.undo(2)
    books.imports.undo(2, discard_decisions=True)
    assert bookings(books) == [("Toner", "4930")]
    assert books.review.trail().items[0].description == "Stifte"


def test_ids_are_not_used_again(books):
    add(books, history(TONER))
    books.imports.undo(1)
    assert books.imports.add(history(PHONE)).id == 2
    with pytest.raises(NotFoundError, match="There is no line 1"):
        books.lines.get(1)
    with pytest.raises(NotFoundError, match="There is no import 1"):
        books.imports.undo(1)
