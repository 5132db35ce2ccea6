import pytest
from samples.knowledge import COLUMNS, chimney_sweep
from samples.ledger import add, table

from kontier import Books


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    with Books(tmp_path_factory.mktemp("sweep") / "books") as books:
        chimney_sweep(books)
        twice = "2024-02-21;1000;Paper Example Ltd;Copy paper;7.00"
        add(books, table(COLUMNS, f"A;{twice};4930", f"B;{twice};4940"))
        books.accounts.add("9999", "Spare")
        yield books
