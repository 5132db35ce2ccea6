"""Reading lines for learning and review, and booking them."""

import datetime
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Text, bindparam, case, cast, func, select

from kontier.domain.invoice_details import NO_LINE_DETAILS, LineDetails
from kontier.domain.invoices import LineKind
from kontier.domain.lines import Booking, Line, Origin
from kontier.domain.stored import StoredLine
from kontier.store import codings
from kontier.store.bulk import chunks, select_where_in
from kontier.store.state import start_new_epoch, version
from kontier.store.tables.invoices import invoices, lines, parts
from kontier.store.tables.ledger import accounts, suppliers

# Lines, joined with their invoices and suppliers.
WITH_CONTEXT = lines.join(invoices, lines.c.invoice_id == invoices.c.id).join(
    suppliers, invoices.c.supplier_id == suppliers.c.id
)
_ORIGINS: dict[str, Origin | None] = {"": None, **{origin.value: origin for origin in Origin}}
_DETAILS = msgspec.json.Decoder(LineDetails)


def training_lines(connection: Connection) -> list[Line]:
    """The booked lines that the predictor learns from, by date and then in order of import."""
    query = _select_lines(lines.c.account).where(lines.c.account != "", ~lines.c.once)
    return _in_time_order(_fetch(connection, query))


def changed_since(connection: Connection, revision: int) -> list[Line]:
    """The lines added or changed after a revision, in time order. Only training lines keep their account."""
    query = _select_lines(case((lines.c.once, ""), else_=lines.c.account)).where(lines.c.revision > revision)
    return _in_time_order(_fetch(connection, query))


def open_lines(connection: Connection) -> list[Line]:
    """The lines without an account, in order of import."""
    return _fetch(connection, _select_lines(lines.c.account).where(lines.c.account == ""))


def by_ids(connection: Connection, ids: Iterable[int]) -> list[Line]:
    """These lines in this order, without those that do not exist."""
    requested_ids = list(ids)
    by_id = {
        line.id: line
        for line in _lines_from_rows(
            select_where_in(connection, _select_lines(lines.c.account), lines.c.id, requested_ids)
        )
    }
    return [by_id[line_id] for line_id in requested_ids if line_id in by_id]


def stored(connection: Connection, ids: Iterable[int]) -> list[StoredLine]:
    """Like `by_ids`, but with each line's state, creditor, currency and account name."""
    requested_ids = list(ids)
    by_id = {
        stored_line.line.id: stored_line
        for stored_line in _stored_where(connection, lines.c.id, requested_ids)
    }
    return [by_id[line_id] for line_id in requested_ids if line_id in by_id]


def of_invoices(connection: Connection, invoice_ids: Iterable[int]) -> list[StoredLine]:
    """All lines of these invoices."""
    return _stored_where(connection, lines.c.invoice_id, invoice_ids)


@cache  # building the query costs more than running it
def _select_stored() -> tuple[Select[*tuple[Any, ...]], int]:
    """The query for stored lines, and how many of its columns are the plain line's."""
    line_query = _select_lines(lines.c.account)
    query = line_query.add_columns(
        *lines.c["kind", "once", "postponed", "batch"],
        invoices.c.supplier_id,
        suppliers.c.creditor,
        invoices.c.currency,
        func.coalesce(accounts.c.name, ""),
        *lines.c["printed_key", "details"],
    ).outerjoin(accounts, accounts.c.number == lines.c.account)
    return query, len(line_query.selected_columns)


def _stored_where(
    connection: Connection, column: ColumnElement[Any], values: Iterable[Any]
) -> list[StoredLine]:
    query, width = _select_stored()
    rows = list(select_where_in(connection, query, column, values))
    plain = _lines_from_rows(row[:width] for row in rows)
    parts_by_line = codings.read(connection, parts.c.line_id, [line.id for line in plain])
    return [
        StoredLine(
            line,
            LineKind(row[width] or LineKind.ITEM),
            *row[width + 1 : -1],
            _DETAILS.decode(row[-1]) if row[-1] else NO_LINE_DETAILS,
            parts_by_line.get(line.id, ()),
        )  # type: ignore[call-arg]
        for line, row in zip(plain, rows, strict=True)
    ]


