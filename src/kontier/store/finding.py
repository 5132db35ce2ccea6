"""Finding lines by what people know of them."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from kontier.domain.choices import one_of
from kontier.domain.lines import Origin
from kontier.domain.stored import LineFilter, LineState
from kontier.store.lines import WITH_CONTEXT
from kontier.store.searching import matching, paged
from kontier.store.tables.imports import files
from kontier.store.tables.invoices import invoices, lines
from kontier.store.tables.ledger import suppliers

_STATES: dict[LineState, ColumnElement[bool]] = {
    LineState.OPEN: lines.c.account == "",
    LineState.POSTPONED: (lines.c.account == "") & lines.c.postponed,
    LineState.BOOKED: lines.c.account != "",
    LineState.DECIDED: lines.c.origin == Origin.DECISION.value,
    LineState.EXPORTED: lines.c.batch != 0,
}


def line_ids(
    connection: Connection, wanted: LineFilter, offset: int, limit: int | None, *, newest_first: bool
) -> tuple[list[int], int]:
    """One page of the lines that pass a filter, invoice by invoice, and how many pass in all."""
    query = select(lines.c.id).select_from(WITH_CONTEXT).where(*_conditions(wanted))
    order = (invoices.c.date.desc().nulls_last(), invoices.c.id.desc()) if newest_first else (invoices.c.id,)
    rows, total = paged(connection, query.order_by(*order, lines.c.position), offset, limit)
    return [row.id for row in rows], total


def counts(connection: Connection) -> dict[LineState, int]:
    """How many lines are in each state."""
    row = connection.execute(select(*(func.count().filter(state) for state in _STATES.values()))).one()
    return dict(zip(_STATES, row, strict=True))


def _conditions(wanted: LineFilter) -> Iterator[ColumnElement[bool]]:
    if wanted.state:
        yield _STATES[one_of(LineState, wanted.state, "state")]
    if wanted.text.strip():
        amount = func.coalesce(cast(lines.c.amount, Text), "")
        texts = (suppliers.c.name, lines.c.description, lines.c.area, invoices.c.number)
        yield matching(wanted.text, *texts, amount, func.replace(amount, ".", ",", type_=Text))
    exact = {suppliers.c.name: wanted.supplier, lines.c.account: wanted.account, lines.c.area: wanted.area}
    yield from (column == value for column, value in exact.items() if value)
    if wanted.since:
        yield invoices.c.date >= wanted.since
    if wanted.until:
        yield invoices.c.date <= wanted.until
    if wanted.import_id:
        yield lines.c.file_id.in_(select(files.c.id).where(files.c.import_id == wanted.import_id))
