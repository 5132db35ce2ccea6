import pytest
from samples.ledger import add, history, table, taught, totals

from kontier import Line

CHART = table("account;account_name", "0480;Geringwertige Wirtschaftsgüter", "4930;Bürobedarf")
MONITOR = "1;2025-01-10;Büro Beispiel;Monitor;200.50;480"


@pytest.mark.parametrize(
    "file, role", [(history(MONITOR), None), (totals("1;2025-01-10;Büro Beispiel;480;200.50"), "journal")]
)
def test_an_account_without_its_zero_is_the_charts(books, file, role):
    add(books, CHART)
    add(books, file, role=role)
    assert [line.account for line in taught(books)] == ["0480"]
    assert [account.number for account in books.accounts.list()] == ["0480", "4930"]


def test_a_later_chart_takes_such_an_account_over_until_it_is_undone(books):
    add(books, history(MONITOR))
    add(books, CHART)
    (advice,) = books.suggestions.for_lines([Line("Büro Beispiel", "Monitor")])
    assert advice.suggestions[0].account == "0480"
    books.imports.undo(2)
    assert [(account.number, account.closed) for account in books.accounts.list()] == [("480", False)]


def test_a_file_that_kept_its_zeros_means_another_account(books):
    add(books, CHART)
    add(books, history(MONITOR, "2;2025-01-11;Büro Beispiel;Regal;90.00;0480"))
    assert [line.account for line in taught(books)] == ["480", "0480"]
