import datetime
from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import ITALIAN, answered, by_account, by_role, document, group, line
from samples.related import (
    CLEANING,
    CREDIT_NOTE,
    EARLIER,
    LATER,
    REPLACES,
    WHOLE_JOB,
    complement,
    correction,
    deposit,
    exported,
    final,
    flags,
    in_ledger,
)

from kontier.domain.documents import Handling
from kontier.domain.entries import DocumentState
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.stored import InvoiceSource


@pytest.mark.parametrize("refers_to", [["A-1"], ["a-1"], []])
@pytest.mark.parametrize("account", ["1518", "4260"])
def test_a_final_invoice_takes_its_deposit_off(refers_to, account):
    assert by_account(*in_ledger(deposit(account=account), final(3570, refers_to=refers_to))) == WHOLE_JOB


def test_cumulative_deposits_count_once():
    second = deposit(6000, "A-2", prepaid=3570, refers_to=["A-1"], day=datetime.date(2025, 11, 28))
    assert by_account(*in_ledger(deposit(), second, final(7140, refers_to=["A-1", "A-2"]))) == WHOLE_JOB


def test_a_deposit_that_only_the_ledger_has_is_taken_off():
    booked = document(
        line(3000, "1518", None),
        number="A-1",
        day=EARLIER,
        source=InvoiceSource.JOURNAL,
        sent=DocumentState.IN_LEDGER,
    )
    assert by_account(*in_ledger(booked, final(3570))) == WHOLE_JOB


def test_a_prepaid_amount_that_nothing_explains_is_flagged():
    assert flags(final(3570)) == ["deposit_not_found"]
    assert flags(final(3570), deposit(2000)) == ["deposit_not_found"]
    assert flags(final(3570), deposit(), deposit(number="A-2")) == ["deposit_not_found"]
    assert flags(final(3570), deposit(handling=Handling(exclusion="Doppelt"))) == ["deposit_not_found"]
    assert flags(final(11900, kind=DocumentKind.INVOICE)) == []
    assert flags(final(-220, kind=DocumentKind.INVOICE)) == []  # arrears, which are booked already
    assert flags(final(11900, kind=DocumentKind.INVOICE, refers_to=["A-9"])) == ["deposit_not_found"]


def test_a_person_names_a_deposit_that_was_paid_in_part():
    first = deposit()
    whole = answered("deposit_exceeds", FlagAnswer.REPLACES, "3570.00 3000.00")
    assert (
        by_account(*in_ledger(first, final(3000, handling=replace(whole, deposits=(first.id,))))) == WHOLE_JOB
    )


def test_a_deposit_is_taken_off_only_once():
    second = final(3570, "S-2", refers_to=["A-1"], day=LATER)
    assert flags(second, deposit(), final(3570, refers_to=["A-1"])) == ["deposit_not_found"]


def test_a_final_invoice_waits_for_its_deposit_to_be_booked():
    assert flags(final(3570), deposit(account="")) == ["waits_for"]


def test_a_final_invoice_that_takes_nothing_off_is_flagged_unless_a_line_does():
    assert flags(final(0, refers_to=["A-1"]), deposit()) == ["deposit_not_deducted"]
    with_line = document(line(10000, "4260"), line(-3000, "1518"), number="S-1", refers_to=["A-1"])
    assert by_account(*in_ledger(deposit(), with_line)) == WHOLE_JOB


def test_cancelling_a_final_invoice_frees_its_deposit():
    cancellation = document(
        line(-10000, "4260"),
        number="G-1",
        refers_to=["S-1"],
        printed=CREDIT_NOTE,
        details={"prepaid": Decimal(-3570)},
    )
    documents = deposit(), final(3570, refers_to=["A-1"], day=EARLIER), cancellation
    assert by_account(*in_ledger(*documents)) == {"1518": "3000.00", "1576": "570.00", "70001": "-3570.00"}
    assert by_account(*in_ledger(*documents, final(3570, "S-2", refers_to=["A-1"], day=LATER))) == WHOLE_JOB


def test_a_correction_and_its_invoice_wait_for_a_person():
    original, later = document(line(1000)), correction()
    assert (flags(original, later), flags(later, original)) == (["corrected"], ["correction"])
    assert flags(later) == ["correction_without_original"]


@pytest.mark.parametrize("has_left", [False, True])
@pytest.mark.parametrize(
    ("answer", "owed"), [(FlagAnswer.REPLACES, "-1071.00"), (FlagAnswer.ADDS, "-2261.00")]
)
def test_a_correction_replaces_or_adds(has_left, answer, owed):
    original = document(line(1000))
    documents = (
        exported(original) if has_left else original,
        correction(handling=answered("correction", answer)),
    )
    assert by_role(*in_ledger(*documents))["payable"] == owed


@pytest.mark.parametrize("have_left", [0, 1, 2])
def test_of_several_corrections_only_the_last_stays(have_left):
    original, first = document(line(1000)), correction(handling=REPLACES)
    original = exported(original) if have_left else original
    first = exported(first, original) if have_left == 2 else first
    assert (
        by_role(*in_ledger(original, first, correction(800, "K-2", handling=REPLACES)))["payable"]
        == "-952.00"
    )


