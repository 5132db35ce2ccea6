import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import DAY, ITALIAN, answered, by_role, document, line
from samples.related import CLEANING, CREDIT_NOTE, complement, exported, flags, in_ledger

from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment

ONE_COST = {"cost": "400.00", "input_vat": "88.00", "output_vat": "-88.00", "payable": "-400.00"}


def cleaning(net=400, number="N-1", *others, days=0, **fields):
    day = DAY + datetime.timedelta(days)
    return document(line(net, "68.10", 0, "N6.7"), *others, number=number, country="IT", day=day, **fields)


def sums(*documents):
    return by_role(*in_ledger(*documents, client=ITALIAN))


@pytest.mark.parametrize(("days", "refers_to"), [(-40, []), (-90, []), (7, []), (-3, ["N-0"])])
@pytest.mark.parametrize(("answer", "cost"), [(FlagAnswer.SAME, "400.00"), (FlagAnswer.SEPARATE, "800.00")])
def test_a_pair_that_only_the_amount_suggests_is_asked(days, refers_to, answer, cost):
    invoice, declared = cleaning(days=days), complement(refers_to=refers_to)
    assert flags(invoice, declared, client=ITALIAN) == ["possible_complement"]
    assert flags(declared, invoice, client=ITALIAN) == ["possible_complement"]
    invoice = replace(invoice, handling=answered("possible_complement", answer, "I-1 N-1"))
    assert sums(invoice, declared)["cost"] == cost


@pytest.mark.parametrize("days", [-91, 8])
def test_another_months_invoice_is_not_taken_for_a_complements_own(days):
    assert sums(exported(complement(), client=ITALIAN), cleaning(days=days))["cost"] == "800.00"


def test_a_reference_to_the_exchange_systems_number_names_no_other_invoice():
    assert sums(CLEANING, complement(refers_to=["12345678901"])) == ONE_COST


@pytest.mark.parametrize("has_left", [False, True])
def test_one_complement_may_declare_several_invoices(has_left):
    declared = complement(refers_to=["N-1", "N-2"])
    declared = exported(declared, client=ITALIAN) if has_left else declared
    assert sums(cleaning(100), cleaning(300, "N-2"), declared) == ONE_COST


def test_an_invoice_with_more_to_book_takes_its_exported_complement_back():
    mixed = cleaning(400, "N-1", line(100, "68.10", 22))
    booked = sums(exported(complement(refers_to=["N-1"]), client=ITALIAN), mixed)
    assert booked == {"cost": "500.00", "input_vat": "110.00", "output_vat": "-88.00", "payable": "-522.00"}


def test_one_of_several_invoices_cannot_take_their_complement_back():
    declared = exported(complement(refers_to=["N-1", "N-2"]), client=ITALIAN)
    mixed = cleaning(100, "N-1", line(100, "68.10", 22))
    assert flags(mixed, cleaning(300, "N-2"), declared, client=ITALIAN) == ["partly_booked"]


@pytest.mark.parametrize("has_left", [False, True])
def test_a_confirmed_difference_books_the_invoices_amount(has_left):
    declared = complement(300, refers_to=["N-1"])
    declared = exported(declared, client=ITALIAN) if has_left else declared
    assert flags(CLEANING, declared, client=ITALIAN) == ["complement_differs"]
    assert sums(cleaning(handling=answered("complement_differs")), declared) == ONE_COST


def test_a_credit_notes_complement_may_name_the_credited_invoice():
    note = cleaning(-100, "C-1", refers_to=["N-1"], printed=CREDIT_NOTE)
    documents = (
        CLEANING,
        complement(refers_to=["N-1"]),
        note,
        complement(-100, number="I-2", refers_to=["N-1"]),
    )
    assert sums(*documents) == {
        "cost": "300.00",
        "input_vat": "66.00",
        "output_vat": "-66.00",
        "payable": "-300.00",
    }


def test_a_self_invoice_that_names_a_stored_invoice_is_flagged():
    details = {"kind": DocumentKind.SELF_INVOICE, "type_code": "TD20"}
    own = document(line(400, "68.10", 22), country="IT", refers_to=["N-1"], details=details)
    assert flags(own, CLEANING, client=ITALIAN) == ["self_invoice", "cost_booked_by"]


@pytest.mark.parametrize("was_taxed", [False, True])
def test_a_complement_books_the_vat_that_its_exported_invoice_lacks(was_taxed):
    billed = CLEANING if was_taxed else document(line(400, "68.10", 0, "N4"), number="N-1", country="IT")
    left, declared = exported(billed, client=ITALIAN), complement(rate=10, refers_to=["N-1"])
    assert flags(declared, left, client=ITALIAN) == ["complement_not_booked"]
    in_ledger_already = replace(declared, handling=answered("complement_not_booked", FlagAnswer.SAME))
    assert sums(left, in_ledger_already) == sums(left)
    declared = replace(declared, handling=answered("complement_not_booked", FlagAnswer.ADDS))
    reduced = ONE_COST | {"input_vat": "40.00", "output_vat": "-40.00"}
    assert sums(left, declared) == reduced
    if was_taxed:  # the invoice's batch is withdrawn, and it goes out anew
        withdrawn = sums(billed, exported(declared, left, client=ITALIAN))
        assert withdrawn == reduced


def test_a_complements_rate_counts_before_the_suppliers_usual_one():
    usual = (Precedent("68.10", TaxTreatment(TaxKind.REVERSE_CHARGE, Decimal(10))),)
    assert sums(cleaning(precedents=usual), complement(refers_to=["N-1"])) == ONE_COST
    assert sums(complement(precedents=usual)) == ONE_COST