def book(connection: Connection, bookings: Iterable[Booking]) -> None:
    """Give lines their accounts, under the revision being made."""
    bookings = list(bookings)
    _replace_parts(connection, bookings)
    rows = [
        {
            "line": booking.line_id,
            "account": booking.account,
            "origin": booking.origin.value if booking.origin and booking.account else "",
            "once": booking.once,
            "key": booking.tax_key,
            "centre": booking.cost_centre,
        }
        for booking in bookings
    ]
    change = lines.update().values(
        tax_key=func.coalesce(bindparam("key", type_=Text), lines.c.tax_key),
        cost_centre=func.coalesce(bindparam("centre", type_=Text), lines.c.cost_centre),
        postponed=False,
        revision=version(connection).revision,
    )
    if rows:
        connection.execute(change.where(lines.c.id == bindparam("line")), rows)


def _replace_parts(connection: Connection, bookings: Sequence[Booking]) -> None:
    """Store the bookings' codings, and drop the parts of lines that move to another account without one."""
    query = select(lines.c.id, lines.c.account).join_from(parts, lines).distinct()
    rows = select_where_in(connection, query, parts.c.line_id, [booking.line_id for booking in bookings])
    accounts_with_parts = {row.id: row.account for row in rows}
    changed = {
        booking.line_id: booking.coding or ()
        for booking in bookings
        if booking.coding
        or (
            booking.line_id in accounts_with_parts
            and (booking.coding is not None or booking.account != accounts_with_parts[booking.line_id])
        )
    }
    codings.write(connection, parts.c.line_id, changed)


def reopen_inferred_lines(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Reopen these invoices' lines that reconciliation booked, unless they have been exported."""
    inferred = lines.c.origin.in_([Origin.CERTAIN.value, Origin.LIKELY.value])
    rows = select_where_in(
        connection, select(lines.c.id).where(inferred, lines.c.batch == 0), lines.c.invoice_id, invoice_ids
    )
    book(connection, [Booking(row.id, "") for row in rows])


def remove_of(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Delete these documents' lines."""
    for chunk in chunks(invoice_ids):
        connection.execute(lines.delete().where(lines.c.invoice_id.in_(chunk)))
    start_new_epoch(connection)


def _select_lines(account: ColumnElement[str]) -> Select[*tuple[Any, ...]]:
    """A query for the fields of `Line` in order. Decimals come as text, which we convert faster."""
    return select(
        suppliers.c.name,
        lines.c.description,
        cast(lines.c.amount, Text),
        lines.c.area,
        invoices.c.date,
        account,
        lines.c.tax_key,
        lines.c.cost_centre,
        cast(lines.c.vat_rate, Text),
        lines.c.article,
        cast(lines.c.quantity, Text),
        invoices.c.payment_method,
        lines.c.account_hint,
        invoices.c.number,
        *lines.c["position", "id", "invoice_id", "origin", "revision"],
        invoices.c.currency,
    ).select_from(WITH_CONTEXT)


def _fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Line]:
    # Sorted here: with ORDER BY, SQLite would scan the whole table instead of using an index.
    return sorted(_lines_from_rows(connection.execute(query)), key=lambda line: line.id)


def _lines_from_rows(rows: Iterable[Any]) -> list[Line]:
    intern = {"": ""}.setdefault  # equal texts become one object, which halves the memory of large books
    # fmt: off
    return [
        Line(
            intern(supplier, supplier), intern(text, text), amount and Decimal(amount), intern(area, area),
            date, intern(account, account), key, centre, rate and Decimal(rate), article,
            quantity and Decimal(quantity), payment, hint, number, position, line_id, invoice_id,
            _ORIGINS[origin], revision, intern(currency, currency),
        )
        for (
            supplier, text, amount, area, date, account, key, centre, rate, article, quantity, payment, hint,
            number, position, line_id, invoice_id, origin, revision, currency,
        ) in rows
    ]
    # fmt: on


def _in_time_order(in_arrival_order: list[Line]) -> list[Line]:
    """The lines sorted by date, and within a day as given.

    A line without a date counts as no older than any that arrived before it.
    """
    latest, days = datetime.date.min, []
    for line in in_arrival_order:
        day = line.date or latest
        if day > latest:
            latest = day
        days.append(day)
    return [in_arrival_order[index] for index in sorted(range(len(days)), key=days.__getitem__)]
