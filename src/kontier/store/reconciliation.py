"""Keeping and listing what reconciliation found."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Select, case, exists, func, select

from kontier.domain.lines import Origin
from kontier.domain.reconciliation import AmountInterpretation, Cause, InvoiceResult, Status
from kontier.domain.stored import Page
from kontier.store import bulk
from kontier.store.lines import open_inferred
from kontier.store.links import IS_COST
from kontier.store.searching import paged
from kontier.store.state import as_json
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import entries, postings
from kontier.store.tables.reconciliation import outcomes, questions

Odds = Mapping[int, Mapping[str, float]]
"""By line id, a classifier's odds for each account."""

_OPEN = lines.c.account == ""
_CURRENT = outcomes.c.status != ""


class Solved(NamedTuple):
    """An invoice's outcome, one of the entries that it rests on, and the odds that went into it."""

    invoice_id: int
    entry_id: int
    outcome: InvoiceResult
    odds: Odds


class Standing(NamedTuple):
    """How an invoice was left."""

    invoice_id: int
    status: Status
    difference: Decimal
    reading: AmountInterpretation | None
    cause: Cause | None


def put(connection: Connection, solved: Sequence[Solved]) -> None:
    """Keep these outcomes in place of their invoices' earlier ones."""
    _drop(connection, [each.invoice_id for each in solved])
    found = [each.outcome for each in solved]
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of(solved, "invoice_id", "entry_id"),
        "status": [each.status.value for each in found],
        "difference": [each.difference for each in found],
        "reading": [as_json(each.reading) if each.reading else "" for each in found],
        "cause": [str(each.cause or "") for each in found],
        "odds": [as_json(each.odds) if each.odds else "" for each in solved],
    }
    bulk.insert(connection, outcomes, columns)
    asked = [(each, finding) for each in solved for finding in each.outcome.findings if finding.settles]
    columns = {
        "line_id": [finding.id for _, finding in asked],
        "entry_id": [each.entry_id for each, _ in asked],
        "settles": [finding.settles for _, finding in asked],
        "chances": [as_json(finding.chances) for _, finding in asked],
    }
    bulk.insert(connection, questions, columns)


def forget(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Drop these invoices' outcomes, and open the lines whose accounts were inferred."""
    wanted = list(invoice_ids)
    open_inferred(connection, wanted)
    _drop(connection, wanted)


def unsettle(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Take back what was inferred on invoices where a person has changed an account; keep the odds."""
    solved = bulk.among(connection, select(outcomes.c.invoice_id), outcomes.c.invoice_id, invoice_ids)
    for chunk in bulk.chunks([row.invoice_id for row in solved]):
        open_inferred(connection, chunk)
        connection.execute(outcomes.update().where(outcomes.c.invoice_id.in_(chunk)).values(status=""))


def odds(connection: Connection, invoice_id: int) -> Odds:
    """The odds that the last run gave an invoice's lines."""
    kept = connection.scalar(select(outcomes.c.odds).where(outcomes.c.invoice_id == invoice_id))
    return msgspec.json.decode(kept or "{}", type=dict[int, dict[str, float]])


def with_own_bookings(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """Those of the invoices that have a line booked here, rather than in an imported history."""
    query = select(lines.c.invoice_id).where(~_OPEN, lines.c.origin != Origin.HISTORY.value)
    return {row.invoice_id for row in bulk.among(connection, query, lines.c.invoice_id, invoice_ids)}


def standings(
    connection: Connection, status: Status | None, offset: int, limit: int | None
) -> Page[Standing]:
    """Reconciled invoices, the least settled first."""
    rank = case({each.value: place for place, each in enumerate(Status)}, value=outcomes.c.status)
    query = select(*outcomes.c["invoice_id", "status", "difference", "reading", "cause"])
    query = query.where(outcomes.c.status == status.value if status else _CURRENT)
    rows, total = paged(connection, query.order_by(rank.desc(), outcomes.c.invoice_id), offset, limit)
    items = tuple(
        Standing(
            row.invoice_id,
            Status(row.status),
            row.difference,
            msgspec.json.decode(row.reading, type=AmountInterpretation) if row.reading else None,
            Cause(row.cause) if row.cause else None,
        )
        for row in rows
    )
    return Page(items, total, offset)


def invoice_counts(connection: Connection) -> dict[Status, int]:
    """How many invoices were left with each status."""
    counted = connection.execute(
        select(outcomes.c.status, func.count()).where(_CURRENT).group_by(outcomes.c.status)
    )
    return dict.fromkeys(Status, 0) | {Status(status): count for status, count in counted}


def waiting(connection: Connection) -> int:
    """How many invoices have an entry and open lines, and have not been reconciled."""
    query = select(func.count(entries.c.invoice_id.distinct())).where(
        entries.c.invoice_id.in_(select(lines.c.invoice_id).where(_OPEN)),
        ~exists().where(outcomes.c.invoice_id == entries.c.invoice_id, _CURRENT),
    )
    return connection.execute(query).scalar_one()


def open_questions(
    connection: Connection, offset: int, limit: int | None
) -> Page[tuple[int, float, dict[str, float]]]:
    """The id, the lines settled and the chances of each ambiguous line, the most useful first."""
    query = select(*questions.c["line_id", "settles", "chances"]).join(lines).where(_OPEN)
    rows, total = paged(connection, query.order_by(questions.c.settles.desc(), lines.c.id), offset, limit)
    return Page(tuple((row[0], row[1], msgspec.json.decode(row[2])) for row in rows), total, offset)


def invoices_without_entry(
    connection: Connection, offset: int, limit: int | None, *, only_open: bool
) -> Page[int]:
    """The ids of received invoices that no entry books."""
    query = select(invoices.c.id).where(
        IS_RECEIVED,
        ~exists().where(entries.c.invoice_id == invoices.c.id),
    )
    if only_open:
        query = query.where(invoices.c.id.in_(select(lines.c.invoice_id).where(_OPEN)))
    return _ids(connection, query.order_by(invoices.c.id), offset, limit)


def entries_without_invoice(connection: Connection, offset: int, limit: int | None) -> Page[int]:
    """The ids of entries that book a cost and have no invoice."""
    costs = exists().where(postings.c.entry_id == entries.c.id, IS_COST)
    query = select(entries.c.id).where(entries.c.invoice_id.is_(None), costs)
    return _ids(connection, query.order_by(entries.c.id), offset, limit)


def _ids(connection: Connection, query: Select[int], offset: int, limit: int | None) -> Page[int]:
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(row.id for row in rows), total, offset)


def _drop(connection: Connection, invoice_ids: Sequence[int]) -> None:
    for chunk in bulk.chunks(invoice_ids):
        connection.execute(outcomes.delete().where(outcomes.c.invoice_id.in_(chunk)))
        its_lines = select(lines.c.id).where(lines.c.invoice_id.in_(chunk))
        connection.execute(questions.delete().where(questions.c.line_id.in_(its_lines)))
