"""Places for books. Import the fixtures into a conftest.py to run its tests on both databases.

PostgreSQL takes part when KONTIER_TEST_POSTGRES holds the URL of a database that tests may write to.
"""

import os
import secrets

import pytest
from sqlalchemy import make_url

from kontier import Books


@pytest.fixture
def postgres_clients(tmp_path, monkeypatch):
    """A function that gives the URL of one more client without books."""
    if not (server := os.environ.get("KONTIER_TEST_POSTGRES")):
        pytest.skip("KONTIER_TEST_POSTGRES is not set")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    clients = []

    def new_client():
        clients.append(f"test_{secrets.token_hex(6)}")
        return (
            make_url(server).update_query_dict({"client": clients[-1]}).render_as_string(hide_password=False)
        )

    yield new_client
    import psycopg

    with psycopg.connect(server, autocommit=True) as connection:
        for client in clients:
            connection.execute(f"DROP SCHEMA IF EXISTS kontier_{client} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_clients")()
    return str(tmp_path / "books.kontier")


@pytest.fixture
def books(location):
    with Books(location) as opened:
        yield opened
