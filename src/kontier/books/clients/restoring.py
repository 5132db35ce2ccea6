"""Restoring a backup without forgetting the batches that went out after it was made."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from kontier.books.clients.standing import client_custody, require_client, why_no_client
from kontier.books.exporting.already_sent import AlreadySent
from kontier.books.exporting.client_folders import find_batches
from kontier.books.stores import open_store
from kontier.domain.exports import DEFAULT_FOLDER, Batch, BatchState, RestoreQuestion
from kontier.domain.files import Source
from kontier.domain.firm import is_url
from kontier.domain.problems import ConflictError, InputError, KontierError, StoreError
from kontier.domain.progress import Progress
from kontier.store import custody, exports, restored_batches
from kontier.store.client_registry import open_registry
from kontier.store.copying import copy, first_import
from kontier.store.custody import Custody, Standing
from kontier.store.database import FORMAT, Store
from kontier.store.restored_batches import BatchRecord
from kontier.store.state import get_setting, put_setting
from kontier.store.tables.schema import now

_LATER_BATCHES = "batches_after_backup"
_HIGHEST_NUMBER = 999_999

_Found = list[tuple[BatchRecord, Sequence[Source]]]


def restore(backup: Store, target: Store, progress: Progress) -> None:
    """Make the target a copy of the backup, with the later batches of the client's books and folders."""
    had_books = bool(target.stored_format())
    with backup.reading_backup() as source:
        saved = custody.get(source)
        if saved.standing is Standing.CLIENT:
            saved = replace(saved, origin=backup.place, copied_at=None)
        own = replace(saved, home=target.client, standing=Standing.CLIENT, restored_at=now())
        # Older books on PostgreSQL are locked while they are read, so they are not opened a second time.
        origin = "" if saved.origin == backup.place else _reachable(saved.origin, backup, target)
        found = _batches_at(origin, target, source)
        with target.overwriting() as connection:
            last_number = restored_batches.last_number(connection)
            if had_books and _is_same_client(source, connection):
                found += _batches_beyond(connection, source)
                own = _continuing(own, target, connection, source)
            copy(source, connection, progress)
            custody.put(connection, own)
            put_setting(connection, _LATER_BATCHES, None)
            take_over_batches(connection, found)
            beside = [Path(place).parent for place in (target.place, backup.place) if not is_url(place)]
            take_over_folders(connection, [Path(DEFAULT_FOLDER), *(path / DEFAULT_FOLDER for path in beside)])
            restored_batches.skip_numbers(connection, last_number)


def take_over_batches(connection: Connection, found: _Found) -> list[Batch]:
    """Add the batches that the books lack, mark their invoices as exported, and return those batches."""
    adopted = restored_batches.adopt(connection, found) if found else []
    AlreadySent(connection).record()
    if adopted:
        ids = {batch.id for batch in (*later_batches(connection), *adopted)}
        put_setting(connection, _LATER_BATCHES, sorted(ids))
    return adopted


def take_over_folders(connection: Connection, folders: Sequence[Path]) -> list[Batch]:
    """Like `take_over_batches`, for those in these folders and in all that the books have exported to."""
    own, known = custody.get(connection), {batch.at for batch in exports.list_batches(connection).items}
    return take_over_batches(
        connection, list(find_batches([*folders, *own.export_folders], own.lineage, known))
    )


def later_batches(connection: Connection) -> tuple[Batch, ...]:
    """The batches that the books have taken over since they were last restored."""
    ids = get_setting(connection, _LATER_BATCHES, list[int]) or ()
    return tuple(filter(None, (exports.by_id(connection, batch_id) for batch_id in ids)))


def question(store: Store, connection: Connection) -> RestoreQuestion | None:
    """What restored books cannot know by themselves, if anything."""
    own = custody.get(connection)
    if own.restored_at is None or own.standing is not Standing.CLIENT:
        return None
    in_use = (*(rival.name for rival in _rivals(store, own)), *filter(None, [_out_of_sight(store, own)]))
    return RestoreQuestion(own.copied_at, restored_batches.last_number(connection), in_use)


