"""Expert rules that give a split, a treatment or a cost centre."""

from dataclasses import replace
from decimal import Decimal

import pytest
from samples.ledger import small_firm

from kontier import Line
from kontier.domain.coding import Part
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError
from kontier.domain.tax import TaxKind, TaxTreatment

PARTLY = TaxTreatment(TaxKind.DOMESTIC, deductible=Decimal("0.4"))
SPLIT = ExpertRule("4930", ("Handy",), coding=(Part(percent=Decimal(30)), Part("4920", treatment=PARTLY)))
STORED = (Part("4920", percent=Decimal(70), treatment=PARTLY), Part("4930", percent=Decimal(30)))


@pytest.fixture(autouse=True)
def line_ids(books):
    return small_firm(books)


def first_for(books, text):
    return books.suggestions.for_lines([Line("Neu", text, Decimal(50))])[0].suggestions[0]


def test_a_split_is_stored_under_its_largest_account_and_suggested_whole(books):
    rule = books.expert.add(SPLIT)
    assert (rule.account, rule.coding, books.expert.get(rule.id).rule) == ("4920", STORED, rule)
    assert tuple(replace(part, cost_centre=None) for part in first_for(books, "Handy").coding) == STORED


def test_a_cost_centre_alone_needs_no_coding(books):
    books.expert.add(ExpertRule("4930", ("Stift",), coding=(Part(cost_centre="K9"),)))
    assert (first_for(books, "Stift").cost_centre, first_for(books, "Stift").coding) == ("K9", ())


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_split_survives_the_table(books, form):
    rule = books.expert.add(SPLIT)
    exported = books.expert.export_table(form)
    assert books.expert.import_table(exported).unchanged == 1
    books.expert.remove(rule.id)
    assert [added.coding for added in books.expert.import_table(exported).added] == [STORED]


def test_closing_the_smaller_account_makes_the_rule_inactive(books):
    rule = books.expert.add(SPLIT)
    books.accounts.close("4930")
    assert not books.expert.get(rule.id).active
    assert not first_for(books, "Handy").coding


@pytest.mark.parametrize(
    ("coding", "code"),
    [
        ((Part(percent=Decimal(30)),), "expert.shares_not_whole"),
        ((Part(percent=Decimal(-30)), Part("4920")), "expert.share_out_of_range"),
        ((Part(amount=Decimal(30)), Part("4920")), "expert.part_fits_one_line"),
        ((Part("4920"),), "expert.account_not_in_split"),
        ((Part(percent=Decimal(30)), Part("1")), "account.not_in_chart"),
    ],
)
def test_an_unworkable_coding_is_refused(books, coding, code):
    with pytest.raises(InputError) as refusal:
        books.expert.add(replace(SPLIT, coding=coding))
    assert refusal.value.problem.code == code


def test_a_rule_drafted_from_a_split_line_has_its_shares(books, line_ids):
    books.review.split(line_ids[0], [Part("4920", Decimal(10)), Part("4930")])
    drafted = books.expert.draft(line_ids[0])
    assert [(part.account, part.percent) for part in drafted.coding] == [("4930", 75), ("4920", 25)]
