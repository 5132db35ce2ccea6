"""Finding the training lines that were shared among accounts or cost centres."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, func, select

from kontier.domain.coding import Coding
from kontier.domain.lines import Origin
from kontier.store import bulk, codings
from kontier.store.tables.invoices import lines, parts
from kontier.store.tables.journal import entries, postings

_IS_LEDGER_ROW = lines.c.origin.in_([Origin.HISTORY.value, Origin.JOURNAL.value])


def mixed_rows(connection: Connection, first_id: int, max_rows: int) -> Sequence[Any]:
    """The booked rows, from this id on, of short documents with several accounts or cost centres.

    Each has its id, invoice id, description, account, cost centre, amount and VAT rate.
    """
    accounts_differ, centres_differ = (
        func.min(column) != func.max(column) for column in lines.c["account", "cost_centre"]
    )
    mixed = (
        select(lines.c.invoice_id)
        .where(lines.c.id >= first_id, _IS_LEDGER_ROW)
        .group_by(lines.c.invoice_id)
        .having(func.count() <= max_rows, accounts_differ | centres_differ)
    )
    columns = lines.c["id", "invoice_id", "description", "account", "cost_centre", "amount", "vat_rate"]
    return connection.execute(select(*columns).where(lines.c.invoice_id.in_(mixed), _IS_LEDGER_ROW)).all()


def stand_in_postings(connection: Connection, stand_in_ids: Collection[int]) -> Iterator[Any]:
    """The journal's rows behind these stand-ins, each with its stand-in's id and its date."""
    query = select(
        *entries.c["stand_in_id", "date"], *postings.c["account", "role", "amount", "gross"]
    ).join_from(postings, entries, postings.c.entry_id == entries.c.id)
    for chunk in bulk.chunks(stand_in_ids):
        yield from connection.execute(query.where(entries.c.stand_in_id.in_(chunk)))


def split_lines(connection: Connection, newest: int) -> list[tuple[int, Decimal, Coding]]:
    """The id, amount and coding of the newest training lines with several parts."""
    second_parts = select(parts.c.line_id).where(parts.c.position == 2)
    query = select(lines.c.id, lines.c.amount).where(lines.c.id.in_(second_parts), ~lines.c.once)
    rows = connection.execute(query.order_by(lines.c.id.desc()).limit(newest)).all()
    by_line = codings.read(connection, parts.c.line_id, [row.id for row in rows])
    return [(row.id, row.amount, by_line[row.id]) for row in rows if row.amount]
