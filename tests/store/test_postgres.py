import pytest
from samples.ledger import add, bookings, history

from kontier import Books
from kontier.domain.problems import StoreError
from kontier.store.client_registry import open_registry
from kontier.store.database import Store

TONER = history("1;2025-01-10;Büro Beispiel;Toner;50.00;4930")


def test_clients_in_one_database_share_nothing(postgres_clients):
    with Books(postgres_clients()) as one, Books(postgres_clients()) as other:
        add(one, TONER)
        other.imports.create_books()
        assert (bookings(other), other.accounts.list(), other.suppliers.list().total) == ([], [], 0)
        assert one._store.cache_folder != other._store.cache_folder


@pytest.mark.parametrize(
    "url, cause",
    [
        ("postgresql://anna:se@cret@127.0.0.1/books", "URL cannot be read"),
        ("postgresql://anna:cret@127.0.0.1:port/books", "URL cannot be read"),
        ("postgresql:/anna:cret@127.0.0.1/books", "URL cannot be read"),
        ("mysql://anna:cret@127.0.0.1/books", "in a file or in PostgreSQL"),
        ('postgresql://anna:cret@127.0.0.1/books?client=a"b&password=cret', "client's name cannot be used"),
    ],
)
@pytest.mark.parametrize("opening", [Store, open_registry])
def test_a_bad_url_is_refused_without_its_password(url, cause, opening):
    with pytest.raises(StoreError, match=cause) as refusal:
        opening(url)
    assert "cret" not in str(refusal.value)


def test_a_refused_login_is_reported_without_its_password(postgres_clients):
    from sqlalchemy import make_url

    url = make_url(postgres_clients()).set(username="nobody_here", password="secret").render_as_string(False)
    with Books(url) as books, pytest.raises(StoreError, match=r"PostgreSQL says: .*nobody_here") as refusal:
        books.accounts.list()
    assert "secret" not in str(refusal.value)
