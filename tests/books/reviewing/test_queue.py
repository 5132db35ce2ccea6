"""The queue keeps its order between calls, and must still follow every change."""

import pytest
from samples.ledger import add, open_invoices, small_firm, totals

from kontier import Books
from kontier.books.suggesting.suggestions import Suggestions
from kontier.domain.knowledge import ExpertRule


@pytest.fixture
def crowded(tmp_path):
    """304 open lines: 100 alike from a stranger, and 200 that are sure."""
    with Books(tmp_path / "crowded.kontier") as books:
        small_firm(books)
        strange = (f"Z{n};2025-02-01;Quax;Xylophon;{n + 1}.00" for n in range(100))
        known = (f"T{n};2025-02-01;Telefon Muster AG;Mobilfunk;{n + 1}.00" for n in range(200))
        add(books, open_invoices(*strange, *known, name="more.csv"))
        books.review.queue(limit=1)
        yield books


def ids(page):
    return [item.line_id for item in page.items]


def test_the_next_line_is_found_without_advising_all(crowded, monkeypatch):
    asked, original = [], Suggestions.for_lines
    monkeypatch.setattr(
        Suggestions, "for_lines", lambda self, lines: asked.extend(lines) or original(self, lines)
    )
    crowded.review.decide(ids(crowded.review.queue(offset=303, limit=1))[0])
    assert crowded.review.queue(limit=1).total == 303 and len(asked) < 60


def test_the_page_shows_todays_advice_after_a_correction(crowded):
    xylophone = next(
        item for item in crowded.review.queue(limit=9).items if item.line.line.supplier == "Quax"
    )
    crowded.review.decide(xylophone.line.line.id, "4650")
    head = crowded.review.queue(limit=3).items
    with Books(crowded.location) as afresh:
        exact = afresh.review.queue().items
    assert head[0].line == exact[0].line and head[0].line.line.description == "Aquarium"
    assert [item.advice.suggestions[0].account for item in head[1:]] == ["4650", "4650"]


def test_paging_after_a_decision_gives_each_line_once(crowded):
    crowded.review.decide(ids(crowded.review.queue(offset=50, limit=1))[0], "4650")
    seen = [
        line_id
        for offset in range(0, 303, 25)
        for line_id in ids(crowded.review.queue(offset=offset, limit=25))
    ]
    assert len(set(seen)) == len(seen) == 303


def test_a_change_to_the_knowledge_orders_everything_anew(crowded):
    crowded.expert.add(ExpertRule("4650", supplier="Quax"))
    paged = [
        line_id
        for offset in (0, 1)
        for line_id in ids(crowded.review.queue(offset=offset, limit=303 * offset or 1))
    ]
    with Books(crowded.location) as afresh:
        assert paged == ids(afresh.review.queue())


def test_a_line_that_the_journal_books_is_never_accepted_unseen(crowded):
    add(crowded, totals("T50;2025-02-01;Telefon Muster AG;4650;51.00"), role="journal")
    accepted = {stored.line.invoice for stored in crowded.review.accept_sure().lines}
    assert "T51" in accepted and "T50" not in accepted
