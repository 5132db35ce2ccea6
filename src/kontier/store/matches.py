"""The doubts that matching leaves: suspected duplicates, and files that may overlap."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from sqlalchemy import Connection, select

from kontier.matching.overlap import Overlap
from kontier.store.state import as_json
from kontier.store.tables.matching import doubtful_overlaps

OverlapKind = Literal["records", "journal"]


def put_overlaps(connection: Connection, kind: OverlapKind, doubtful: Iterable[Overlap]) -> None:
    """Replace the doubtful overlaps of records, or those of journal entries."""
    connection.execute(doubtful_overlaps.delete().where(doubtful_overlaps.c.kind == kind))
    rows = [
        {"kind": kind, "file_id": files[0], "other_file_id": files[1], "pairs": as_json(pairs)}
        for files, pairs, _ in doubtful
    ]
    if rows:
        connection.execute(doubtful_overlaps.insert(), rows)


def overlaps(connection: Connection, kind: OverlapKind) -> list[Overlap]:
    """The doubtful overlaps of records or of journal entries, by the ids of their files."""
    query = select(*doubtful_overlaps.c["file_id", "other_file_id", "pairs"])
    return sorted(
        Overlap((one, other), msgspec.json.decode(pairs, type=list[tuple[int, int]]), False)
        for one, other, pairs in connection.execute(query.where(doubtful_overlaps.c.kind == kind))
    )
