import datetime
from itertools import permutations

import pytest

from kontier.domain.stored import InvoiceSource
from kontier.matching.heads import Head
from kontier.matching.ledger import Circumstances, link
from kontier.matching.ledger_evidence import Kinship

OURS, OTHER, UNNAMED = 1, 2, 3
LONG = "2025-NORD-" + "1234567890" * 3 + "-77"


def head(number, day=0, cents=500, supplier=OURS, key=1, source=InvoiceSource.DOCUMENT):
    return Head(key, supplier, number, datetime.date(2025, 6, 1) + datetime.timedelta(day), (cents,), source)


def kinship(booked, billed):
    return Kinship.SAME if booked == billed else Kinship.POSSIBLE if booked == UNNAMED else Kinship.OTHER


def linked(entries, invoices, verdicts=None, **known):
    return link(entries, invoices, Circumstances(kinship, lambda _: {}, verdicts or {}, **known)).links


@pytest.mark.parametrize(
    ("entry", "invoice"),
    [
        (head("re4711", 6), head("RE 4711")),
        (head("4711"), head("RE-004711")),
        (head("RE-4711", cents=50), head("RE-4711")),
        (head("RE-4711", 4, supplier=UNNAMED), head("RE-4711")),
        (head(LONG[:36]), head(LONG)),
        (head(LONG[-36:]), head(LONG)),
        (head("2,02503E+16"), head("20250312000123456")),
    ],
)
def test_the_number_proves_a_link_even_for_a_confirmed_invoice(entry, invoice):
    assert linked([entry], [invoice], confirmed={1}) == {1: (1,)}
    assert linked([entry], [invoice], {(1, 1): False}) == {}


@pytest.mark.parametrize(
    "entry",
    [head("RE-4711", supplier=OTHER), head("RE-4711", -30), head("RE-4711", cents=-500), head("RE-4712")],
)
def test_anything_less_is_linked_only_by_a_verdict(entry):
    assert linked([entry], [head("RE-4711")], exported={1}) == {}
    assert linked([entry], [head("RE-4711")], {(1, 1): True}) == {1: (1,)}


def test_circumstances_link_neither_a_confirmed_invoice_nor_one_of_two():
    entries, invoice = [head("")], head("RE-4711")
    assert linked(entries, [invoice]) == {1: (1,)}
    assert linked(entries, [invoice], confirmed={1}) == {}
    assert linked(entries, [invoice], confirmed={1}, exported={1}) == {1: (1,)}
    assert linked(entries, [invoice, head("RE-4712", key=2)]) == {}


def test_a_ledger_with_numbers_links_no_printed_invoice_without_one():
    assert linked([head(""), head("RE-1", -90, key=2)], [head("RE-4711")]) == {}


def test_a_contracts_next_month_does_not_join_but_a_reversal_and_its_rebooking_do():
    invoice = head("V-77")
    assert linked([head("V-77"), head("V-77", 30, key=2)], [invoice]) == {1: (1,)}
    entries = [head("V-77"), head("V-77", 30, -500, key=2), head("V-77", 60, key=3)]
    for order in permutations(entries):
        assert linked(order, [invoice]) == {1: (1,), 2: (1,), 3: (1,)}


@pytest.mark.parametrize(("number", "day"), [("K-9", 30), ("K-9", -7), ("K-9", 200), ("", -3), ("", 1)])
def test_an_entry_of_another_day_is_a_guess_unless_the_invoice_went_out(number, day):
    entries, invoices = [head(number, day)], [head(number, source=InvoiceSource.TABLE)]
    links, (guess,) = link(entries, invoices, Circumstances(kinship, lambda _: {}, {}))
    assert (links, guess[:2]) == ({}, (*entries, *invoices))
    assert linked(entries, invoices, exported={1}) == linked(entries, invoices, {(1, 1): True}) == {1: (1,)}


def test_many_late_entries_are_learned_from_but_take_no_confirmed_or_later_invoice():
    entries = [head(f"RE-{key}", 20, key=key) for key in range(12)]
    invoices = [head(f"RE-{key}", 0 if key else 28, key=key) for key in range(12)]
    assert linked(entries, invoices, confirmed={1}) == {key: (key,) for key in range(2, 12)}
