"""Finding, counting and summing received documents.

SQL knows whether a document has left. The state of one that waits comes from posting it.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Float,
    Row,
    Select,
    and_,
    case,
    cast,
    false,
    func,
    or_,
    select,
)

from kontier.domain.document_list import CurrencySum, DocumentFilter
from kontier.domain.entries import DocumentState
from kontier.domain.months import Month
from kontier.domain.stored import StoredInvoice
from kontier.store import bulk
from kontier.store.documents import is_sent
from kontier.store.line_search import has_supplier
from kontier.store.searching import matching, paged, search_words
from kontier.store.tables.documents import documents
from kontier.store.tables.imports import files
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.ledger import suppliers
from kontier.store.tables.matching import records
from kontier.store.tables.trail import trail

Condition = ColumnElement[bool]
AmountReader = Callable[[str], Collection[Decimal]]

SENT_STATES = (DocumentState.IN_LEDGER, DocumentState.EXPORTED)
_NEAR_DAYS = 60
_HALF_CENT = 0.00501
_any_line, _summed_line = lines.alias("any_line"), lines.alias("summed_line")


def condition_of(wanted: DocumentFilter, read_amounts: AmountReader) -> Condition:
    """The condition that a document is received and passes a filter, apart from its state and flag."""
    return and_(IS_RECEIVED, *_conditions(wanted, read_amounts))


def in_state(condition: Condition, sent: DocumentState | None) -> Condition:
    """A condition narrowed to one of the `SENT_STATES`. None leaves it as it is."""
    return condition & is_sent(sent) if sent else condition


def sent_counts(connection: Connection, condition: Condition) -> dict[DocumentState, int]:
    """How many of these documents are in each of the `SENT_STATES`."""
    state = case(*((is_sent(sent), sent.value) for sent in SENT_STATES), else_="").label("state")
    states = select(state).select_from(invoices).where(condition).subquery()
    counted = dict(connection.execute(select(states.c.state, func.count()).group_by(states.c.state)).all())
    return {sent: counted.get(sent.value, 0) for sent in SENT_STATES}


def page_of_ids(
    connection: Connection, condition: Condition, offset: int, limit: int | None, *, newest_first: bool
) -> tuple[list[int], int]:
    """One page of these documents' ids by date, and how many there are in all."""
    rows, total = paged(connection, _by_date(condition, newest_first=newest_first), offset, limit)
    return [row.id for row in rows], total


def ids_among(connection: Connection, condition: Condition, ids: Collection[int]) -> list[int]:
    """Those of these ids whose documents meet a condition."""
    query = select(invoices.c.id).where(condition)
    return [row.id for row in bulk.select_where_in(connection, query, invoices.c.id, ids)]


def ids_to_match(
    connection: Connection,
    stored: StoredInvoice,
    text: str,
    read_amounts: AmountReader,
    in_ledger: bool,
    limit: int,
) -> list[int]:
    """Other documents with these words, or without any those like this one. Equal amounts come first."""
    invoice = stored.invoice
    has_amount = _has_amount([amount for amount in (invoice.net, invoice.gross) if amount])
    alike = invoices.c.supplier_id == stored.supplier_id
    if invoice.date:
        day, last = invoice.date.toordinal(), datetime.date.max.toordinal()
        since, until = map(datetime.date.fromordinal, (max(day - _NEAR_DAYS, 1), min(day + _NEAR_DAYS, last)))
        alike |= invoices.c.date.between(since, until) & has_amount
    wanted = list(_conditions(DocumentFilter(text=text), read_amounts)) or [alike]
    query = select(invoices.c.id).where(
        ~IS_RECEIVED if in_ledger else IS_RECEIVED, invoices.c.id != stored.id, *wanted
    )
    order = case((has_amount, 0), else_=1), invoices.c.date.desc().nulls_last(), invoices.c.id.desc()
    return list(connection.scalars(query.order_by(*order).limit(limit)))


def undated() -> Condition:
    """The condition that a received document has no date."""
    return IS_RECEIVED & invoices.c.date.is_(None)


def dates(connection: Connection) -> set[datetime.date]:
    """The days on which a received document is dated."""
    return set(filter(None, connection.scalars(select(invoices.c.date).where(IS_RECEIVED).distinct())))


