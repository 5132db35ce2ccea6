from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import answered, by_account, document, group, line
from samples.related import CREDIT_NOTE, EARLIER, LATER, WHOLE_JOB, deposit, exported, final, flags, in_ledger

from kontier.domain.documents import Handling
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import LineKind


def credit(net, number="C-1"):
    return document(line(-net, "1518"), number=number, refers_to=["A-1"], printed=CREDIT_NOTE, day=EARLIER)


def naming(subject, first, *answer):
    return replace(
        subject, handling=replace(answered(*answer) if answer else Handling(), deposits=(first.id,))
    )


@pytest.mark.parametrize("has_left", [False, True])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_deposit_counts_less_its_credit_note(has_left, is_named):
    first, note, last = deposit(), credit(1000), final(2380)
    if has_left:
        first, note = exported(first), exported(note, first)
    assert by_account(*in_ledger(first, note, naming(last, first) if is_named else last)) == WHOLE_JOB


def test_a_line_takes_off_what_is_left_of_a_deposit():
    last = document(line(10000, "4260"), line(-2000, "4260"), number="S-1")
    assert by_account(*in_ledger(deposit(), credit(1000), last)) == WHOLE_JOB


def test_a_deposit_that_two_notes_have_credited_is_no_candidate():
    first, last = deposit(), final(3570)
    together = group(first, credit(1000), credit(2000, "C-2"), last)
    assert together.deposits.available(last, [first]) == []


@pytest.mark.parametrize("is_named", [False, True])
def test_a_line_takes_off_a_deposit_without_its_fund_contribution(is_named):
    fund = {"kind": LineKind.FUND}
    details = {"kind": DocumentKind.DEPOSIT}
    first = document(line(1000, "1518"), line(40, "1518", **fund), number="A-1", details=details, day=EARLIER)
    last = document(line(3000, "4260"), line(-1000, "4260"), line(80, "4260", **fund), number="S-1")
    sums = by_account(*in_ledger(first, naming(last, first) if is_named else last))
    assert sums == {"4260": "3120.00", "1576": "592.80", "70001": "-3712.80"}


@pytest.mark.parametrize("has_left", [False, True])
@pytest.mark.parametrize("prepaid", [1190, 1000, Decimal("333.33")])
def test_the_rest_of_a_deposit_stays_for_a_later_final_invoice(prepaid, has_left):
    first, one = deposit(), final(prepaid)
    assert flags(naming(one, first), first) == ["deposit_exceeds"]
    one = naming(one, first, "deposit_exceeds", FlagAnswer.REST, f"3570.00 {prepaid:.2f}")
    assert by_account(group(first, one).entry(one))["70001"] == f"{prepaid - 11900:.2f}"
    one = exported(one, first) if has_left else one
    other = final(3570 - prepaid, "S-2", day=LATER)
    assert by_account(*in_ledger(first, one, other)) == {
        "4260": "20000.00",
        "1576": "3800.00",
        "70001": "-23800.00",
    }
    assert flags(final(prepaid, "S-3", day=LATER), first, one, other) == ["deposit_not_found"]


def test_named_deposits_below_the_prepaid_amount_are_asked():
    first, last = deposit(), final(5000)
    assert flags(naming(last, first), first) == ["deposit_falls_short"]
    last = naming(last, first, "deposit_falls_short", FlagAnswer.CONFIRM, "3570.00 5000.00")
    assert by_account(*in_ledger(first, last)) == WHOLE_JOB


@pytest.mark.parametrize("kind", [DocumentKind.FINAL, DocumentKind.INVOICE])
def test_a_deposit_and_its_final_invoice_may_share_a_number(kind):
    assert by_account(*in_ledger(deposit(), final(3570, "A-1", kind))) == WHOLE_JOB


def test_an_invoice_that_adds_to_one_of_its_number_can_take_that_off():
    first = document(line(3000, "1518"), number="A-1", day=EARLIER)
    last = final(3570, "A-1", handling=answered("correction", FlagAnswer.ADDS))
    assert by_account(*in_ledger(first, last)) == WHOLE_JOB
