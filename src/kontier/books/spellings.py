"""Suppliers' stored names for typed ones, quickly enough to suggest while someone types."""

from collections.abc import Iterable

from kontier.books.importing.directory import Directory
from kontier.books.importing.master_data import load_directory
from kontier.books.remembering import Latest
from kontier.domain.invoices import Party
from kontier.store.database import Store
from kontier.store.state import next_id, version
from kontier.store.tables.imports import files


class Spellings:
    """Keeps the directory of suppliers, which is slow to load, until a file comes or the epoch changes."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._directory: Latest[Directory] = Latest()

    def stored_names(self, typed: Iterable[str]) -> dict[str, str]:
        """Each name as an import would store it."""
        with self._store.reading() as connection:
            now = version(connection)
            stamp = now.identity, now.epoch, next_id(connection, files)
            directory = self._directory.get(stamp, lambda: load_directory(connection))
        found = {name: directory.find(Party(name)) for name in typed}
        return {name: directory.parties[key].name if key else name for name, key in found.items()}
