"""Fixtures for named users, in a folder and in a PostgreSQL database."""

import secrets

import pytest
from argon2 import PasswordHasher
from samples.ledger import small_firm
from sqlalchemy import make_url

from kontier import Books
from kontier.books.clients import users as users_module
from kontier.books.clients.users import Users
from kontier.store.client_registry import open_registry

PASSWORD = "drei grüne Äpfel"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(users_module, "_hasher", PasswordHasher(time_cost=1, memory_cost=64, parallelism=1))
    users_module._decoy_hash.cache_clear()


@pytest.fixture(params=["folder", "postgres"])
def firm_location(request, tmp_path):
    """Users belong to a whole database, so each test gets its own."""
    if request.param == "folder":
        yield str(tmp_path)
        return
    server = make_url(request.getfixturevalue("postgres_clients")()).difference_update_query(["client"])
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server.render_as_string(hide_password=False), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield server.set(database=name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def users(firm_location):
    """Anna is an admin, and Bruno works on alpha but not on beta."""
    registry = open_registry(firm_location)
    with Books(registry.location("alpha")) as alpha, Books(registry.location("beta")) as beta:
        small_firm(alpha)
        beta.imports.create_books()
    users = Users(registry)
    users.add("Anna", PASSWORD, admin=True)
    users.add("bruno", PASSWORD, clients=["ALPHA"])
    yield users
    registry.users_database.engine.dispose()
