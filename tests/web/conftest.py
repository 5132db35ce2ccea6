import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.ledger import small_firm
from samples.server import serving


@pytest.fixture
def api(books, location):  # noqa: F811
    """An HTTP client for one client's API, on a small firm's books in either database."""
    lines = small_firm(books)
    with serving(location) as server, server.http(client=server.default_client) as http:
        http.lines, http.server = list(lines), server
        yield http
