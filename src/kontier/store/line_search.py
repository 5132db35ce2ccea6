"""Searching and counting lines by state, text, supplier, account, area, date and import."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from kontier.domain.choices import one_of
from kontier.domain.lines import Origin
from kontier.domain.stored import LineFilter, LineState
from kontier.store.lines import WITH_CONTEXT
from kontier.store.searching import matching, paged
from kontier.store.tables.imports import files
from kontier.store.tables.invoices import invoices, lines, parts
from kontier.store.tables.ledger import suppliers

_STATES: dict[LineState, ColumnElement[bool]] = {
    LineState.OPEN: lines.c.account == "",
    LineState.POSTPONED: (lines.c.account == "") & lines.c.postponed,
    LineState.BOOKED: lines.c.account != "",
    LineState.DECIDED: lines.c.origin == Origin.DECISION.value,
    LineState.EXPORTED: lines.c.batch != 0,
}


def line_ids(
    connection: Connection, line_filter: LineFilter, offset: int, limit: int | None, *, newest_first: bool
) -> tuple[list[int], int]:
    """One page of the lines that pass a filter, invoice by invoice, and how many pass in all."""
    query = select(lines.c.id).select_from(WITH_CONTEXT).where(*_conditions(line_filter))
    order = (invoices.c.date.desc().nulls_last(), invoices.c.id.desc()) if newest_first else (invoices.c.id,)
    rows, total = paged(connection, query.order_by(*order, lines.c.position), offset, limit)
    return [row.id for row in rows], total


def counts(connection: Connection) -> dict[LineState, int]:
    """How many lines are in each state."""
    row = connection.execute(select(*(func.count().filter(state) for state in _STATES.values()))).one()
    return dict(zip(_STATES, row, strict=True))


def split_ids(connection: Connection) -> list[int]:
    """The ids of the lines that have several parts."""
    return list(connection.scalars(select(parts.c.line_id).where(parts.c.position == 2)))


def _conditions(line_filter: LineFilter) -> Iterator[ColumnElement[bool]]:
    if line_filter.state:
        yield _STATES[one_of(LineState, line_filter.state)]
    if line_filter.text.strip():
        amount = func.coalesce(cast(lines.c.amount, Text), "")
        texts = (suppliers.c.name, lines.c.description, lines.c.area, invoices.c.number)
        yield matching(line_filter.text, *texts, amount, func.replace(amount, ".", ",", type_=Text))
    exact_matches = {
        suppliers.c.name: line_filter.supplier,
        lines.c.area: line_filter.area,
    }
    yield from (column == value for column, value in exact_matches.items() if value)
    if account := line_filter.account:
        in_parts = select(parts.c.line_id).where(parts.c.account == account)
        yield (lines.c.account == account) | lines.c.id.in_(in_parts)
    if line_filter.since:
        yield invoices.c.date >= line_filter.since
    if line_filter.until:
        yield invoices.c.date <= line_filter.until
    if line_filter.import_id:
        yield lines.c.file_id.in_(select(files.c.id).where(files.c.import_id == line_filter.import_id))
