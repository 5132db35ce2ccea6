import pytest
from samples.databases import books, location, postgres_clients  # noqa: F401
from samples.ledger import small_firm
from samples.server import serving

from kontier import Books


@pytest.fixture
def api(books, location):  # noqa: F811
    """An HTTP client for one client's API, on a small firm's books in either database."""
    lines = small_firm(books)
    with serving(location) as server, server.http(client=server.preferred) as http:
        http.lines, http.server = list(lines), server
        yield http


@pytest.fixture
def folder(tmp_path):
    """Two clients: alpha with a history and four open lines, beta empty."""
    with Books(tmp_path / "alpha.kontier") as alpha, Books(tmp_path / "beta.kontier") as beta:
        small_firm(alpha)
        beta.imports.create_books()
    return tmp_path
