"""Near copies that the state machine found on their way to a second posting."""

import pytest
from samples.exports import CSV, confirm, invoice
from samples.ledger import add, totals

from kontier.domain.files import Source
from kontier.domain.problems import ConflictError

FIRM = "Musterbüro Bedarf GmbH"


def flags(books):
    return [[flag.code for flag in document.entry.flags] for document in books.entries.list("held").items]


@pytest.mark.parametrize(
    ("copy", "flag"),
    [(invoice(date="2025-03-16"), "possible_duplicate"), (invoice(("Toner", "107.00")), "correction")],
    ids=["other day", "other amount"],
)
def test_an_excluded_invoice_that_the_ledger_books_anyway_holds_its_copy(books, copy, flag):
    add(books, Source("invoice.xml", invoice()))
    books.entries.exclude(1, "Not ours")
    add(books, Source("copy.xml", copy))
    assert flags(books) == []
    add(books, totals(f"RE-1;2025-03-14;{FIRM};4930;100.00"), role="journal")
    assert flags(books)[0][0] == flag


def test_a_reissue_is_found_in_the_ledger_by_the_difference_that_went_out(books):
    confirm(books, invoice(), "4930")
    books.exports.write(options=CSV)
    confirm(books, invoice(("Toner", "107.00")), "4930")
    books.entries.settle(2, "correction", "replaces")
    batch = books.exports.write(options=CSV).batch
    add(
        books,
        totals(*(f"RE-1;2025-03-14;{FIRM};4930;{net}" for net in ("107.00", "-100.00"))),
        role="journal",
    )
    found = [(document.state, document.entry.flags) for document in books.entries.list().items]
    assert found == [("exported", ()), ("in ledger", ())]
    with pytest.raises(ConflictError):
        books.exports.withdraw(batch.id)
