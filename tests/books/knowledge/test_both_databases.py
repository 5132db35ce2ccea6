import datetime
from decimal import Decimal

from samples.databases import location, postgres_clients  # noqa: F401
from samples.knowledge import chimney_sweep

from kontier import Books
from kontier.domain.knowledge import ExpertRule


def test_knowledge_is_kept_and_queried(location):  # noqa: F811
    with Books(location) as books:
        chimney_sweep(books)
        books.topics.block("paper")
        books.topics.add("4")
        books.topics.undo("paper")
        rule = ExpertRule(
            "5912", ("a b", "ü"), min_amount=Decimal("0.10"), valid_to=datetime.date(2030, 1, 2)
        )
        kept = books.expert.change(books.expert.add(ExpertRule("4930", ("x",))).id, rule)
        books.expert.remove(books.expert.add(ExpertRule("4930", ("y",))).id)
        assert [listed.rule for listed in books.expert.list()] == [kept]
        assert [topic.text for topic in books.topics.list(chosen=True).items] == ["4"]
        assert books.graph.query("SELECT ?line { ?line k:serviceDescriptionTopic topic:4 }").rows == (
            ("line:23",),
        )
