"""Suppliers' stored names for given ones, quickly enough to suggest while someone types."""

from collections.abc import Iterable

from kontier.books.importing.master_data import load_directory
from kontier.books.master_data.supplier_directory import SupplierDirectory
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.invoices import Party
from kontier.store import suppliers
from kontier.store.database import Store
from kontier.store.state import next_id, version
from kontier.store.tables.imports import files


class Spellings:
    """Keeps the directory of suppliers, which is slow to load, until it may have changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._directory: VersionedCache[SupplierDirectory] = VersionedCache()

    def names(self, parties: Iterable[Party]) -> dict[Party, str]:
        """Each party's name as an import would store it."""
        asked = set(parties)
        with self._store.reading() as connection:
            now = version(connection)
            stamp = now.identity, now.epoch, next_id(connection, files), suppliers.next_id(connection)
            # Any decision or export may set a creditor number, so asking by one needs today's directory.
            revision = now.revision if any(party.creditor for party in asked) else 0
            directory = self._directory.get((stamp, revision), lambda: load_directory(connection))
        return {party: directory.name_for(party) for party in asked}