def test_a_reissue_under_the_same_number_is_a_correction():
    original, reissue = document(line(1000)), document(line(1000, rate=7))
    assert flags(reissue, original) == ["correction"]
    assert (
        by_role(*in_ledger(exported(original), replace(reissue, handling=REPLACES)))["payable"] == "-1070.00"
    )
    assert flags(document(line(1000), day=datetime.date(2026, 1, 5)), original) == []


def test_a_corrected_final_invoice_takes_the_deposit_off_once():
    first = deposit()
    wrong = exported(
        document(line(9000, "4260"), details={"prepaid": Decimal(3570)}, refers_to=["A-1"]), first
    )
    right = final(3570, "K-1", DocumentKind.CORRECTION, refers_to=["R-1", "A-1"], handling=REPLACES)
    assert by_account(*in_ledger(first, wrong, right)) == WHOLE_JOB


def test_an_invoice_that_is_cancelled_and_corrected_is_reversed_once():
    cancellation = document(line(-1000), number="G-1", refers_to=["R-1"], printed=CREDIT_NOTE)
    original = exported(document(line(1000), day=EARLIER))
    assert by_role(*in_ledger(original, cancellation, correction()))["payable"] == "-1071.00"
    reversing = exported(correction(handling=REPLACES), original)
    assert flags(cancellation, original, reversing) == ["reference_excluded"]


def test_a_credit_note_for_an_excluded_invoice_is_flagged():
    note = document(line(-100), number="G-1", refers_to=["R-1"], printed=CREDIT_NOTE)
    assert flags(note, document(line(100), handling=Handling(exclusion="Falsch"))) == ["reference_excluded"]


def test_the_reference_decides_the_sign_of_a_negative_credit_note():
    note = document(
        line(-30), number="G-1", refers_to=["R-1"], printed=CREDIT_NOTE, details={"printed_negative": True}
    )
    assert by_role(*in_ledger(document(line(-30)), note)) == {}
    assert by_role(*in_ledger(document(line(100)), note))["cost"] == "70.00"
    assert flags(note) == ["sign_unclear"]
    raising = replace(note, handling=answered("sign_unclear", FlagAnswer.RAISES))
    assert by_role(*in_ledger(raising))["payable"] == "-35.70"


@pytest.mark.parametrize("refers_to", [["N-1"], []])
@pytest.mark.parametrize("first_out", [None, 0, 1])
def test_an_invoice_and_its_complement_are_one_cost(refers_to, first_out):
    pair = [CLEANING, complement(refers_to=refers_to)]
    if first_out is not None:
        pair[first_out] = exported(pair[first_out], client=ITALIAN)
    sums = {"cost": "400.00", "input_vat": "88.00", "output_vat": "-88.00", "payable": "-400.00"}
    assert by_role(*in_ledger(*pair, client=ITALIAN)) == sums


def test_the_complement_gives_the_rate_and_must_fit_what_was_booked():
    reduced = complement(rate=10, refers_to=["N-1"])
    assert by_role(*in_ledger(CLEANING, reduced, client=ITALIAN))["input_vat"] == "40.00"
    assert flags(reduced, exported(CLEANING, client=ITALIAN), client=ITALIAN) == ["complement_not_booked"]
    assert flags(complement(300, refers_to=["N-1"]), CLEANING, client=ITALIAN) == ["complement_differs"]


def test_documents_that_name_each_other_are_held():
    one, other = (
        deposit(prepaid=100, refers_to=["A-2"]),
        deposit(number="A-2", prepaid=100, refers_to=["A-1"]),
    )
    assert group(one, other).state(one) is DocumentState.HELD


def test_an_invoice_that_may_be_a_deposits_sequel_is_flagged():
    assert flags(document(line(3000)), deposit()) == ["deposit_not_deducted"]
    assert flags(document(line(9000, text="Schlussrechnung Dach")), deposit()) == ["deposit_not_deducted"]
    assert flags(document(line(500)), deposit()) == []


def test_a_deposit_that_was_cancelled_or_taken_off_in_a_line_is_not_taken_off_again():
    cancellation = document(line(-3000), number="G-1", refers_to=["A-1"], printed=CREDIT_NOTE, day=EARLIER)
    assert flags(final(3570), deposit(), cancellation) == ["deposit_not_found"]
    with_line = document(line(10000, "4260"), line(-3000, "1518"), number="S-0", day=EARLIER)
    assert flags(final(3570), deposit(), with_line) == ["deposit_not_found"]


def test_a_deposit_that_comes_after_its_final_invoice_left_in_full_is_flagged():
    in_full = exported(final(3570, handling=answered("deposit_not_found", subject="3570.00")))
    assert flags(deposit(), in_full) == ["deposit_too_late"]


def test_an_invoice_whose_correction_has_left_is_booked_as_well_only_on_confirmation():
    original = document(line(1000), day=EARLIER)
    later = exported(correction(), replace(original, handling=Handling(exclusion="Ersetzt")))
    assert flags(original, later) == ["correction_booked"]
    confirmed = replace(original, handling=answered("correction_booked"))
    assert by_role(*in_ledger(confirmed, later))["payable"] == "-2261.00"
