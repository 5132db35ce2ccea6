"""The record of imports, their files and originals."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, func, select

from kontier.domain.files import FileRole, Source
from kontier.domain.imports import Import, ImportedFile
from kontier.domain.stored import Page
from kontier.store import bulk
from kontier.store.searching import paged
from kontier.store.state import allot, as_json
from kontier.store.tables.imports import files, imports, originals, overwritten, repeats
from kontier.store.tables.schema import now

_FILE = ("id", "import_id", "name", "format", "role", "added", "known", "replaced")


class NewFile(NamedTuple):
    """A file to record, and its bytes if they are to be kept."""

    file: ImportedFile
    digest: str
    original: bytes | None


class Overwrite(NamedTuple):
    """What a file changed in one row of a table: each column's value before and after."""

    file_id: int
    table: str
    key: str
    changes: Mapping[str, tuple[object, object]]


def begin(connection: Connection, user: str) -> int:
    """Record a new import."""
    (import_id,) = allot(connection, imports)
    connection.execute(imports.insert().values(id=import_id, at=now(), user=user))
    return import_id


def new_file_ids(connection: Connection, many: int) -> range:
    """Ids for files that may be recorded."""
    return allot(connection, files, many)


def add_files(connection: Connection, new: Sequence[NewFile]) -> None:
    """Record files and keep their originals."""
    columns = bulk.columns_of([each.file for each in new], *_FILE)
    columns |= {
        "role": [str(role or "") for role in columns["role"]],
        "digest": [each.digest for each in new],
    }
    bulk.insert(connection, files, columns)
    kept = [each for each in new if each.original is not None]
    contents: dict[str, list[Any]] = {
        "file_id": [e.file.id for e in kept],
        "content": [e.original for e in kept],
    }
    bulk.insert(connection, originals, contents)


def add_repeats(connection: Connection, held: Sequence[tuple[int, int]]) -> None:
    """Record (file, line) pairs where a file held a line that another had brought."""
    if held:
        bulk.insert(
            connection, repeats, dict(zip(("file_id", "line_id"), zip(*held, strict=True), strict=True))
        )


def add_overwrites(connection: Connection, changes: Sequence[Overwrite]) -> None:
    """Record what files changed in existing rows."""
    columns = bulk.columns_of(changes, "file_id", "table", "key")
    bulk.insert(connection, overwritten, {**columns, "changes": [as_json(each.changes) for each in changes]})


def by_digest(connection: Connection, digests: Iterable[str]) -> dict[str, list[ImportedFile]]:
    """The recorded files with these contents, oldest first."""
    found: dict[str, list[ImportedFile]] = {}
    query = select(*files.c[*_FILE, "digest"]).order_by(files.c.id)
    for row in bulk.among(connection, query, files.c.digest, digests):
        found.setdefault(row.digest, []).append(_file(row))
    return found


def files_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, ImportedFile]:
    """These files."""
    return {row.id: _file(row) for row in bulk.among(connection, select(*files.c[_FILE]), files.c.id, ids)}


def files_of(connection: Connection, import_id: int, offset: int, limit: int | None) -> Page[ImportedFile]:
    """An import's files in order."""
    query = select(*files.c[_FILE]).where(files.c.import_id == import_id).order_by(files.c.id)
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_file, rows)), total, offset)


def waiting(connection: Connection, offset: int, limit: int | None) -> Page[ImportedFile]:
    """The PDFs and scans whose invoices nobody has typed in, oldest first."""
    query = select(*files.c[_FILE]).where(files.c.role == "").order_by(files.c.id)
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_file, rows)), total, offset)


def mark_entered(connection: Connection, file_id: int, lines: int) -> None:
    """Record that an invoice of this many lines was typed in from a file."""
    change = files.update().values(role=FileRole.INVOICES.value, added=files.c.added + lines)
    connection.execute(change.where(files.c.id == file_id))


def listed(connection: Connection, offset: int, limit: int | None) -> Page[Import]:
    """Imports, newest first."""
    totals = (func.count(files.c.id), func.min(files.c.id).label("first"), func.sum(files.c.added))
    query = select(imports, *totals).join_from(imports, files).group_by(imports.c.id)
    rows, total = paged(connection, query.order_by(imports.c.id.desc()), offset, limit)
    firsts = files_by_id(connection, [row.first for row in rows])
    items = (
        Import(key, at, user, many, firsts[first].name, added) for key, at, user, many, first, added in rows
    )
    return Page(tuple(items), total, offset)


def original(connection: Connection, file_id: int) -> Source | None:
    """A kept file, as it came."""
    query = select(files.c.name, originals.c.content).join_from(files, originals).where(files.c.id == file_id)
    row = connection.execute(query).first()
    return Source(*row) if row else None


def _file(row: Row[*tuple[Any, ...]]) -> ImportedFile:
    role = FileRole(row.role) if row.role else None
    return ImportedFile(row.id, row.import_id, row.name, row.format, role, row.added, row.known, row.replaced)
