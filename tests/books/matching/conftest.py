from samples.databases import books, location, postgres_clients  # noqa: F401
