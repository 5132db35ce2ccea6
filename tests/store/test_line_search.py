from decimal import Decimal

import pytest
from samples.ledger import HISTORY, add, table

from kontier.domain.coding import Part
from kontier.domain.profile_findings import ProfileCorrections
from kontier.domain.stored import LineFilter


@pytest.fixture(autouse=True)
def lines(books):
    rows = (
        "A;2025-01-10;Stahl Müller;Rundstahl;1874.80;3000;EUR",
        "B;2025-01-11;Stahl Müller Nord;Blech;-12500.00;3000;EUR",
        "C;2025-01-12;Stahl Müller;Draht;0.10;3000;",
        "D;2025-01-13;Stahl Müller;Frakt;900.00;3000;SEK",
        "E;2025-01-14;Gasthof;Essen;100.00;4650;EUR",
    )
    add(books, table(f"{HISTORY};currency", *rows))
    books.client.correct(ProfileCorrections(currency="EUR"))


def found(books, **conditions):
    return "".join(stored.line.invoice for stored in books.lines.find(LineFilter(**conditions)).items)


def test_an_amount_is_found_as_any_language_prints_it(books):
    for text in (
        "1.874,80",
        "1,874.80",
        "€1,874.80",
        "1.874,80\xa0€",
        "1’874.80",
        "1 874,80",
        "rund 1.874,80",
    ):
        assert found(books, text=text) == "A", text
    assert [found(books, text=text) for text in ("-12.500,00", "12.500", "blech 1.874,80")] == ["B", "B", ""]


def test_part_of_a_name_is_searched_only_where_no_supplier_has_that_name(books):
    assert found(books, supplier="MÜLL", part_of_name=True) == "ABCD"
    assert found(books, supplier="Stahl Müller", part_of_name=True) == "ACD"
    assert found(books, supplier="Müll") == ""


def test_currencies_are_summed_apart(books):
    assert books.lines.totals() == {"EUR": Decimal("-10525.10"), "SEK": 900}
    assert books.lines.totals(LineFilter(text="nichts")) == {}
    books.review.reopen(4)
    books.review.undo()
    assert books.review.trail().items[0].currency == "SEK"
    uses = books.suppliers.history("Stahl Müller")
    assert [(use.amount, use.currency) for use in uses] == [(Decimal("1874.90"), "EUR"), (900, "SEK")]


def test_an_account_sums_only_its_share_of_a_split(books):
    books.review.split(5, [Part("4650", percent=Decimal(70)), Part("3000")])
    assert books.lines.totals(LineFilter(account="4650")) == {"EUR": 70}
    assert books.lines.totals(LineFilter(account="3000"))["EUR"] == Decimal("-10595.10")
