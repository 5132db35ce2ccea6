import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.exports import datev_client


@pytest.fixture
def client(books):  # noqa: F811
    datev_client(books)
    return books
