"""What the predictor must do when the chart changes or a neighbour has books, through the whole product."""

from samples.ledger import add, history, open_invoices

from kontier import Books, Line
from kontier.domain.exports import ExportFormat, ExportOptions

TONER = Line("Büro Beispiel", "Toner")


def bought(books, account="4930"):
    add(books, history(*(f"{n};2025-01-1{n};Büro Beispiel;Toner;50.00;{account}" for n in range(5))))


def suggestions(books, line=TONER):
    return books.suggestions.for_lines([line], top=10)[0].suggestions


def test_suggestions_follow_a_renamed_and_then_renumbered_account(books):
    bought(books)
    assert suggestions(books)[0].account == "4930"
    books.accounts.rename("4930", "Büromaterial")
    assert [(suggestion.account, suggestion.name) for suggestion in suggestions(books)] == [
        ("4930", "Büromaterial")
    ]
    books.accounts.renumber("4930", "6815")
    (only,) = suggestions(books)
    assert (only.account, only.name) == ("6815", "Büromaterial")
    assert [evidence.correct for evidence in only.evidence if evidence.kind == "rule"][:1] == [5]


def test_a_neighbours_books_show_neither_in_accounts_nor_in_reasons(books, tmp_path):
    bought(books)
    assert suggestions(books)
    with Books(tmp_path / "other.kontier") as other:
        add(other, history("1;2025-01-10;Tank Fiktiv;Diesel;70.00;4530"))
        (advice,) = other.suggestions.for_lines([TONER], top=10)
    assert advice.unfamiliar
    assert [suggestion.account for suggestion in advice.suggestions] == ["4530"]
    assert "4930" not in repr(advice)


def test_a_leading_zero_stays_from_the_history_to_the_export(books):
    bought(books, "0480")
    add(books, open_invoices("9;2025-02-10;Büro Beispiel;Toner;50.00"))
    assert suggestions(books)[0].account == "0480"
    books.review.decide(6)
    books.exports.write(options=ExportOptions(ExportFormat.CSV))
    assert b",0480," in books.exports.files(1)[0].content
