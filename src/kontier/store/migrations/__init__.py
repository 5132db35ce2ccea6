"""Alembic's scripts, loaded only for books in an older format."""
