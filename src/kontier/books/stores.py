"""Opening a client's store for the use cases."""

from sqlalchemy import Connection

from kontier.store.database import Store


def open_store(location: str) -> Store:
    """The store at a location. Older books are matched as soon as they are upgraded."""
    return Store(location, _match)


def _match(connection: Connection) -> None:
    from kontier.books.matching.doubts import review_matches

    review_matches(connection)
