"""Filters, search and totals of the received documents, and one document's whereabouts."""

import datetime
from decimal import Decimal

import pytest
from samples import datev
from samples.awkward import german_client, received
from samples.ledger import table

from kontier.domain.document_list import CurrencySum, DocumentFilter
from kontier.domain.problems import InputError


@pytest.fixture
def client(books):
    """One document in each state but `in ledger`, and a table's row. Gives their lines by number."""
    german_client(books)
    lines = {"OUT": received(books, "1874.80", number="OUT", date="2025-02-28")}
    books.review.decide(lines["OUT"].id, "4930", user="eva")
    books.exports.write(user="max")
    lines["READY"] = received(books, "10.00", number="READY", date="2025-03-01")
    lines["USD"] = received(books, "20.00", number="USD", date="2025-03-31", currency="USD")
    lines["PRIVATE"] = received(books, "30.00", number="PRIVATE", date="2025-04-20")
    books.review.decide(lines["READY"].id, "4930")
    books.entries.exclude(lines["PRIVATE"].invoice_id, "Private")
    rows = "T-1;2025-03-15;Müller Bäckerei;Brezeln;0.10", "T-1;2025-03-15;Müller Bäckerei;100% Saft;0.20"
    books.imports.add(table("invoice_id;date;supplier;description;amount", *rows))
    return lines


def numbers(books, **conditions):
    return [
        document.stored.invoice.number for document in books.entries.list(DocumentFilter(**conditions)).items
    ]


def test_each_filter_gives_its_documents_and_states_that_add_up(books, client):
    for conditions, expected in (
        ({}, ["OUT", "READY", "T-1", "USD", "PRIVATE"]),
        ({"month": "2025-03"}, ["READY", "T-1", "USD"]),
        ({"since": datetime.date(2025, 3, 15), "until": datetime.date(2025, 3, 31)}, ["T-1", "USD"]),
        ({"flag": "exchange_rate_missing"}, ["USD"]),
        ({"supplier": "Müller Bäckerei"}, ["T-1"]),
        ({"import_id": books.imports.list().items[0].id}, ["T-1"]),
        ({"batch": 1}, ["OUT"]),
    ):
        assert numbers(books, **conditions) == expected
        totals = books.entries.totals(DocumentFilter(**conditions))
        assert totals.documents == sum(sums.documents for sums in totals.sums) == len(expected)
        by_state = {state: numbers(books, state=state, **conditions) for state in totals.states}
        assert {state: len(found) for state, found in by_state.items()} == totals.states
        assert sorted(number for found in by_state.values() for number in found) == sorted(expected)


def test_the_search_finds_numbers_parts_of_names_texts_and_printed_amounts(books, client):
    for text in (
        "out",
        "1.874,80",
        "1,874.80",
        "1874.8",
        "1 874,80 €",
        "1'874.80",
        "2.231,01",
        "toner 1874,80",
    ):
        assert numbers(books, text=text) == ["OUT"], text
    for text in ("BÄCK", "müller brezel", "%", "0,30", "-0.10"):
        assert numbers(books, text=text) == ["T-1"], text
    assert numbers(books, text="1.874,81") == numbers(books, text="müller toner") == []


def test_sums_are_exact_by_currency_and_follow_the_state(books, client):
    assert set(books.entries.totals().sums) == {
        CurrencySum("EUR", 3, Decimal("1914.80"), Decimal("2278.61"), 0),
        CurrencySum("USD", 1, Decimal("20.00"), Decimal("23.80"), 0),
        CurrencySum("", 1, Decimal("0.30"), Decimal(0), 1),
    }
    for state, net in (("exported", "1874.80"), ("ready", "10.00")):
        totals = books.entries.totals(DocumentFilter(state))
        assert (totals.documents, [sums.net for sums in totals.sums]) == (5, [Decimal(net)])


def test_pages_and_bad_filters(books, client):
    page = books.entries.list(None, 1, 2, newest_first=True)
    assert ([document.stored.invoice.number for document in page.items], page.total) == (["USD", "T-1"], 5)
    assert list(map(str, books.entries.months())) == ["2025-04", "2025-03", "2025-02"]
    with pytest.raises(InputError, match="2025-03"):
        numbers(books, month="2025-13")


def test_the_counts_follow_every_change(books, client):
    (listed,) = books.entries.list("open").items
    first, second = (stored.line.id for stored in listed.stored.lines)
    for change in (
        lambda: books.entries.set_question(listed.stored.id, "Für wen?"),
        lambda: books.entries.set_question(listed.stored.id, ""),
        lambda: books.entries.set_exchange_rate(client["USD"].invoice_id, Decimal("1.1")),
        lambda: books.review.decide(client["USD"].id, "4930"),
        lambda: [books.review.decide(line_id, "4930", tax_key="9") for line_id in (first, second)],
        lambda: books.entries.include(client["PRIVATE"].invoice_id),
        lambda: received(books, "5.00", number="NEW", date="2025-06-01"),
        books.exports.write,
    ):
        before = books.entries.counts()
        change()
        states = [document.state for document in books.entries.list().items]
        assert before != books.entries.counts() == {state: states.count(state) for state in before}


def test_whereabouts_lead_from_the_file_to_the_ledger(books, client):
    way = books.entries.whereabouts(client["OUT"].invoice_id)
    assert [(arrival.file, arrival.has_original) for arrival in way.arrivals] == [("OUT.xml", True)]
    assert [(decider.user, decider.lines) for decider in way.deciders] == [("eva", 1)]
    assert (way.state, way.batch.id, way.batch.user, way.ledger) == ("exported", 1, "max", ())

    row = datev.row("2231,01", "S", "4930", "70001", "9", "2802", "OUT", "Toner")
    journal = books.imports.add(datev.bookings(row))
    way = books.entries.whereabouts(client["OUT"].invoice_id)
    assert [(booked.entry.number, booked.arrival.import_id) for booked in way.ledger] == [("OUT", journal.id)]
    assert numbers(books, state="in ledger") == ["OUT"]
    assert books.entries.whereabouts(client["PRIVATE"].invoice_id).exclusion == "Private"


def test_a_flag_on_a_document_in_the_ledger_is_found_until_it_is_settled(books, client):
    books.imports.add(datev.bookings(datev.row("223,10", "S", "4930", "70001", "9", "2802", "OUT", "Toner")))
    assert numbers(books, flag="ledger_differs") == ["OUT"]
    assert books.entries.totals().flags == {"exchange_rate_missing": 1, "ledger_differs": 1}
    assert books.entries.check_month("2025-02").ledger_differs == 1
    books.entries.settle(client["OUT"].invoice_id, "ledger_differs")
    assert numbers(books, flag="ledger_differs") == []
