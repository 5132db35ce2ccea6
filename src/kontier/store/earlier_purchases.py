"""Finding the latest purchases in the ledger, and what people stated about a supplier's VAT."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from kontier.domain.coding import Part
from kontier.domain.invoices import TaxTotal
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource
from kontier.store import bulk
from kontier.store.client_facts import DATEV_FORMAT
from kontier.store.links import IS_COST
from kontier.store.tables.documents import documents
from kontier.store.tables.imports import files, imports
from kontier.store.tables.invoices import invoices, lines, parts
from kontier.store.tables.journal import COUNTS, entries, postings
from kontier.store.tables.ledger import suppliers
from kontier.store.tables.trail import trail

_OF_CLIENT, _OF_SUPPLIER, _OF_ACCOUNT = 400, 40, 20
_ENTRIES_SEARCHED = 50_000
_ENTRIES_TESTED = 10_000
_STATEMENTS = 200

_BOOKS_COST = exists().where(postings.c.entry_id == entries.c.id, IS_COST)
_NEWEST_ENTRY = (entries.c.date.desc().nulls_last(), entries.c.id.desc())
_STATED = (
    select(parts.c.account, parts.c.details, invoices.c.date, lines.c.id)
    .select_from(invoices.join(lines).join(parts))
    .where(invoices.c.supplier_id == bindparam("supplier"), parts.c.account != "", ~lines.c.once)
    .where(~(parts.c.details.contains('"treatment":null') & parts.c.details.contains('"tax_key":null')))
    .where(~exists().where(documents.c.invoice_id == invoices.c.id, documents.c.exclusion != ""))
    .order_by(lines.c.revision.desc(), lines.c.id.desc(), parts.c.position)
    .limit(_STATEMENTS)
)
_KEYED_HISTORY = select(
    lines.c.account, lines.c.tax_key, invoices.c.date, invoices.c.supplier_id, lines.c.file_id
).join_from(lines, invoices)


class Statement(NamedTuple):
    """A part of a line as a person coded it, with the date of its invoice."""

    part: Part
    date: datetime.date | None
    line_id: int


class KeyedLine(NamedTuple):
    """A line of a history table, with its tax key."""

    account: str
    tax_key: str
    date: datetime.date | None
    supplier_id: int
    file_id: int


class PrintedVat(NamedTuple):
    """What an invoice prints of its VAT, and its lines' net amounts and rates."""

    supplier_id: int
    currency: str
    taxes: tuple[TaxTotal, ...]
    lines: list[tuple[Decimal, Decimal | None]]


def statements(connection: Connection, supplier_id: int) -> list[Statement]:
    """The parts of a supplier's lines that have a treatment or a tax key, the latest decision first."""
    return [
        Statement(_part(account, details), date, line_id)
        for account, details, date, line_id in connection.execute(_STATED, {"supplier": supplier_id})
    ]


def has_parts(connection: Connection) -> bool:
    """Whether any line has more to its coding than an account and a cost centre."""
    return connection.scalar(select(parts.c.line_id).limit(1)) is not None


def is_anonymous(connection: Connection, supplier_id: int) -> bool:
    """Whether this is no supplier, or the one that stands for all who are not named."""
    query = select(suppliers.c.name + suppliers.c.creditor).where(suppliers.c.id == supplier_id)
    return not connection.scalar(query)


def imported_after(connection: Connection, file_id: int, line_id: int) -> bool:
    """Whether a file came into the books after the last step on a line."""
    imported = connection.scalar(select(imports.c.at).join(files).where(files.c.id == file_id))
    decided = connection.scalar(
        select(func.max(trail.c.at)).where(trail.c.line_id == line_id, trail.c.message == "")
    )
    return imported is not None and (decided is None or imported > decided)


def latest_entry_ids(connection: Connection) -> list[int]:
    """The latest entries that book a cost."""
    last_id = select(func.max(entries.c.id)).scalar_subquery()
    recent = entries.alias()
    tested = (
        select(recent.c.id)
        .where(recent.c.id > last_id - _ENTRIES_SEARCHED)
        .order_by(recent.c.date.desc().nulls_last())
        .limit(_ENTRIES_TESTED)
    )
    return _latest(connection, entries.c.id.in_(tested), _OF_CLIENT)


