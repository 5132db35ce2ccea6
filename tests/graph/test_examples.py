from decimal import Decimal

import pytest

from kontier.domain.problems import InputError, NotFoundError
from kontier.graph.examples import list_examples
from kontier.i18n.localizer import Localizer, activated


def example(books, name, **values):
    return books.graph.query(books.graph.example(name, values).sparql).rows


def test_the_papers_competency_questions(sweep):
    shared = example(sweep, "shared-topics")
    assert len(shared) == 9
    assert all("maintenance" in topics.split(", ") for _, _, topics in shared)
    assert len(example(sweep, "shared-topics", account="4930")) == 13
    assert example(sweep, "sellers-by-topic") == (("Clean Chimney", 9),)
    assert example(sweep, "sellers-by-topic", topic="Paper", account="4940") == (("Paper Example Ltd", 1),)


def test_the_accountants_examples(sweep):
    assert example(sweep, "accounts-by-topic", topic="Maintenance") == (
        ("5912", "Misc. Service", 9),
        ("4930", "Office", 1),
    )
    assert example(sweep, "account-totals")[0] == (2024, "4930", "Office", None, 14, Decimal(297))
    assert example(sweep, "largest-suppliers")[0] == ("Clean Chimney", None, 9, Decimal(720))
    assert [row[:3] for row in example(sweep, "booked-differently")] == [
        ("Paper Example Ltd", "copy paper", 14)
    ]
    assert [row[1:5] for row in example(sweep, "possible-duplicates")] == [
        ("2024-02-21", Decimal(7), None, 2)
    ]
    assert example(sweep, "unused-accounts") == (("9999", "Spare"),)
    assert len(sweep.graph.examples()) == 8


def test_a_parameter_stays_text(sweep):
    assert example(sweep, "shared-topics", account='" } \\1 \\u0022 #') == ()
    with pytest.raises(InputError, match=r'has no parameter "year"\. It has: topic'):
        sweep.graph.example("accounts-by-topic", {"year": "1"})
    with pytest.raises(NotFoundError, match="Choose one of: account-totals"):
        sweep.graph.example("../ontology")


def test_a_question_is_its_files_first_line_in_the_active_language():
    assert all(query.sparql.startswith(f"# {query.question}\n") for query in list_examples())
    with activated(Localizer("de")):
        assert list_examples()[0].question == "Wie viel wurde je Konto und Jahr gebucht?"
