import pytest
from samples.ledger import add, history, postings, taught, totals

from kontier.domain.accounts import Account
from kontier.domain.problems import ConflictError, InputError, NotFoundError


@pytest.fixture
def accounts(books):
    books.imports.create_books()
    books.accounts.add("0480", "Geringwertige Güter")
    books.accounts.add("4800", "Reparaturen", "Auch Wartung der Büromaschinen")
    books.accounts.add("4930", "Bürobedarf")
    return books.accounts


@pytest.mark.parametrize(
    "text, found",
    [
        ("480", ["4800", "0480"]),
        ("0480", ["0480"]),
        ("BUERO", ["4930", "4800"]),
        ("49 bedarf", ["4930"]),
        ("x", []),
    ],
)
def test_search_by_number_name_and_handbook(accounts, text, found):
    assert [account.number for account in accounts.search(text)] == found


def test_a_closed_account_is_not_offered_until_it_is_reopened(accounts):
    accounts.close("4930", successor="4800")
    assert accounts.search("4930") == []
    assert accounts.reopen("4930") == Account("4930", "Bürobedarf")


@pytest.mark.parametrize("successor", ["4800", "4930"])
def test_successors_cannot_go_round(accounts, successor):
    accounts.close("4930", successor="4800")
    with pytest.raises(InputError, match="leads to no open account"):
        accounts.close("4800", successor)


def test_learning_follows_a_new_number(books, accounts):
    add(books, history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930"))
    add(books, totals("2;2025-01-11;Büro Beispiel;4930;5.00"), role="journal")
    accounts.close("4800", successor="4930")
    assert accounts.renumber("4930", "6815") == Account("6815", "Bürobedarf")
    assert [line.account for line in taught(books)] == ["6815", "6815"]
    assert postings(books) == [("2", "6815", "5.00")]
    assert accounts.get("4930").successor == accounts.get("4800").successor == "6815"
    assert accounts.line_counts() == {"6815": 2}


def test_refusals(accounts):
    with pytest.raises(ConflictError, match="Account 4800 exists already"):
        accounts.renumber("4930", "4800")
    with pytest.raises(NotFoundError, match='There is no account "480"'):
        accounts.close("4930", "480")
    with pytest.raises(InputError, match="An account needs a number"):
        accounts.add(" ")
