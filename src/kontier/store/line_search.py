"""Searching and counting lines by state, text, supplier, account, area, date and import."""

from collections.abc import Iterator
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, Double, Text, and_, cast, exists, false, func, or_, select

from kontier.domain.choices import one_of
from kontier.domain.coding import part_amounts
from kontier.domain.lines import Origin
from kontier.domain.stored import LineFilter, LineState
from kontier.store import codings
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
_AMOUNT = cast(lines.c.amount, Double)
_SCALE = 10_000
"""Sums are made of whole ten-thousandths, which a double adds exactly up to 900 billion."""


def line_ids(
    connection: Connection, line_filter: LineFilter, offset: int, limit: int | None, *, newest_first: bool
) -> tuple[list[int], int]:
    """One page of the lines that pass a filter, invoice by invoice, and how many pass in all."""
    query = select(lines.c.id).select_from(WITH_CONTEXT).where(*_conditions(line_filter))
    order = (invoices.c.date.desc().nulls_last(), invoices.c.id.desc()) if newest_first else (invoices.c.id,)
    rows, total = paged(connection, query.order_by(*order, lines.c.position), offset, limit)
    return [row.id for row in rows], total


def amounts(connection: Connection, line_filter: LineFilter) -> Iterator[tuple[str, Decimal]]:
    """Currencies and amounts that add up to the lines that pass. A filter's account counts only its parts."""
    query = select(invoices.c.currency).select_from(WITH_CONTEXT).where(*_conditions(line_filter))
    query = query.where(lines.c.amount.is_not(None))
    if line_filter.account:
        is_split = lines.c.id.in_(select(parts.c.line_id).where(parts.c.position == 2))
        split = connection.execute(query.add_columns(lines.c.id, lines.c.amount).where(is_split)).all()
        parts_by_line = codings.read(connection, parts.c.line_id, [row.id for row in split])
        for currency, line_id, whole in split:
            shares = zip(parts_by_line[line_id], part_amounts(whole, parts_by_line[line_id]), strict=True)
            yield from ((currency, share) for part, share in shares if part.account == line_filter.account)
        query = query.where(~is_split)
    sums = query.add_columns(func.sum(func.round(_AMOUNT * _SCALE))).group_by(invoices.c.currency)
    yield from ((currency, Decimal(int(total)) / _SCALE) for currency, total in connection.execute(sums))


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
        yield _has_text(line_filter.text)
    if line_filter.supplier:
        yield has_supplier(line_filter.supplier, line_filter.part_of_name)
    if line_filter.area:
        yield lines.c.area == line_filter.area
    if account := line_filter.account:
        in_parts = select(parts.c.line_id).where(parts.c.account == account)
        yield (lines.c.account == account) | lines.c.id.in_(in_parts)
    if line_filter.since:
        yield invoices.c.date >= line_filter.since
    if line_filter.until:
        yield invoices.c.date <= line_filter.until
    if line_filter.import_id:
        yield lines.c.file_id.in_(select(files.c.id).where(files.c.import_id == line_filter.import_id))


def _has_text(text: str) -> ColumnElement[bool]:
    """Each word stands in a line's texts or is its amount. An amount with spaces in it counts as a whole."""
    amount = func.coalesce(cast(lines.c.amount, Text), "")
    texts = (suppliers.c.name, lines.c.description, lines.c.area, invoices.c.number)
    columns = (*texts, amount, func.replace(amount, ".", ",", type_=Text))
    as_words = matching(text, *columns)
    if not any(character.isdigit() for character in text):
        return as_words
    each = (matching(word, *columns) | _has_amount(word) for word in text.split())
    return and_(*each) | _has_amount(text) if len(text.split()) > 1 else as_words | _has_amount(text)


def _has_amount(text: str) -> ColumnElement[bool]:
    """A line's amount is this one to the cent, however a language prints it and whatever its sign."""
    from kontier.formats.tables.amounts import readings

    cents = {round(abs(value) * 100) for value in readings(text.strip()).values()}
    return or_(false(), *(func.round(func.abs(_AMOUNT) * 100) == float(value) for value in cents))


def has_supplier(name: str, part_of_name: bool) -> ColumnElement[bool]:
    """A supplier has this name, or with `part_of_name` holds its words if it is nobody's whole name."""
    other = suppliers.alias()
    if not part_of_name:
        return suppliers.c.name == name
    partly = select(other.c.id).where(
        matching(name, other.c.name), ~exists().where(suppliers.alias("named").c.name == name)
    )
    return (suppliers.c.name == name) | suppliers.c.id.in_(partly)
