import pytest
from samples.ledger import small_firm


@pytest.fixture
def ids(books):
    return small_firm(books)
