"""When suppliers billed, by received invoices, history and journal together."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, select

from kontier.store import bulk
from kontier.store.tables.invoices import invoices
from kontier.store.tables.ledger import suppliers


def days_by_supplier(
    connection: Connection, since: datetime.date, until: datetime.date
) -> dict[int, set[datetime.date]]:
    """By supplier id, the dates of its invoices in a period."""
    query = select(*invoices.c["supplier_id", "date"]).where(_is_bill(since, until)).distinct()
    days = defaultdict(set)
    for supplier_id, day in connection.execute(query):
        days[supplier_id].add(day)
    return days


def invoice_ids(
    connection: Connection, supplier_ids: Iterable[int], since: datetime.date, until: datetime.date
) -> list[int]:
    """These suppliers' invoices in a period."""
    query = select(invoices.c.id).where(_is_bill(since, until))
    return [row.id for row in bulk.select_where_in(connection, query, invoices.c.supplier_id, supplier_ids)]


def _is_bill(since: datetime.date, until: datetime.date) -> ColumnElement[bool]:
    nameless = select(suppliers.c.id).where(suppliers.c.name == "")
    return (
        invoices.c.date.between(since, until)
        & ~invoices.c.credit_note
        & invoices.c.supplier_id.not_in(nameless)
    )
