"""The books in SQL: tables, migrations and queries."""
