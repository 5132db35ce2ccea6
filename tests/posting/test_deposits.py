from dataclasses import replace
from decimal import Decimal

import pytest
from samples.documents import answered, by_account, by_role, document, group, line
from samples.related import CREDIT_NOTE, EARLIER, LATER, REPLACES, WHOLE_JOB, deposit, final, flags, in_ledger

from kontier.domain.entries import DocumentState
from kontier.domain.flags import FlagAnswer
from kontier.domain.invoice_details import DocumentKind

REST = answered("deposit_not_deducted", FlagAnswer.REST)


def exported_alone(subject):
    return replace(subject, sent=DocumentState.EXPORTED, exported_alone=True)


@pytest.mark.parametrize("account", ["1518", "4260"])
def test_a_deposit_becomes_cost_when_the_final_invoice_bills_the_rest(account):
    rest = document(line(7000, "4260"), refers_to=["A-1"], handling=REST)
    assert by_account(*in_ledger(deposit(account=account), rest)) == WHOLE_JOB


def test_a_deposit_for_another_order_stays_open():
    other = document(line(3000), handling=answered("deposit_not_deducted", FlagAnswer.SEPARATE))
    assert by_account(*in_ledger(deposit(), other))["1518"] == "3000.00"


@pytest.mark.parametrize("refers_to", [["A-1"], []])
def test_a_deposit_becomes_cost_when_a_line_on_the_cost_account_takes_it_off(refers_to):
    with_line = document(line(10000, "4260"), line(-3000, "4260"), refers_to=refers_to)
    assert by_account(*in_ledger(deposit(), with_line)) == WHOLE_JOB


def test_each_line_takes_off_one_of_two_equal_deposits():
    finals = [document(line(10000, "4260"), line(-3000, "4260"), number=number) for number in "12"]
    sums = by_account(*in_ledger(deposit(), deposit(number="A-2"), *finals))
    assert sums == {"4260": "20000.00", "1576": "3800.00", "70001": "-23800.00"}


def test_deposits_that_one_line_took_off_together_are_settled():
    deposits = deposit(1000), deposit(2000, "A-2")
    with_line = document(line(10000, "4260"), line(-3000, "4260"), refers_to=["A-1", "A-2"])
    assert by_account(*in_ledger(*deposits, with_line)) == WHOLE_JOB
    assert flags(final(1190, day=LATER), *deposits, with_line) == ["deposit_not_found"]


def test_a_final_invoice_exported_in_format_0001_has_taken_nothing_off():
    first, in_full = exported_alone(deposit()), exported_alone(final(3570, refers_to=["A-1"]))
    right = final(3570, "K-1", DocumentKind.CORRECTION, refers_to=["S-1", "A-1"], handling=REPLACES)
    assert by_account(*in_ledger(first, in_full, right))["70001"] == "-11900.00"
    details = {"prepaid": Decimal(-3570)}
    note = document(line(-10000, "4260"), refers_to=["S-1"], printed=CREDIT_NOTE, details=details)
    assert by_role(*in_ledger(first, in_full, note))["payable"] == "-3570.00"
    assert flags(deposit(), in_full) == ["deposit_too_late"]


@pytest.mark.parametrize("sent", [None, DocumentState.IN_LEDGER])
def test_a_shops_many_prepaid_invoices_leave_a_deposit_to_its_final_invoice(sent):
    paid = {"prepaid": Decimal(119)}
    orders = [document(line(100), number=str(number), details=paid, sent=sent) for number in range(1200)]
    last = final(3570, day=LATER)
    assert by_role(group(deposit(day=EARLIER), *orders, last).entry(last))["payable"] == "-8330.00"
