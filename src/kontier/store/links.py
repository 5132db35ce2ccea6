"""Reading and writing the links between journal entries and invoices."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Double, case, cast, exists, func, select

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.journal import PostingRole
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource
from kontier.matching.heads import Head, in_cents
from kontier.store import bulk
from kontier.store.tables.exports import batch_entries
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import COUNTS, entries, postings
from kontier.store.tables.ledger import suppliers
from kontier.store.tables.reconciliation import outcomes

IS_COST = postings.c.role == PostingRole.EXPENSE.value
_IS_REAL = COUNTS & (entries.c.record_id == 0)
_SIBLING = entries.alias()
# What a history says of an invoice counts only as long as no journal does.
_IS_BEST = (entries.c.record_id == 0) | ~exists().where(
    _SIBLING.c.invoice_id == entries.c.invoice_id, _SIBLING.c.record_id == 0
)
_OF_RECEIVED = lines.c.invoice_id.in_(select(invoices.c.id).where(IS_RECEIVED))
_SOURCES = {source.value: source for source in InvoiceSource}
_KINDS = {"": DocumentKind.INVOICE} | {kind.value: kind for kind in DocumentKind}
_ENTRY_HEADER = entries.c["id", "supplier_id", "number", "date"]
_NET, _GROSS = (
    select(func.sum(cast(lines.c.amount, Double)))
    .where(lines.c.invoice_id == invoices.c.id)
    .scalar_subquery(),
    cast(invoices.c.gross, Double),
)


class EntryLinks(NamedTuple):
    """The invoice that an entry books, or else its stand-in."""

    invoice_id: int | None
    stand_in_id: int | None


class LinkedSums(NamedTuple):
    """A received invoice with its entries, and the last of their files. `amounts` are as in a `Head`."""

    number: str
    amounts: tuple[int, ...]
    file_id: int
    entry_ids: list[int]


def entry_heads(connection: Connection) -> list[Head]:
    """Every entry that books a cost, or failing that a debt to a supplier, such as import VAT alone.

    One that was made from a history's rows has that as its source.
    """
    amounts = (
        postings.c.amount,
        func.coalesce(postings.c.gross, postings.c.amount),
        postings.c.foreign_amount,
    )
    is_payable = postings.c.role == PostingRole.PAYABLE.value
    sums = (
        select(
            postings.c.entry_id,
            *(_float_sum(case((IS_COST, amount))) for amount in amounts),
            _float_sum(case((is_payable, postings.c.amount))),
        )
        .where(IS_COST | is_payable)
        .group_by(postings.c.entry_id)
        .subquery()
    )
    query = select(*_ENTRY_HEADER, *list(sums.c)[1:], entries.c.record_id).join(
        sums, sums.c.entry_id == entries.c.id
    )
    return [
        Head(
            key,
            supplier,
            number,
            date,
            in_cents(net, gross, foreign, payable and -payable) if net is not None else in_cents(-payable),
            InvoiceSource.HISTORY if record_id else InvoiceSource.JOURNAL,
        )
        for key, supplier, number, date, net, gross, foreign, payable, record_id in map(
            tuple, connection.execute(query.where(COUNTS))
        )
    ]


def other_entry_heads(connection: Connection, *, transfers: bool) -> list[Head]:
    """The numbered entries without cost and debt: those that may be transfers, or else the rest."""
    roles = (PostingRole.EXPENSE.value, PostingRole.PAYABLE.value)
    own = postings.c.entry_id == entries.c.id
    moves = exists().where(own, postings.c.role == PostingRole.OTHER.value)
    query = select(*_ENTRY_HEADER).where(
        _IS_REAL,
        entries.c.number != "",
        ~exists().where(own, postings.c.role.in_(roles)),
        moves if transfers else ~moves,
    )
    return [
        Head(key, supplier, number, date, (0,))
        for key, supplier, number, date in connection.execute(query).all()
    ]


def entry_links(connection: Connection) -> dict[int, EntryLinks]:
    """The links of the files' entries that have any, by their ids."""
    query = select(*entries.c["id", "invoice_id", "stand_in_id"]).where(
        entries.c.record_id == 0,
        entries.c.part_of == 0,
        entries.c.invoice_id.is_not(None) | entries.c.stand_in_id.is_not(None),
    )
    return {
        key: EntryLinks(invoice_id, stand_in_id) for key, invoice_id, stand_in_id in connection.execute(query)
    }