def supplier_entry_ids(connection: Connection, supplier_id: int) -> list[int]:
    """The latest entries that book a cost of this supplier, or one of its invoices."""
    own_invoices = select(invoices.c.id).where(invoices.c.supplier_id == supplier_id)
    is_own = (entries.c.supplier_id == supplier_id) | entries.c.invoice_id.in_(own_invoices)
    return _latest(connection, is_own, _OF_SUPPLIER)


def account_entry_ids(connection: Connection, account: str) -> list[int]:
    """The entries behind the last lines that the ledger has booked on an account."""
    query = select(lines.c.invoice_id).where(
        lines.c.account == account, lines.c.origin != Origin.DECISION.value
    )
    invoice_ids = connection.scalars(query.order_by(lines.c.id.desc()).limit(_OF_ACCOUNT)).all()
    books_one = entries.c.invoice_id.in_(invoice_ids) | entries.c.stand_in_id.in_(invoice_ids)
    return _latest(connection, books_one, _OF_ACCOUNT)


def costless_entry_ids(
    connection: Connection, numbers: Collection[str], supplier_ids: Collection[int]
) -> list[int]:
    """These suppliers' entries with these numbers that book no cost, such as an invoice's VAT on its own."""
    query = select(entries.c.id).where(entries.c.number.in_(numbers), ~_BOOKS_COST, COUNTS)
    # The sum keeps SQLite from the suppliers' index, which finds far more rows than that of the numbers.
    return list(connection.scalars(query.where((entries.c.supplier_id + 0).in_(supplier_ids))))


def supplier_history(connection: Connection, supplier_id: int) -> list[KeyedLine]:
    """The lines with a tax key among a supplier's latest invoices in history tables."""
    dated = invoices.alias()
    latest = (
        select(dated.c.id)
        .where(dated.c.supplier_id == supplier_id, dated.c.source + "" == InvoiceSource.HISTORY.value)
        .order_by(dated.c.date.desc().nulls_last(), dated.c.id.desc())
        .limit(_OF_SUPPLIER)
    )
    return _keyed(connection, lines.c.invoice_id.in_(latest))


def account_history(connection: Connection, account: str) -> list[KeyedLine]:
    """The lines with a tax key among the last that history tables have on an account."""
    booked = lines.alias()
    latest = (
        select(booked.c.id)
        .where(booked.c.account == account, booked.c.origin == Origin.HISTORY.value)
        .order_by(booked.c.id.desc())
        .limit(_OF_ACCOUNT)
    )
    return _keyed(connection, lines.c.id.in_(latest))


def printed_vat(connection: Connection, invoice_ids: Collection[int]) -> dict[int, PrintedVat]:
    """What these invoices print of their VAT."""
    amounts = defaultdict(list)
    query = select(*lines.c["invoice_id", "amount", "vat_rate"]).where(lines.c.amount.is_not(None))
    for invoice_id, amount, rate in bulk.select_where_in(connection, query, lines.c.invoice_id, invoice_ids):
        amounts[invoice_id].append((amount, rate))
    headers = select(*invoices.c["id", "supplier_id", "currency", "taxes"])
    return {
        row.id: PrintedVat(
            row.supplier_id,
            row.currency,
            msgspec.json.decode(row.taxes or "[]", type=tuple[TaxTotal, ...]),
            amounts[row.id],
        )
        for row in bulk.select_where_in(connection, headers, invoices.c.id, invoice_ids)
    }


def datev_file_ids(connection: Connection, file_ids: Iterable[int]) -> set[int]:
    """Those of these files that are in DATEV's own format."""
    query = select(files.c.id).where(files.c.format.startswith(DATEV_FORMAT))
    return {row.id for row in bulk.select_where_in(connection, query, files.c.id, file_ids)}


def _part(account: str, details: str) -> Part:
    return replace(msgspec.json.decode(details, type=Part), account=account)


def _latest(connection: Connection, condition: ColumnElement[bool], count: int) -> list[int]:
    query = select(entries.c.id).where(condition, _BOOKS_COST, COUNTS).order_by(*_NEWEST_ENTRY).limit(count)
    return list(connection.scalars(query))


def _keyed(connection: Connection, condition: ColumnElement[bool]) -> list[KeyedLine]:
    query = _KEYED_HISTORY.where(condition, lines.c.tax_key != "", lines.c.origin == Origin.HISTORY.value)
    return list(map(KeyedLine._make, connection.execute(query.order_by(lines.c.id.desc()))))
