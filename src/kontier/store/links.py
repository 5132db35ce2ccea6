"""Reading and writing the links between journal entries and invoices."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Double, bindparam, cast, exists, func, select

from kontier.domain.journal import PostingRole
from kontier.domain.stored import InvoiceSource
from kontier.store import bulk
from kontier.store.tables.exports import batch_entries
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.journal import entries, postings
from kontier.store.tables.ledger import suppliers

IS_COST = postings.c.role == PostingRole.EXPENSE.value


class EntryHead(NamedTuple):
    """The header and sums of an entry that books a cost. The sums are floats, good only for linking."""

    id: int
    supplier_id: int
    number: str
    date: datetime.date | None
    net: float
    gross: float
    foreign: float | None
    invoice_id: int | None
    stand_in_id: int | None


class InvoiceHead(NamedTuple):
    """The header and sums of an invoice that is not a stand-in."""

    id: int
    supplier_id: int
    number: str
    date: datetime.date | None
    net: float | None
    gross: float | None
    source: str
    link: str


def entry_heads(connection: Connection) -> list[EntryHead]:
    """Every entry with an expense row."""
    sums = (
        select(
            postings.c.entry_id,
            _float_sum(postings.c.amount),
            _float_sum(func.coalesce(postings.c.gross, postings.c.amount)),
            _float_sum(postings.c.foreign_amount),
        )
        .where(IS_COST)
        .group_by(postings.c.entry_id)
        .subquery()
    )
    query = select(
        *entries.c["id", "supplier_id", "number", "date"],
        *list(sums.c)[1:],
        *entries.c["invoice_id", "stand_in_id"],
    ).join(sums, sums.c.entry_id == entries.c.id)
    return sorted(map(EntryHead._make, connection.execute(query)))


def invoice_heads(connection: Connection, since: datetime.date, until: datetime.date) -> list[InvoiceHead]:
    """Every invoice of these days, or without a date, that an entry could book."""
    net = select(_float_sum(lines.c.amount)).where(lines.c.invoice_id == invoices.c.id).scalar_subquery()
    query = select(
        *invoices.c["id", "supplier_id", "number", "date"],
        net,
        cast(invoices.c.gross, Double),
        *invoices.c["source", "link"],
    ).where(
        invoices.c.source != InvoiceSource.JOURNAL.value,
        invoices.c.date.between(since, until) | invoices.c.date.is_(None),
    )
    return sorted(map(InvoiceHead._make, connection.execute(query)))


def exported_ids(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """The ids among these whose invoice has gone out in a batch."""
    query = select(lines.c.invoice_id).where(lines.c.batch != 0)
    return {row[0] for row in bulk.select_where_in(connection, query, lines.c.invoice_id, invoice_ids)}


def numbers_of_deferred(connection: Connection) -> dict[int, str]:
    """By id, the numbers of the invoices whose exported entry has releases."""
    query = select(*invoices.c["id", "number"]).join_from(batch_entries, invoices)
    return dict(connection.execute(query.where(batch_entries.c.entry.contains('"releases":[{'))).all())


def set_invoices(connection: Connection, links: Mapping[int, int | None]) -> None:
    """Store which invoice each of these entries books."""
    _update_entries(connection, "invoice_id", links)


def set_stand_ins(connection: Connection, links: Mapping[int, int | None]) -> None:
    """Store the stand-in invoice through which each of these entries is learned from."""
    _update_entries(connection, "stand_in_id", links)


def entries_by_invoice(
    connection: Connection, invoice_ids: Iterable[int] | None = None
) -> dict[int, list[int]]:
    """The entries of these invoices, or of all that have any and are not wholly booked history."""
    query = select(*entries.c["invoice_id", "id"])
    if invoice_ids is None:
        not_history = select(lines.c.invoice_id).where(lines.c.origin != "history")
        rows = list(connection.execute(query.where(entries.c.invoice_id.in_(not_history))))
    else:
        rows = list(bulk.select_where_in(connection, query, entries.c.invoice_id, invoice_ids))
    grouped = defaultdict(list)
    for invoice_id, entry_id in sorted(map(tuple, rows)):
        grouped[invoice_id].append(entry_id)
    return dict(grouped)


def creditors_booked(connection: Connection) -> dict[int, str]:
    """For each supplier without a creditor, the creditor that the ledger last booked its invoices to."""
    issuer, creditor = suppliers.alias(), suppliers.alias()
    # A line on one of the entry's accounts shows that the link is no accident of number and date.
    agrees = exists().where(
        lines.c.invoice_id == invoices.c.id,
        postings.c.entry_id == entries.c.id,
        lines.c.account == postings.c.account,
    )
    query = (
        select(issuer.c.id, creditor.c.creditor)
        .join_from(entries, invoices, entries.c.invoice_id == invoices.c.id)
        .join(issuer, issuer.c.id == invoices.c.supplier_id)
        .join(creditor, creditor.c.id == entries.c.supplier_id)
        .where(issuer.c.creditor == "", issuer.c.name != "", creditor.c.creditor != "", agrees)
        .order_by(entries.c.date.nulls_first(), entries.c.id)
    )
    return dict(connection.execute(query).all())


def currencies_booked_as_billed(connection: Connection) -> list[str]:
    """The currencies of the latest invoices whose entry has their net amount."""
    billed = select(_float_sum(lines.c.amount)).where(lines.c.invoice_id == invoices.c.id).scalar_subquery()
    booked = (
        select(_float_sum(postings.c.amount))
        .where(postings.c.entry_id == entries.c.id, IS_COST)
        .scalar_subquery()
    )
    query = (
        select(invoices.c.currency)
        .join(entries, entries.c.invoice_id == invoices.c.id)
        .where(invoices.c.currency != "", func.abs(billed - booked) < 0.05)
    )
    return list(connection.scalars(query.order_by(invoices.c.id.desc()).limit(100)))


def _float_sum(amounts: ColumnElement[Any]) -> ColumnElement[float]:
    return func.sum(cast(amounts, Double)).label(None)


def _update_entries(connection: Connection, column: str, links: Mapping[int, int | None]) -> None:
    if links:
        change = entries.update().where(entries.c.id == bindparam("entry"))
        connection.execute(change, [{"entry": entry, column: target} for entry, target in links.items()])
