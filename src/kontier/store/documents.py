"""What is stored about documents beyond their printed facts, and finding those that belong together."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, exists, select

from kontier.domain.documents import UNHANDLED, Handling
from kontier.domain.entries import DocumentState, Entry
from kontier.domain.flags import Settlement
from kontier.domain.invoice_details import DocumentKind, InvoiceDetails
from kontier.domain.journal import Posting
from kontier.domain.lines import Origin
from kontier.domain.stored import InvoiceSource
from kontier.store import bulk, journal
from kontier.store.state import as_json
from kontier.store.tables.documents import documents, named_deposits
from kontier.store.tables.exports import batch_entries
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import entries
from kontier.store.tables.ledger import suppliers

_PLAIN_FIELDS = ("exclusion", "note", "question", "exchange_rate", "paid_from")
_SETTLEMENTS = msgspec.json.Decoder(tuple[Settlement, ...])
_DETAILS = msgspec.json.Decoder(InvoiceDetails)
_OWN_LINE = lines.c.invoice_id == invoices.c.id
_IS_IN_LEDGER = exists().where(entries.c.invoice_id == invoices.c.id) | exists().where(
    _OWN_LINE, lines.c.origin.not_in(("", Origin.DECISION.value))
)
_IS_EXPORTED = exists().where(_OWN_LINE, lines.c.batch != 0)
_HAS_LEFT = _IS_EXPORTED | _IS_IN_LEDGER
IS_WAITING = IS_RECEIVED & ~_HAS_LEFT
"""The condition that a document was received, and has not left for the ledger."""


def handling(connection: Connection, invoice_ids: Collection[int]) -> dict[int, Handling]:
    """What people have said about those of these documents that someone has handled."""
    rows = list(bulk.select_where_in(connection, select(documents), documents.c.invoice_id, invoice_ids))
    deposits = defaultdict(list)
    query = select(named_deposits).order_by(named_deposits.c.other_id)
    for match in bulk.select_where_in(
        connection, query, named_deposits.c.invoice_id, [row.invoice_id for row in rows]
    ):
        deposits[match.invoice_id].append(match.other_id)
    return {
        row.invoice_id: Handling(
            **{name: getattr(row, name) for name in _PLAIN_FIELDS},
            deposits=tuple(deposits[row.invoice_id]),
            settlements=_SETTLEMENTS.decode(row.settlements or "[]"),
        )
        for row in rows
    }


def put_handling(connection: Connection, invoice_id: int, new: Handling) -> None:
    """Replace what people have said about a document."""
    connection.execute(documents.delete().where(documents.c.invoice_id == invoice_id))
    connection.execute(named_deposits.delete().where(named_deposits.c.invoice_id == invoice_id))
    if new != UNHANDLED:
        values = {name: getattr(new, name) for name in _PLAIN_FIELDS}
        settlements = as_json(new.settlements) if new.settlements else ""
        connection.execute(
            documents.insert().values(**values, invoice_id=invoice_id, settlements=settlements)
        )
    for deposit_id in connection.scalars(select(invoices.c.id).where(invoices.c.id.in_(new.deposits))).all():
        connection.execute(named_deposits.insert().values(invoice_id=invoice_id, other_id=deposit_id))


def settlements(connection: Connection) -> list[tuple[int, Settlement]]:
    """Every answer to a flag, with the id of its document's supplier."""
    query = select(invoices.c.supplier_id, documents.c.settlements).join_from(documents, invoices)
    rows = connection.execute(query.where(documents.c.settlements != ""))
    return [(supplier_id, answer) for supplier_id, answers in rows for answer in _SETTLEMENTS.decode(answers)]


def excluded_ids(connection: Connection) -> set[int]:
    """The documents that a person has excluded."""
    return set(connection.scalars(select(documents.c.invoice_id).where(documents.c.exclusion != "")))


def exported_entries(connection: Connection, invoice_ids: Iterable[int]) -> dict[int, Entry]:
    """These documents' entries as they were exported. Batches of format 0001 kept none."""
    query = select(batch_entries.c.invoice_id, batch_entries.c.entry)
    rows = bulk.select_where_in(connection, query, batch_entries.c.invoice_id, invoice_ids)
    return {invoice_id: msgspec.json.decode(entry, type=Entry) for invoice_id, entry in rows}


def keep_exported_entries(connection: Connection, batch_id: int, exported: Mapping[int, Entry]) -> None:
    """Keep the entries of a batch by invoice id, so that no later change of the profile alters them."""
    columns: dict[str, Sequence[Any]] = {
        "batch_id": [batch_id] * len(exported),
        "invoice_id": list(exported),
        "entry": list(map(as_json, exported.values())),
    }
    bulk.insert(connection, batch_entries, columns)


def drop_exported_entries(connection: Connection, batch_id: int) -> None:
    """Forget the entries of a withdrawn batch."""
    connection.execute(batch_entries.delete().where(batch_entries.c.batch_id == batch_id))


def is_sent(state: DocumentState | None = None) -> ColumnElement[bool]:
    """The condition that a document is `exported` or `in ledger`, or with None either."""
    conditions = {
        DocumentState.EXPORTED: _IS_EXPORTED & ~_IS_IN_LEDGER,
        DocumentState.IN_LEDGER: _IS_IN_LEDGER,
    }
    return conditions[state] if state else _HAS_LEFT


def waiting_ids(connection: Connection, condition: ColumnElement[bool] = IS_RECEIVED) -> list[int]:
    """The ids of the received documents that have not left for the ledger, by date."""
    query = select(invoices.c.id).where(condition, ~_HAS_LEFT)
    return list(connection.scalars(query.order_by(invoices.c.date.nulls_last(), invoices.c.id)))