def entry_texts(connection: Connection, ids: Iterable[int]) -> dict[int, list[str]]:
    """The booking texts of these entries' costs."""
    texts = defaultdict(list)
    query = select(*postings.c["entry_id", "text"]).where(IS_COST, postings.c.text != "")
    for entry_id, text in bulk.select_where_in(connection, query, postings.c.entry_id, ids):
        texts[entry_id].append(text)
    return texts


def invoice_heads(
    connection: Connection, since: datetime.date, until: datetime.date, also: Collection[int]
) -> list[Head]:
    """Every invoice of these days or without a date, and those with the ids `also`. Stand-ins are none."""
    query = (
        select(*invoices.c["id", "supplier_id", "number", "date", "source", "link"])
        .add_columns(_NET, _GROSS)
        .where(
            invoices.c.source != InvoiceSource.JOURNAL.value,
            invoices.c.date.between(since, until) | invoices.c.date.is_(None) | invoices.c.id.in_(also),
        )
    )
    return [
        Head(
            key,
            supplier,
            number,
            date,
            in_cents(net, gross),
            _SOURCES[source],
            kind=_KINDS[kind],
        )
        for key, supplier, number, date, source, kind, net, gross in connection.execute(query).all()
    ]


def linked_invoices(connection: Connection) -> dict[int, LinkedSums]:
    """The received invoices that have entries, by id."""
    columns = (*invoices.c["id", "number", "file_id"], _NET, _GROSS, *entries.c["id", "file_id"])
    query = select(*list(columns))
    query = query.join_from(entries, invoices, entries.c.invoice_id == invoices.c.id)
    linked: dict[int, LinkedSums] = {}
    rows = connection.execute(query.where(IS_RECEIVED, _IS_BEST).order_by(entries.c.id)).all()
    for key, number, file_id, net, gross, entry_id, entry_file_id in rows:
        *_, last_file_id, entry_ids = linked.get(key) or (file_id, [])
        linked[key] = LinkedSums(
            number, in_cents(net, gross), max(last_file_id, entry_file_id), [*entry_ids, entry_id]
        )
    return linked


def exported_ids(connection: Connection) -> set[int]:
    """The invoices that have gone out in a batch."""
    return set(connection.scalars(select(lines.c.invoice_id).where(lines.c.batch != 0, _OF_RECEIVED)))


def confirmed_ids(connection: Connection) -> set[int]:
    """The invoices whose lines people have all decided, other than in answer to reconciliation.

    A decision that the ledger has corrected counts too, since undoing that import brings it back.
    """
    is_decided = lines.c.origin.in_([Origin.DECISION.value, Origin.JOURNAL.value])
    undecided = exists().where(lines.c.invoice_id == invoices.c.id, ~is_decided)
    reconciled = exists().where(outcomes.c.invoice_id == invoices.c.id)
    return set(connection.scalars(select(invoices.c.id).where(IS_RECEIVED, ~undecided, ~reconciled)))


def numbers_of_deferred(connection: Connection) -> dict[int, str]:
    """By id, the numbers of the invoices whose exported entry has releases."""
    query = select(*invoices.c["id", "number"]).join_from(batch_entries, invoices)
    return dict(connection.execute(query.where(batch_entries.c.entry.contains('"releases":[{'))).all())


def entries_by_invoice(
    connection: Connection, invoice_ids: Iterable[int] | None = None
) -> dict[int, list[int]]:
    """The entries of these invoices, or of all that have any and are not wholly booked history."""
    query = select(*entries.c["invoice_id", "id"]).where(_IS_BEST)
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
