import pytest
from samples.ledger import add, history, small_firm

from kontier import Books
from kontier.domain.problems import ConflictError


@pytest.fixture
def finding(books):
    small_firm(books)
    add(books, history("X;2024-06-15;Telefon Muster AG;Mobilfunk;33.00;4650"))
    assert books.findings.open() is None
    audit = books.evaluation.audit(workers=1)
    books.findings.keep(audit)
    with Books(books.location) as reopened:
        kept = reopened.findings.open()
    assert (kept.findings, kept.cases, kept.names) == (audit.findings, audit.cases, audit.names)
    assert kept.at
    return audit.findings[0]


def test_rebooking_records_the_finding_and_the_account_that_the_line_left(books, finding):
    with pytest.raises(ConflictError):
        books.findings.rebook(finding.line.id, "4930")
    books.findings.rebook(finding.line.id, "4920", user="anna")
    (entry,) = books.review.trail(user="anna").items
    (shown,) = entry.advice.suggestions
    assert (entry.previous_account, entry.account) == ("4650", "4920")
    assert (shown.account, shown.probability, shown.evidence) == (
        "4920",
        finding.probability,
        finding.evidence,
    )
    assert not books.findings.open().findings


def test_rebooking_without_advice_records_no_suggestion(books, finding):
    books.review.decide(finding.line.id, "4920")
    assert not books.review.trail().items[0].advice.suggestions
    with pytest.raises(ConflictError):
        books.findings.confirm(finding.line.id)


def test_a_confirmation_is_a_step_that_can_be_undone(books, finding):
    books.findings.confirm(finding.line.id, user="anna")
    (entry,) = books.review.trail(line_id=finding.line.id).items
    assert (entry.action, entry.user, books.findings.open().findings) == ("confirm", "anna", ())
    books.review.undo(entry.step)
    assert books.findings.open().findings == (finding,)
