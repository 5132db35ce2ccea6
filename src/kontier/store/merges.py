"""Merging two suppliers, and taking that back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from kontier.domain.invoice_details import InvoiceDetails
from kontier.domain.invoices import Invoice, Party
from kontier.store import bulk, references, state, suppliers
from kontier.store.suppliers import PARTY_FIELDS
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import aliases
from kontier.store.tables.ledger import suppliers as supplier_rows
from kontier.store.tables.matching import records

Alias = tuple[Party, int]
"""Another name or identifier of a supplier, with the file that brought it."""


@dataclass(frozen=True, slots=True)
class Merge:
    """Two suppliers as they were before `other` went into `kept`.

    `moved` has the ids of the other's rows, and `renamed` of those that held its name, both by table.
    Invoices and entries from the `next_ids` on arrived later.
    """

    kept_id: int
    kept: Party
    kept_aliases: list[Alias]
    other_id: int
    other: Party
    other_aliases: list[Alias]
    other_file_id: int
    moved: dict[str, list[int]]
    renamed: dict[str, list[int]]
    next_ids: dict[str, int]


def merge(connection: Connection, other_id: int, kept_id: int) -> Merge:
    """Make one supplier an alias of another, which takes the identifiers that it lacks."""
    (kept, _), (other, other_file_id) = (_party_and_file(connection, key) for key in (kept_id, other_id))
    before = Merge(
        kept_id,
        kept,
        aliases_of(connection, kept_id),
        other_id,
        other,
        aliases_of(connection, other_id),
        other_file_id,
        references.ids_holding(connection, references.supplier_keys(), other_id),
        references.ids_holding(connection, references.columns_holding("supplier"), other.name),
        {table.name: state.next_id(connection, table) for table in (invoices, entries)},
    )
    for column in references.supplier_keys():
        connection.execute(column.table.update().where(column == other_id).values({column: kept_id}))
    references.rename(connection, "supplier", {other.name: kept.name})
    connection.execute(supplier_rows.delete().where(supplier_rows.c.id == other_id))
    suppliers.add_aliases(connection, [(kept_id, other, 0)])
    filled = {name: getattr(kept, name) or getattr(other, name) for name in PARTY_FIELDS}
    suppliers.change(connection, {kept_id: Party(**filled)})
    return before


def restore(connection: Connection, merged: Merge, kept: Party, other: Party) -> None:
    """Bring the other supplier back under its id, with the rows and rules that it had."""
    fields = {name: getattr(other, name) for name in PARTY_FIELDS}
    connection.execute(
        supplier_rows.insert().values(id=merged.other_id, file_id=merged.other_file_id, **fields)
    )
    suppliers.change(connection, {merged.kept_id: kept})
    move(connection, merged.moved, merged.kept_id, merged.other_id)
    for column in references.columns_holding("supplier"):
        references.replace_in(
            connection, column, merged.renamed.get(column.table.name, ()), kept.name, other.name
        )


def move(connection: Connection, ids: Mapping[str, Sequence[int]], from_id: int, to_id: int) -> None:
    """Give rows, named by table and id, to another supplier. Those that have left `from_id` stay."""
    # A document may since have become a record of another, or the other way round. It keeps its id.
    document_ids = [*ids.get(invoices.name, ()), *ids.get(records.name, ())]
    ids = {**ids, invoices.name: document_ids, records.name: document_ids}
    for column in references.supplier_keys():
        references.replace_in(connection, column, ids.get(column.table.name, ()), from_id, to_id)
    state.start_new_epoch(connection)


def aliases_of(connection: Connection, supplier_id: int) -> list[Alias]:
    """A supplier's aliases."""
    query = select(*aliases.c["file_id", *PARTY_FIELDS]).where(aliases.c.supplier_id == supplier_id)
    return [(Party(*fields), file_id) for file_id, *fields in connection.execute(query)]


def put_aliases(connection: Connection, supplier_id: int, new: Iterable[Alias]) -> None:
    """Replace a supplier's aliases."""
    connection.execute(aliases.delete().where(aliases.c.supplier_id == supplier_id))
    suppliers.add_aliases(connection, [(supplier_id, party, file_id) for party, file_id in new])


def printed_sellers(connection: Connection, supplier_id: int, first_id: int = 0) -> dict[int, Party]:
    """By id, the seller that each of a supplier's documents and records prints, where that is kept."""
    sellers = {}
    query = select(*invoices.c["id", "details", "iban"]).where(invoices.c.details != "")
    for key, text, iban in connection.execute(query.where(*_from_on(invoices, supplier_id, first_id))):
        details = msgspec.json.decode(text, type=InvoiceDetails)
        if details.seller_name or details.seller_vat_id:
            sellers[key] = Party(details.seller_name, details.seller_vat_id, iban=iban)
    contents = select(*records.c["id", "content"]).where(*_from_on(records, supplier_id, first_id))
    return {
        key: replace(msgspec.json.decode(text, type=Invoice).supplier, country="")
        for key, text in connection.execute(contents)
    } | sellers


def entries_since(connection: Connection, supplier_id: int, first_id: int) -> dict[str, list[int]]:
    """By table, the ids of a supplier's journal entries from an id on, and of their stand-ins."""
    query = select(*entries.c["id", "stand_in_id"]).where(*_from_on(entries, supplier_id, first_id))
    rows = connection.execute(query).all()
    return {
        entries.name: [row.id for row in rows],
        invoices.name: [row.stand_in_id for row in rows if row.stand_in_id],
    }


def ids_in_ledger(connection: Connection, supplier_id: int) -> set[int]:
    """A supplier's documents that were exported, or that the journal books."""
    is_exported = exists().where(lines.c.invoice_id == invoices.c.id, lines.c.batch != 0)
    is_booked = exists().where(entries.c.invoice_id == invoices.c.id)
    query = select(invoices.c.id).where(invoices.c.supplier_id == supplier_id, is_exported | is_booked)
    return set(connection.scalars(query))


def first_files(connection: Connection, supplier_ids: Collection[int]) -> set[int]:
    """The files that first named these suppliers."""
    query = select(supplier_rows.c.file_id)
    return {row[0] for row in bulk.select_where_in(connection, query, supplier_rows.c.id, supplier_ids)}


def last_file(connection: Connection, supplier_ids: Collection[int]) -> int:
    """The latest file with a document or an entry of these suppliers, or 0."""
    return max(
        connection.scalar(select(func.max(table.c.file_id)).where(table.c.supplier_id.in_(supplier_ids))) or 0
        for table in (invoices, records, entries)
    )


def _party_and_file(connection: Connection, supplier_id: int) -> Alias:
    query = select(*supplier_rows.c["file_id", *PARTY_FIELDS]).where(supplier_rows.c.id == supplier_id)
    file_id, *fields = connection.execute(query).one()
    return Party(*fields), file_id


def _from_on(table: Table, supplier_id: int, first_id: int) -> list[ColumnElement[bool]]:
    return [table.c.supplier_id == supplier_id, table.c.id >= first_id]