def steps_after(connection: Connection, revision: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The `revision`, `action`, `invoice_id` and `supplier_id` of the later steps on stored lines."""
    query = select(trail.c.step.label("revision"), trail.c.action, lines.c.invoice_id, invoices.c.supplier_id)
    query = query.join_from(trail, lines, lines.c.id == trail.c.line_id).join_from(lines, invoices)
    return connection.execute(query.where(trail.c.step > revision).distinct()).all()


def sums(connection: Connection, chosen: Condition | list[int]) -> tuple[CurrencySum, ...]:
    """The sums by currency of the documents that meet a condition, or have these ids.

    SQLite would add binary floats, so it only counts equal amounts.
    """

    def counted(query: Select[*tuple[Any, ...]]) -> Iterator[Row[*tuple[Any, ...]]]:
        query = query.group_by(*query.selected_columns).add_columns(func.count())
        if isinstance(chosen, list):
            return iter(bulk.select_where_in(connection, query, invoices.c.id, chosen))
        return iter(connection.execute(query.where(chosen)))

    count: Counter[str] = Counter()
    without_gross: Counter[str] = Counter()
    net: dict[str, Decimal] = defaultdict(lambda: Decimal("0.00"))
    gross = net.copy()
    for currency, amount, times in counted(select(invoices.c.currency, invoices.c.gross)):
        count[currency] += times
        without_gross[currency] += times if amount is None else 0
        gross[currency] += (amount or 0) * times
    for currency, amount, times in counted(
        select(invoices.c.currency, _summed_line.c.amount).join_from(invoices, _summed_line)
    ):
        net[currency] += (amount or 0) * times
    return tuple(
        CurrencySum(currency, count[currency], net[currency], gross[currency], without_gross[currency])
        for currency in sorted(count, key=lambda currency: (-count[currency], currency))
    )


def _by_date(condition: Condition, *, newest_first: bool) -> Select[*tuple[Any, ...]]:
    query = select(invoices.c.id).where(condition)
    if newest_first:
        return query.order_by(invoices.c.date.desc().nulls_first(), invoices.c.id.desc())
    return query.order_by(invoices.c.date.nulls_last(), invoices.c.id)


def _conditions(wanted: DocumentFilter, read_amounts: AmountReader) -> Iterator[Condition]:
    if wanted.month:
        month = Month.parse(wanted.month)
        yield invoices.c.date.between(month.first_day, month.last_day)
    if wanted.since:
        yield invoices.c.date >= wanted.since
    if wanted.until:
        yield invoices.c.date <= wanted.until
    if wanted.supplier:
        yield invoices.c.supplier_id.in_(
            select(suppliers.c.id).where(has_supplier(wanted.supplier, wanted.part_of_name))
        )
    if wanted.import_id:
        own_files = select(files.c.id).where(files.c.import_id == wanted.import_id)
        recorded = select(records.c.invoice_id).where(records.c.file_id.in_(own_files))
        yield invoices.c.file_id.in_(own_files) | invoices.c.id.in_(recorded)
    if wanted.batch:
        yield invoices.c.id.in_(select(_any_line.c.invoice_id).where(_any_line.c.batch == wanted.batch))
    if words := search_words(wanted.text):
        each_word = and_(*(_has_word(word) | _has_amount(read_amounts(word)) for word in words))
        yield each_word | _has_amount(read_amounts(wanted.text) if len(words) > 1 else ())  # as in 1 874,80 €


def _has_word(word: str) -> Condition:
    return or_(
        matching(word, invoices.c.number),
        invoices.c.currency == word.upper(),
        invoices.c.supplier_id.in_(select(suppliers.c.id).where(matching(word, suppliers.c.name))),
        invoices.c.id.in_(select(documents.c.invoice_id).where(matching(word, documents.c.note))),
        select(_any_line.c.id)
        .where(_any_line.c.invoice_id == invoices.c.id, matching(word, _any_line.c.description))
        .exists(),
    )


def _has_amount(amounts: Collection[Decimal]) -> Condition:
    """The condition that the gross, the net or a line is one of these amounts, with either sign."""

    def is_among(value: ColumnElement[Any]) -> Condition:
        return or_(*(func.abs(func.abs(value) - float(abs(amount))) < _HALF_CENT for amount in amounts))

    if not amounts:
        return false()
    line = cast(_any_line.c.amount, Float)
    own_lines = select(_any_line.c.invoice_id).where(_any_line.c.invoice_id == invoices.c.id)
    in_lines = own_lines.group_by(_any_line.c.invoice_id).having(
        is_among(func.sum(line)) | (func.count().filter(is_among(line)) > 0)
    )
    return is_among(cast(invoices.c.gross, Float)) | in_lines.exists()
