"""Recording and reading the files that imports could not read."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select

from kontier.domain.files import Source
from kontier.domain.problems import Problem
from kontier.domain.stored import Page
from kontier.domain.unreadable import UnreadableFile
from kontier.store.searching import paged
from kontier.store.state import allocate_ids
from kontier.store.stored_problems import decode_problem, encode_problem
from kontier.store.tables.imports import imports
from kontier.store.tables.schema import now
from kontier.store.tables.unreadable import IS_UNREAD, unreadable_files

_FILES = (
    select(
        *unreadable_files.c[
            "id", "import_id", "name", "problem", "dismissal", "dismissed_by", "dismissed_at"
        ],
        imports.c.at,
        unreadable_files.c.content.is_not(None).label("is_kept"),
    )
    .join_from(unreadable_files, imports)
    .where(IS_UNREAD)
)


class Identity(NamedTuple):
    """What tells a file from others: its digest, or its name if it gave no bytes. The other is empty."""

    digest: str
    name: str


class Failure(NamedTuple):
    """An unreadable file to record, and its bytes if they are to be kept."""

    name: str
    digest: str
    problem: Problem
    content: bytes | None


def add(connection: Connection, import_id: int, failures: Sequence[Failure]) -> None:
    """Record an import's unreadable files."""
    ids = allocate_ids(connection, unreadable_files, len(failures))
    rows = [
        {
            **failure._asdict(),
            "id": new_id,
            "import_id": import_id,
            "problem": encode_problem(failure.problem),
        }
        for new_id, failure in zip(ids, failures, strict=True)
    ]
    connection.execute(unreadable_files.insert(), rows)


def ids_by_identity(connection: Connection) -> Mapping[Identity, int]:
    """The files that are still unread, dismissed ones included."""
    rows = connection.execute(select(*unreadable_files.c["id", "digest", "name"]).where(IS_UNREAD))
    return {Identity(row.digest, "" if row.digest else row.name): row.id for row in rows}


def mark_read(connection: Connection, unreadable_id: int, file_id: int) -> None:
    """Record the stored file that was read in its place. With 0, for none, it is forgotten."""
    change = unreadable_files.update().values(file_id=file_id) if file_id else unreadable_files.delete()
    connection.execute(change.where(unreadable_files.c.id == unreadable_id))


def set_problem(connection: Connection, unreadable_id: int, problem: Problem) -> None:
    """Record why the latest attempt failed."""
    _update(connection, unreadable_id, problem=encode_problem(problem))


def set_dismissal(connection: Connection, unreadable_id: int, reason: str, user: str) -> None:
    """Record who leaves a file out and why. An empty reason takes that back."""
    _update(
        connection, unreadable_id, dismissal=reason, dismissed_by=user, dismissed_at=now() if reason else None
    )


def list_files(
    connection: Connection, import_id: int, dismissed: bool | None, offset: int, limit: int | None
) -> Page[UnreadableFile]:
    """One page of the unread files, oldest first. An `import_id` of 0 and None set no condition."""
    query = _FILES.order_by(unreadable_files.c.id)
    if import_id:
        query = query.where(unreadable_files.c.import_id == import_id)
    if dismissed is not None:
        query = query.where(
            unreadable_files.c.dismissal != "" if dismissed else unreadable_files.c.dismissal == ""
        )
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(map(_from_row, rows)), total, offset)


def get(connection: Connection, unreadable_id: int) -> UnreadableFile | None:
    """One unread file."""
    row = connection.execute(_FILES.where(unreadable_files.c.id == unreadable_id)).first()
    return _from_row(row) if row else None


def content(connection: Connection, unreadable_id: int) -> Source | None:
    """A file's name and bytes, if they were kept."""
    query = select(*unreadable_files.c["name", "content"]).where(unreadable_files.c.id == unreadable_id)
    row = connection.execute(query).first()
    return Source(*row) if row and row.content is not None else None


def _update(connection: Connection, unreadable_id: int, **values: object) -> None:
    connection.execute(unreadable_files.update().where(unreadable_files.c.id == unreadable_id).values(values))


def _from_row(row: Row[*tuple[Any, ...]]) -> UnreadableFile:
    problem = decode_problem(row.problem, row.name)
    dismissal = row.dismissal, row.dismissed_by, row.dismissed_at
    return UnreadableFile(row.id, row.import_id, row.at, row.name, problem, bool(row.is_kept), *dismissal)
