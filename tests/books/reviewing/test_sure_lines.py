from decimal import Decimal

import pytest
from samples.ledger import add, open_invoices, small_firm

from kontier.domain.coding import Part
from kontier.domain.knowledge import ExpertRule
from kontier.domain.problems import InputError


@pytest.fixture
def ids(books):
    return small_firm(books)


def test_exactly_the_shown_lines_are_accepted_once(books, ids):
    summary = books.review.sure()
    (group,) = summary.groups
    assert (group.accounts, group.amount, len(summary.tickets)) == (("4930",), Decimal("165.01"), 3)
    add(books, open_invoices("N3;2025-01-12;Telefon Muster AG;Mobilfunk;30.00", name="more.csv"))
    accepted = books.review.accept_shown(summary.tickets)
    assert [(stored.line.id, stored.coding, stored.line.tax_key) for stored in accepted.step.lines] == [
        (sure.line.id, sure.coding, "9") for sure in group.lines
    ]
    assert (accepted.left, len(books.review.sure().tickets)) == ((), 1)
    again = books.review.accept_shown(summary.tickets)
    assert (again.step.id, again.left) == (0, tuple(ids[:3]))


@pytest.mark.parametrize(("part", "still_sure"), [(Part("4920"), 0), (Part("4930", cost_centre="K7"), 3)])
def test_lines_that_would_now_get_another_coding_are_left(books, ids, part, still_sure):
    tickets = books.review.sure().tickets
    books.expert.add(ExpertRule(part.account, supplier="Papier Beispiel GmbH", coding=(part,)))
    assert len(books.review.sure().tickets) == still_sure
    assert books.review.accept_shown(tickets).left == tuple(ids[:3])
    assert books.review.queue().total == 4


def test_removed_lines_are_left_and_a_made_up_ticket_is_refused(books, ids):
    assert books.review.accept_shown(["99999-0123456789ab"]).left == (99999,)
    with pytest.raises(InputError, match="not the ticket"):
        books.review.accept_shown(["12"])


def test_the_whole_invoice_spares_postponed_lines(books, ids):
    books.review.postpone(ids[1], user="bea")
    step = books.review.decide(ids[0], "4930", whole_invoice=True, user="anna")
    assert [stored.line.id for stored in step.lines] == [ids[0], ids[2]]
