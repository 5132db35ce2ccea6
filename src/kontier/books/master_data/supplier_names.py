"""Looking up the stored names of suppliers, quickly enough to suggest while someone types."""

from collections.abc import Iterable

from sqlalchemy import Connection

from kontier.books.master_data.supplier_directory import SupplierDirectory
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.invoices import Party
from kontier.store import suppliers
from kontier.store.database import Store
from kontier.store.state import next_id, version
from kontier.store.tables.imports import files


def load_directory(connection: Connection) -> SupplierDirectory:
    """The books' suppliers, ready to be searched and added to."""
    return SupplierDirectory(
        suppliers.parties(connection),
        suppliers.all_aliases(connection),
        suppliers.next_id(connection),
        suppliers.stated_aliases(connection),
    )


class SupplierNames:
    """Maps parties to stored supplier names. It caches the supplier directory, which is slow to load."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._directory: VersionedCache[SupplierDirectory] = VersionedCache()

    def names(self, parties: Iterable[Party]) -> dict[Party, str]:
        """Each party's name as an import would store it."""
        distinct = set(parties)
        with self._store.reading() as connection:
            now = version(connection)
            suppliers_version = (
                now.identity,
                now.epoch,
                next_id(connection, files),
                suppliers.next_id(connection),
            )
            # Any decision or export may set a creditor number, so asking by one needs today's directory.
            revision = now.revision if any(party.creditor for party in distinct) else 0
            directory = self._directory.get((suppliers_version, revision), lambda: load_directory(connection))
        return {party: directory.name_for(party) for party in distinct}
