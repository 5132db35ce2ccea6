"""Recording and reading imports, their files, and the files' original bytes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, exists, func, select

from kontier.domain.files import FileRole, Source
from kontier.domain.imports import Import, ImportedFile
from kontier.domain.stored import Page
from kontier.store import bulk
from kontier.store.searching import paged
from kontier.store.state import allocate_ids, as_json
from kontier.store.tables.imports import files, imports, originals, overwritten
from kontier.store.tables.schema import now
from kontier.store.tables.unreadable import IS_UNREAD, unreadable_files

_FILE_COLUMNS = ("id", "import_id", "name", "format", "role", "added", "known", "replaced")
_OWN_FILE = files.c.import_id == imports.c.id
_OWN_UNREADABLE = unreadable_files.c.import_id == imports.c.id
_IS_LISTED = exists().where(_OWN_FILE) | exists().where(_OWN_UNREADABLE, IS_UNREAD)


class NewFile(NamedTuple):
    """A file to record, its bytes if they are to be kept, and any stored file with the same bytes."""

    file: ImportedFile
    digest: str
    original: bytes | None
    copy_of: int = 0


class Overwrite(NamedTuple):
    """What a file changed in one row of a table: each column's value before and after."""

    file_id: int
    table: str
    key: str
    changes: Mapping[str, tuple[object, object]]


def add_import(connection: Connection, user: str) -> int:
    """Record a new import, and return its id."""
    (import_id,) = allocate_ids(connection, imports)
    connection.execute(imports.insert().values(id=import_id, at=now(), user=user))
    return import_id


def new_file_ids(connection: Connection, count: int) -> range:
    """Allocate ids for files that may be recorded."""
    return allocate_ids(connection, files, count)


def add_files(connection: Connection, new: Sequence[NewFile]) -> None:
    """Record files and keep their originals."""
    columns = bulk.columns_of([new_file.file for new_file in new], *_FILE_COLUMNS)
    columns |= {
        "role": [str(role or "") for role in columns["role"]],
        **bulk.columns_of(new, "digest", "copy_of"),
    }
    bulk.insert(connection, files, columns)
    with_original = [new_file for new_file in new if new_file.original is not None]
    contents: dict[str, list[Any]] = {
        "file_id": [new_file.file.id for new_file in with_original],
        "content": [new_file.original for new_file in with_original],
    }
    bulk.insert(connection, originals, contents)


def add_overwrites(connection: Connection, changes: Sequence[Overwrite]) -> None:
    """Record what files changed in existing rows."""
    columns = bulk.columns_of(changes, "file_id", "table", "key")
    bulk.insert(
        connection, overwritten, {**columns, "changes": [as_json(overwrite.changes) for overwrite in changes]}
    )


def by_digest(connection: Connection, digests: Iterable[str]) -> dict[str, list[ImportedFile]]:
    """The recorded files with these SHA-256 digests, by digest and oldest first."""
    by_content: dict[str, list[ImportedFile]] = {}
    query = select(*files.c[*_FILE_COLUMNS, "digest"]).where(files.c.copy_of == 0).order_by(files.c.id)
    for row in bulk.select_where_in(connection, query, files.c.digest, digests):
        by_content.setdefault(row.digest, []).append(_file_from_row(row))
    return by_content


def files_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, ImportedFile]:
    """The recorded files with these ids, by id."""
    return {
        row.id: _file_from_row(row)
        for row in bulk.select_where_in(connection, select(*files.c[_FILE_COLUMNS]), files.c.id, ids)
    }


def files_of(connection: Connection, import_id: int, offset: int, limit: int | None) -> Page[ImportedFile]:
    """An import's files in order."""
    query = select(*files.c[_FILE_COLUMNS]).where(files.c.import_id == import_id).order_by(files.c.id)
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_file_from_row, rows)), total, offset)


def waiting_scans(connection: Connection, offset: int, limit: int | None) -> Page[ImportedFile]:
    """The PDFs and scans whose invoices nobody has typed in, oldest first."""
    query = (
        select(*files.c[_FILE_COLUMNS]).where(files.c.role == "", files.c.copy_of == 0).order_by(files.c.id)
    )
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_file_from_row, rows)), total, offset)


def mark_entered(connection: Connection, file_id: int, lines: int) -> None:
    """Record that an invoice of this many lines was typed in from a file."""
    change = files.update().values(role=FileRole.INVOICES.value, added=files.c.added + lines)
    connection.execute(change.where(files.c.id == file_id))


def list_imports(connection: Connection, offset: int, limit: int | None) -> Page[Import]:
    """One page of the imports, newest first."""
    stored, unread = select().where(_OWN_FILE), select().where(_OWN_UNREADABLE, IS_UNREAD)
    first_names = (
        stored.add_columns(files.c.name).order_by(files.c.id).limit(1).scalar_subquery(),
        unread.add_columns(unreadable_files.c.name)
        .order_by(unreadable_files.c.id)
        .limit(1)
        .scalar_subquery(),
    )
    query = select(
        imports,
        stored.add_columns(func.count(files.c.id)).scalar_subquery(),
        func.coalesce(*first_names),
        stored.add_columns(func.coalesce(func.sum(files.c.added), 0)).scalar_subquery(),
        unread.add_columns(func.count(unreadable_files.c.id))
        .where(unreadable_files.c.dismissal == "")
        .scalar_subquery(),
    )
    rows, total = paged(connection, query.where(_IS_LISTED).order_by(imports.c.id.desc()), offset, limit)
    return Page(tuple(Import(*row) for row in rows), total, offset)


def has_import(connection: Connection, import_id: int) -> bool:
    """Whether this import has files, stored or unreadable."""
    return connection.scalar(select(imports.c.id).where(imports.c.id == import_id, _IS_LISTED)) is not None


def remove_unreadable(connection: Connection, import_id: int) -> int:
    """Forget an import's unreadable files. If it had no others it goes too, and their number is returned."""
    removed = connection.execute(unreadable_files.delete().where(unreadable_files.c.import_id == import_id))
    remove_empty_imports(connection)
    return 0 if has_import(connection, import_id) else removed.rowcount


def remove_empty_imports(connection: Connection) -> None:
    """Remove the imports that have no files left, stored or unreadable."""
    connection.execute(imports.delete().where(~exists().where(_OWN_FILE), ~exists().where(_OWN_UNREADABLE)))


def with_original(connection: Connection, file_ids: Iterable[int]) -> set[int]:
    """Those of these files whose bytes are kept."""
    return {
        row[0]
        for row in bulk.select_where_in(
            connection, select(originals.c.file_id), originals.c.file_id, file_ids
        )
    }


def original(connection: Connection, file_id: int) -> Source | None:
    """A file's name and bytes as imported, if they were kept."""
    has_its_bytes = (originals.c.file_id == files.c.id) | (originals.c.file_id == files.c.copy_of)
    query = (
        select(files.c.name, originals.c.content)
        .join_from(files, originals, has_its_bytes)
        .where(files.c.id == file_id)
    )
    row = connection.execute(query).first()
    return Source(*row) if row else None


def _file_from_row(row: Row[*tuple[Any, ...]]) -> ImportedFile:
    role = FileRole(row.role) if row.role else None
    return ImportedFile(row.id, row.import_id, row.name, row.format, role, row.added, row.known, row.replaced)
