"""Finding the documents and accounts that bear on suggestions beyond the lines' own fields."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, exists, func, select

from kontier.domain.invoices import Party
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource
from kontier.store.bulk import select_where_in
from kontier.store.invoices import PARTY_COLUMNS
from kontier.store.tables.documents import documents
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import suppliers
from kontier.store.tables.matching import suspicions


def with_own_facts(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """Those of these invoices that are printed, have totals or details, are suspected, or were handled."""
    has_facts = (
        invoices.c.source.in_([InvoiceSource.DOCUMENT.value, InvoiceSource.MANUAL.value])
        | (invoices.c.details != "")
        | invoices.c.gross.is_not(None)
        | exists().where(documents.c.invoice_id == invoices.c.id)
        | exists().where(suspicions.c.invoice_id == invoices.c.id)
    )
    rows = select_where_in(connection, select(invoices.c.id).where(has_facts), invoices.c.id, invoice_ids)
    return {row.id for row in rows}


def perhaps_superseded(connection: Connection, links: Iterable[str]) -> set[int]:
    """The invoices with open lines whose supplier has a settled correction, or a document so linked."""
    corrected = select(invoices.c.supplier_id).join_from(documents, invoices)
    linked = select(invoices.c.supplier_id).where(invoices.c.link.in_(list(links)))
    supplier_ids = {
        *connection.scalars(corrected.where(documents.c.settlements.contains('"correction'))),
        *connection.scalars(linked),
    }
    query = select(invoices.c.id).join_from(lines, invoices).where(lines.c.account == "")
    return {row.id for row in select_where_in(connection, query, invoices.c.supplier_id, supplier_ids)}


def supplier_named(connection: Connection, name: str) -> tuple[int, Party] | None:
    """The id and master data of the supplier with this stored name."""
    row = connection.execute(select(suppliers.c.id, *PARTY_COLUMNS).where(suppliers.c.name == name)).first()
    return (row.id, Party(*row[1:])) if row else None


def open_line_ids(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """These invoices' lines without an account."""
    query = select(lines.c.id).where(lines.c.account == "")
    return {row.id for row in select_where_in(connection, query, lines.c.invoice_id, invoice_ids)}


def training_counts(
    connection: Connection, accounts: Iterable[str], *, stand_ins: bool = True
) -> Counter[str]:
    """How many training lines each of these accounts has, with or without those made from the journal."""
    query = select(lines.c.account, func.count()).where(~lines.c.once).group_by(lines.c.account)
    if not stand_ins:
        query = query.where(lines.c.origin != Origin.JOURNAL.value)
    return Counter({row[0]: row[1] for row in select_where_in(connection, query, lines.c.account, accounts)})