def resume(store: Store, last_batch: int, checked: bool, take_over: bool) -> None:
    """Take the answer to the `question`."""
    if not 0 <= last_batch <= _HIGHEST_NUMBER:
        raise InputError("backup.bad_batch_number", maximum=_HIGHEST_NUMBER)
    with store.reading() as connection:
        own = custody.get(connection)
    require_client(store, own)
    if own.restored_at is None:
        raise ConflictError("backup.nothing_to_resume")
    if (place := _out_of_sight(store, own)) and not take_over:
        raise ConflictError("backup.original_out_of_sight", place=place)
    for rival in _rivals(store, own):
        if not take_over:
            raise ConflictError("backup.original_in_use", place=rival.name)
        _retire(rival, store)
    with store.writing() as connection:
        take_over_folders(connection, ())
        if last_batch > (known := restored_batches.last_number(connection)) and not checked:
            raise ConflictError("backup.unknown_batches", first=known + 1)
        restored_batches.skip_numbers(connection, last_batch)
        custody.change(connection, restored_at=None, origin="")


def _retire(rival: Store, store: Store) -> None:
    """Take over other books' batches, and retire them.

    Read-only books cannot export anyway, and an older Kontier's may be a backup. Both stay as they are.
    """
    if rival.stored_format() == FORMAT:
        try:
            with rival.writing() as retiring, store.writing() as connection:
                take_over_batches(connection, _batches_beyond(retiring, connection))
                custody.change(retiring, standing=Standing.RETIRED, origin=store.place)
            return
        except StoreError as error:
            if error.problem.code != "store.read_only":
                raise
    with rival.reading_backup() as unchanged, store.writing() as connection:
        take_over_batches(connection, _batches_beyond(unchanged, connection))


def _is_same_client(first: Connection, second: Connection) -> bool:
    """The backups of an older Kontier have no lineage, but share their first import with the books."""
    if custody.get(first).lineage == custody.get(second).lineage:
        return True
    return (moment := first_import(first)) is not None and moment == first_import(second)


def _continuing(own: Custody, target: Store, replaced: Connection, source: Connection) -> Custody:
    """The custody of books that replace the client's. No question is left if those knew every batch."""
    before = custody.get(replaced)
    folders = tuple(dict.fromkeys((*own.export_folders, *before.export_folders)))
    own = replace(own, lineage=before.lineage, title=before.title, export_folders=folders)
    if why_no_client(target, before):
        return replace(own, origin=before.origin or own.origin)
    if restored_batches.last_number(replaced) < restored_batches.last_number(source):
        return own
    return replace(own, restored_at=before.restored_at, origin=before.origin)


def _batches_beyond(newer: Connection, older: Connection) -> _Found:
    """The batches that the older books lack, or do not know to be withdrawn."""
    known = {batch.at for batch in exports.list_batches(older).items}
    return [
        (restored_batches.record_of(newer, batch), exports.files_of(newer, batch.id))
        for batch in exports.list_batches(newer).items
        if batch.at not in known or batch.state is BatchState.WITHDRAWN
    ]


def _batches_at(location: str, target: Store, source: Connection) -> _Found:
    """The later batches of the books from which the backup was made, if they can be read."""
    if location:
        with suppress(KontierError), closing(open_store(location)) as original:
            there = original.stored_custody() if original.place != target.place else None
            if there and there.lineage == custody.get(source).lineage:
                with original.reading_backup() as connection:
                    return _batches_beyond(connection, source)
    return []


def _reachable(place: str, *stores: Store) -> str:
    """A location that opens the books at a place. Only a database that the user has named is contacted."""
    if not is_url(place):
        return place
    database, _, client = place.partition("?client=")
    for store in stores:
        if store.place.partition("?")[0] == database:
            with closing(open_registry(store.location)) as registry:
                return registry.location(client)
    return ""


def _out_of_sight(store: Store, own: Custody) -> str:
    """Where the backup was made, if that is a database which these books cannot look into."""
    return "" if _reachable(own.origin, store) else own.origin


def _rivals(store: Store, own: Custody) -> Iterator[Store]:
    """The same client's other books that are in use: beside these, or where the backup was made."""
    with closing(open_registry(store.location)) as registry:
        beside = [registry.location(b.name) for b in registry.listings() if b.custody.lineage == own.lineage]
    seen = {store.place}
    for location in filter(None, (*beside, _reachable(own.origin, store))):
        with closing(open_store(location)) as other:
            if other.place not in seen and (there := client_custody(other)) and there.lineage == own.lineage:
                seen.add(other.place)
                yield other
