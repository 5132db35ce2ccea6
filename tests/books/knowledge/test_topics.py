import pytest
from samples.knowledge import chimney_sweep
from samples.ledger import add, history

from kontier import Books
from kontier.domain.knowledge import RuleFilter, Topic, TopicKind
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, NotFoundError, StoreError

DESCRIPTION, ISSUER = TopicKind


def listed(books, *arguments, **options):
    return [(topic.text, topic.lines) for topic in books.topics.list(*arguments, **options).items]


def test_listing_counts_booked_lines_and_keeps_the_sets_apart(books):
    chimney_sweep(books)
    assert listed(books, "paper", limit=3) == [("paper", 13), ("paper example", 13), ("paper", 12)]
    assert listed(books, "MAINT", "description", 9) == [
        ("maintenance", 10), ("maintenance service", 9), ("maintenance service stand", 9)
    ]  # fmt: skip
    assert listed(books, "chimney", DESCRIPTION) == listed(books, "baker") == []
    everything = books.topics.list(limit=None)
    assert books.topics.list(offset=3, limit=2).items == everything.items[3:5]
    assert books.topics.list(offset=999).total == everything.total == len(everything.items)


def test_blocking_and_undoing_reach_the_rules(books):
    chimney_sweep(books)
    rule_filter = RuleFilter(word="maintenance", kind="topic")
    before = books.rules.list(rule_filter)
    books.topics.block(" MAINTENANCE ")
    assert before.total and not books.rules.list(rule_filter).total
    assert books.topics.list("maintenance").items == (Topic(DESCRIPTION, "maintenance", 10, blocked=True),)
    books.topics.undo("Maintenance")
    assert books.rules.list(rule_filter) == before
    with pytest.raises(
        NotFoundError, match='The description topic "maintenance" was neither added nor blocked'
    ):
        books.topics.undo("maintenance")


def test_an_added_abbreviation_becomes_evidence(books):
    add(
        books,
        history(*(f"R{n};2024-01-{n + 1:02};F{n};Typ {'KV'[n % 2]};1.00;{4000 + n % 2}" for n in range(12))),
    )
    books.topics.add("V")
    books.topics.add("nowhere", "issuer")
    assert listed(books, chosen=True) == [("v", 6), ("nowhere", 0)]
    (advice,) = books.suggestions.for_lines([Line("Neu", "V")], method="rules")
    assert (advice.suggestions[0].account, advice.suggestions[0].evidence[0].correct) == ("4001", 6)


def test_bad_requests(books, tmp_path):
    books.imports.create_books()
    assert books.topics.list().total == books.rules.list().total == 0
    with pytest.raises(InputError, match='"--" has no letters or digits'):
        books.topics.block("--")
    with pytest.raises(InputError, match='"area" is not a valid choice'):
        books.topics.add("x", "area")
    with pytest.raises(InputError, match="cannot be negative"):
        books.topics.list(offset=-1)
    with Books(tmp_path / "typo") as missing, pytest.raises(StoreError, match="There are no books here"):
        missing.topics.block("toner")
    assert not (tmp_path / "typo").exists()
