import pytest
from samples.ledger import small_firm

from kontier.domain.problems import InputError


def test_a_negative_limit_is_refused_rather_than_counted_from_the_end(books):
    ids = small_firm(books)
    rule = books.suggestions.explain(ids[0]).rules[0].rule
    for call in (
        lambda: books.accounts.search("", -1),
        lambda: books.suggestions.explain(ids[0], limit=-1),
        lambda: books.suggestions.postings(rule.conditions, rule.account, offset=-1),
    ):
        with pytest.raises(InputError, match="cannot be negative"):
            call()