def latest_ids(connection: Connection, supplier_id: int, count: int) -> list[int]:
    """The ids of a supplier's newest invoices, from whichever source."""
    query = select(invoices.c.id).where(invoices.c.supplier_id == supplier_id)
    return list(
        connection.scalars(
            query.order_by(invoices.c.date.desc().nulls_last(), invoices.c.id.desc()).limit(count)
        )
    )


def in_journal(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """Those of these documents that a journal entry books."""
    rows = bulk.select_where_in(connection, select(entries.c.invoice_id), entries.c.invoice_id, invoice_ids)
    return {row.invoice_id for row in rows}


def ibans_paid_before(
    connection: Connection, supplier_ids: Iterable[int], ibans: Collection[str]
) -> set[tuple[int, str]]:
    """The pairs of supplier and IBAN, among these, of which an invoice has already left for the ledger."""
    query = (
        select(invoices.c.supplier_id, invoices.c.iban)
        .where(invoices.c.iban.in_(ibans), _HAS_LEFT)
        .distinct()
    )
    return {
        (row[0], row[1])
        for row in bulk.select_where_in(connection, query, invoices.c.supplier_id, supplier_ids)
    }


def referring_ids(connection: Connection, supplier_ids: Collection[int]) -> set[int]:
    """These suppliers' documents that refer to others, or that a person has linked."""
    query = select(*invoices.c["id", "supplier_id", "link"]).where(invoices.c.link > "")
    rows = [row for row in connection.execute(query) if row.supplier_id in supplier_ids]
    linked = connection.execute(
        select(*named_deposits.c["invoice_id", "other_id"], invoices.c.supplier_id).join_from(
            named_deposits, invoices, named_deposits.c.invoice_id == invoices.c.id
        )
    )
    by_person = {invoice_id for row in linked if row.supplier_id in supplier_ids for invoice_id in row[:2]}
    return {row.id for row in rows} | by_person


def numbered_ids(connection: Connection, numbers: Collection[tuple[int, str]]) -> set[int]:
    """The invoices with one of these pairs of supplier id and number."""
    query = select(*invoices.c["id", "supplier_id", "number"])
    rows = bulk.select_where_in(connection, query, invoices.c.number, {number for _, number in numbers})
    return {row.id for row in rows if (row.supplier_id, row.number) in numbers}


def booked_on_ids(connection: Connection, supplier_ids: Collection[int], accounts: Iterable[str]) -> set[int]:
    """These suppliers' invoices with a line on one of these accounts."""
    query = select(invoices.c.id, invoices.c.supplier_id).join_from(lines, invoices)
    rows = bulk.select_where_in(connection, query, lines.c.account, accounts)
    return {row.id for row in rows if row.supplier_id in supplier_ids}


def received_from(connection: Connection, supplier_ids: Iterable[int]) -> set[int]:
    """The ids of all invoices received from these suppliers."""
    query = select(invoices.c.id).where(IS_RECEIVED)
    return {row.id for row in bulk.select_where_in(connection, query, invoices.c.supplier_id, supplier_ids)}


def complemented_suppliers(connection: Connection) -> dict[int, str]:
    """By id, the names of the suppliers that have VAT complements."""
    has_one = select(invoices.c.supplier_id).where(invoices.c.link == DocumentKind.COMPLEMENT.value)
    return dict(
        connection.execute(select(suppliers.c.id, suppliers.c.name).where(suppliers.c.id.in_(has_one))).all()
    )


def complement_references(connection: Connection) -> list[tuple[int, datetime.date, str]]:
    """Each number that a VAT complement names, with the complement's supplier and date."""
    query = select(*invoices.c["supplier_id", "date", "details"])
    rows = connection.execute(query.where(invoices.c.link == DocumentKind.COMPLEMENT.value))
    return [
        (supplier_id, date, reference.number)
        for supplier_id, date, details in rows
        for reference in _DETAILS.decode(details).references
        if date
    ]


def suppliers_by_number(
    connection: Connection, numbers: Collection[str]
) -> dict[str, list[tuple[int, datetime.date]]]:
    """The supplier and the date of the dated invoices with these numbers, other than VAT complements."""
    query = select(*invoices.c["number", "supplier_id", "date", "link"]).where(invoices.c.date.is_not(None))
    found = defaultdict(list)
    for row in bulk.select_where_in(connection, query, invoices.c.number, numbers):
        if row.link != DocumentKind.COMPLEMENT.value:
            found[row.number].append((row.supplier_id, row.date))
    return found


def unidentified_suppliers(connection: Connection) -> dict[int, str]:
    """By id, the names of the suppliers of typed or listed invoices that have no VAT number."""
    is_typed = invoices.c.source.in_([InvoiceSource.MANUAL.value, InvoiceSource.TABLE.value])
    query = select(suppliers.c.id, suppliers.c.name).where(suppliers.c.vat_id == "")
    return dict(
        connection.execute(
            query.where(suppliers.c.id.in_(select(invoices.c.supplier_id).where(is_typed)))
        ).all()
    )


def journal_postings(connection: Connection, invoice_ids: Collection[int]) -> dict[int, list[Posting]]:
    """The journal's rows for these invoices, be they received ones or stand-ins."""
    owners = {
        entry_id: invoice_id
        for column in (entries.c.invoice_id, entries.c.stand_in_id)
        for entry_id, invoice_id in bulk.select_where_in(
            connection, select(entries.c.id, column), column, invoice_ids
        )
    }
    postings: dict[int, list[Posting]] = defaultdict(list)
    for stored in journal.by_ids(connection, owners):
        postings[owners[stored.id]] += stored.entry.postings
    return postings
