"""What only callers from Python can get wrong."""

import pytest
from samples.ledger import history, small_firm

from kontier import Firm, Line
from kontier.domain.problems import InputError
from kontier.domain.stored import LineFilter


def test_an_unknown_option_is_refused_with_the_known_ones(books):
    small_firm(books)
    calls = {
        "method": lambda: books.suggestions.for_lines([Line("Firma")], method="x"),
        "enrichment": lambda: books.suggestions.explain(1, enrich="x"),
        "period": lambda: books.review.acceptance("x"),
        "solver": lambda: books.reconciliation.run("x"),
        "status": lambda: books.reconciliation.invoices("x"),
        "state": lambda: books.lines.find(LineFilter("x")),
        "role": lambda: books.imports.add(history(), "x"),
        "date order": lambda: books.imports.add(history(), date_order="x"),
        "decimal mark": lambda: books.imports.add(history(), decimal_mark="x"),
        "graph format": lambda: books.graph.stream("x"),
    }
    for call in calls.values():
        with pytest.raises(InputError, match=r'^"x" is not a valid choice. Choose .* or '):
            call()
    with pytest.raises(InputError, match="Choose default or astar"):
        Firm(books.location).reconcile("x")


def test_a_state_may_be_given_as_text(books):
    ids = small_firm(books)
    books.review.postpone(ids[3])
    assert [item.line_id for item in books.review.queue(LineFilter("postponed")).items] == [ids[3]]
