"""A VAT complement and an invoice that the books have under another name, or only in the journal."""

import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.client import prima_nota
from samples.documents import by_role, codes, document, line
from samples.related import CLEANING, complement

from kontier.domain.invoices import Party
from kontier.domain.profile_findings import ProfileCorrections

FIRM = Party("Pulizie Finte Europa S.r.l.", "IT00743110157")
ONE_COST = {"cost": "400.00", "input_vat": "88.00", "output_vat": "-88.00", "payable": "-400.00"}


def enter(books, subject, supplier):
    stored = books.lines.enter(replace(subject.invoice, supplier=supplier))
    books.client.correct(ProfileCorrections(country="IT", deductible=Decimal(1)))
    books.accounts.add(account := f"68.9{stored.id}")
    books.review.decide(stored.lines[0].line.id, account)
    return stored.id


def entries(books):
    return [posted.entry for posted in books.entries.list().items]


@pytest.mark.parametrize(
    ("name", "refers_to", "is_asked"),
    [
        ("Pulizie", ["N-1"], False),
        ("Pulizie Online", ["N-1"], False),
        ("Finte", [], True),
        ("PFE", ["N-1"], True),
    ],
)
def test_a_complement_finds_its_invoice_under_a_brand_name(books, name, refers_to, is_asked):
    billed = enter(books, CLEANING, Party(name))
    enter(books, complement(refers_to=refers_to), FIRM)
    assert list(map(codes, entries(books))) == [["possible_complement"] * is_asked] * 2
    if is_asked:
        books.entries.settle(billed, "possible_complement", "same")
    assert by_role(*entries(books)) == ONE_COST


def test_suppliers_that_share_only_a_number_stay_apart(books):
    enter(books, document(line(70, "68.10", 22), number="N-1", country="IT"), Party("Cartoleria Prova"))
    enter(books, document(line(90, "68.10", 22), number="N-1", country="IT"), Party("Pulizie Altrui"))
    enter(books, complement(refers_to=["N-1"]), FIRM)
    (_, namesake, declared) = entries(books)
    assert list(map(codes, entries(books))) == [[], ["possible_complement"], ["possible_complement"]]
    books.entries.settle(namesake.flags[0].other_id, "possible_complement", "separate")
    assert (declared.exclusion, by_role(*entries(books))["cost"]) == (None, "560.00")


@pytest.mark.parametrize(("booked", "added"), [(0, "88.00"), (40, "48.00"), (88, None)])
def test_a_complement_adds_the_vat_that_the_journal_lacks(books, booked, added):
    vat = {"IVA a credito": booked, "IVA a debito": -booked} if booked else {}
    books.imports.add(
        [prima_nota({"Pulizie": 400} | vat, {"Carburanti": 100, "IVA a credito": 22}, supplier=FIRM.name)]
    )
    declared = enter(books, complement(refers_to=["F1"], day=datetime.date(2025, 3, 31)), FIRM)
    if added:
        entry = books.entries.settle(declared, "complement_not_booked", "adds").entry
        assert (codes(entry), by_role(entry)) == ([], {"input_vat": added, "output_vat": f"-{added}"})
    else:
        assert books.entries.get(declared).state == "excluded"
