"""People's verdicts that two records, a record and a journal entry, or two files' equal rows are the same."""

from enum import StrEnum

from sqlalchemy import Connection, func, select

from kontier.store.tables.matching import records, verdicts

Verdicts = dict[tuple[int, int], bool]


class VerdictKind(StrEnum):
    """What a verdict's two ids name. Of two records or files, the lower id comes first."""

    RECORDS = "records"
    ENTRY = "entry"
    FILES = "files"


def on_records(connection: Connection) -> Verdicts:
    """Whether they are the same, by pairs of record ids."""
    return _of_kind(connection, VerdictKind.RECORDS)


def on_files(connection: Connection) -> Verdicts:
    """Whether they overlap, by pairs of file ids."""
    return _of_kind(connection, VerdictKind.FILES)


def on_entries(connection: Connection) -> Verdicts:
    """Whether the entry books the document, by pairs of invoice id and entry id."""
    invoice_id = func.coalesce(records.c.invoice_id, verdicts.c.one_id)
    query = select(invoice_id, *verdicts.c["other_id", "same"]).outerjoin_from(
        verdicts, records, records.c.id == verdicts.c.one_id
    )
    rows = connection.execute(query.where(verdicts.c.kind == VerdictKind.ENTRY.value))
    return {(one, other): same for one, other, same in rows}


def linked_to(connection: Connection, entry_id: int) -> set[int]:
    """The ids of the records that a person has said an entry books."""
    return {
        one
        for (one, other), same in _of_kind(connection, VerdictKind.ENTRY).items()
        if same and other == entry_id
    }


def put(connection: Connection, kind: VerdictKind, pair: tuple[int, int], same: bool | None) -> bool | None:
    """Store a verdict, or with None take it back. Returns the one that stood before."""
    one, other = pair if kind is VerdictKind.ENTRY else sorted(pair)
    is_pair = (verdicts.c.kind == kind.value, verdicts.c.one_id == one, verdicts.c.other_id == other)
    before: bool | None = connection.scalar(select(verdicts.c.same).where(*is_pair))
    connection.execute(verdicts.delete().where(*is_pair))
    if same is not None:
        connection.execute(verdicts.insert().values(kind=kind.value, one_id=one, other_id=other, same=same))
    return before


def _of_kind(connection: Connection, kind: VerdictKind) -> Verdicts:
    query = select(*verdicts.c["one_id", "other_id", "same"]).where(verdicts.c.kind == kind.value)
    return {(one, other): same for one, other, same in connection.execute(query)}
