"""Near copies that the state machine found on their way to a second posting."""

import pytest
from samples.exports import invoice
from samples.ledger import add, totals

from kontier.domain.files import Source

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
