"""Whether books may export: they are a client's own, and know all batches that have gone out."""

from contextlib import closing, suppress
from pathlib import Path

from kontier.books.stores import open_store
from kontier.domain.problems import ConflictError, KontierError, Problem
from kontier.store.client_registry import open_registry
from kontier.store.custody import Custody, Standing
from kontier.store.database import Store


def why_no_client(store: Store, own: Custody) -> Problem | None:
    """What these books are instead of a client's own, if they are anything else."""
    if own.standing is Standing.BACKUP:
        return Problem("backup.is_backup", file=store.name)
    if own.standing is Standing.RETIRED:
        return Problem("backup.retired", file=store.name, place=own.origin)
    if own.home != store.client:
        with closing(open_registry(store.location)) as registry:
            if store.client not in registry.clients():
                return Problem("backup.is_copy", file=store.name)
    return None


def require_client(store: Store, own: Custody) -> None:
    """Refuse a backup, a plain copy and retired books."""
    if problem := why_no_client(store, own):
        raise ConflictError(problem)


def client_custody(store: Store) -> Custody | None:
    """The custody of a client's own books. None for any others, and for those that cannot be read."""
    with suppress(KontierError):
        if (own := store.stored_custody()) and not why_no_client(store, own):
            return own
    return None


def is_client_file(path: Path, lineage: str) -> bool:
    """Whether a file holds this client's own books."""
    with closing(open_store(str(path))) as store:
        own = client_custody(store)
    return own is not None and own.lineage == lineage
