import datetime
from collections import Counter

import pytest
from samples.documents import answered, by_account, document, line
from samples.related import CREDIT_NOTE, LATER, exported, flags, in_ledger

from kontier.domain.coding import Part
from kontier.domain.periods import ServicePeriod

ACCRUED = Part("4964", accrual=ServicePeriod(datetime.date(2025, 12, 1), datetime.date(2027, 11, 30)))
LICENCE = exported(document(line(2400, ACCRUED), line(50, "4930")))


def note(*lines, day=LATER, **fields):
    return document(*lines, number="C-1", refers_to=["R-1"], printed=CREDIT_NOTE, day=day, **fields)


def released(entries):
    years = Counter()
    for entry in entries:
        for release in entry.releases:
            years[release.date.year] += release.amount
    return dict(years)


@pytest.mark.parametrize("amounts", [[-2400], [-2000, -400]])
def test_a_cancellation_takes_the_accrual_back(amounts):
    entries = in_ledger(LICENCE, note(*(line(amount, "4964") for amount in amounts), line(-50, "4930")))
    assert (by_account(*entries), released(entries)) == ({}, {2026: 0, 2027: 0})


def test_a_cancellation_in_the_next_year_takes_back_what_is_still_deferred():
    entries = in_ledger(LICENCE, note(line(-2400, "4964"), day=datetime.date(2026, 2, 1)))
    assert (by_account(entries[1])["4964"], released(entries)) == ("-1300.00", {2026: 1200, 2027: 0})


def test_a_partial_credit_is_asked():
    assert flags(note(line(-240, "4964")), LICENCE) == ["credit_not_accrued"]
    assert flags(note(line(-2400, "4900")), LICENCE) == ["credit_not_accrued"]
    assert released(in_ledger(LICENCE, note(line(-240, ACCRUED)))) == {2026: 1080, 2027: 990}
    confirmed = note(line(-240, "4964"), handling=answered("credit_not_accrued", subject="1"))
    assert by_account(*in_ledger(LICENCE, confirmed))["4964"] == "-140.00"


def test_a_credit_for_what_is_not_deferred_is_not_asked():
    assert flags(note(line(-20, "4930")), LICENCE) == []
    assert flags(note(line(-240, "4964"), day=datetime.date(2027, 3, 1)), LICENCE) == []
