"""Storing and listing the results of reconciliation."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, Select, case, exists, func, select

from kontier.domain.lines import Origin
from kontier.domain.reconciliation import AmountInterpretation, Cause, InvoiceResult, Status
from kontier.domain.stored import Page
from kontier.store import bulk
from kontier.store.lines import reopen_inferred_lines
from kontier.store.links import IS_COST
from kontier.store.searching import paged
from kontier.store.state import as_json
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines
from kontier.store.tables.journal import COUNTS, entries, postings
from kontier.store.tables.reconciliation import outcomes, questions

OddsByLine = Mapping[int, Mapping[str, float]]
"""By line id, a classifier's odds for each account."""

_LINE_IS_OPEN = lines.c.account == ""
_OUTCOME_IS_CURRENT = outcomes.c.status != ""


class OutcomeRecord(NamedTuple):
    """An invoice's outcome, one of the entries that it rests on, and the odds that went into it."""

    invoice_id: int
    entry_id: int
    outcome: InvoiceResult
    odds: OddsByLine


class OutcomeSummary(NamedTuple):
    """The stored result of an invoice, without its lines."""

    invoice_id: int
    status: Status
    difference: Decimal
    reading: AmountInterpretation | None
    cause: Cause | None


def put_outcomes(connection: Connection, records: Sequence[OutcomeRecord]) -> None:
    """Store these outcomes and their questions in place of their invoices' earlier ones."""
    _delete_outcomes(connection, [record.invoice_id for record in records])
    results = [record.outcome for record in records]
    columns: dict[str, Sequence[Any]] = {
        **bulk.columns_of(records, "invoice_id", "entry_id"),
        "status": [outcome.status.value for outcome in results],
        "difference": [outcome.difference for outcome in results],
        "reading": [as_json(outcome.reading) if outcome.reading else "" for outcome in results],
        "cause": [str(outcome.cause or "") for outcome in results],
        "odds": [as_json(record.odds) if record.odds else "" for record in records],
    }
    bulk.insert(connection, outcomes, columns)
    ambiguous = [
        (record, finding) for record in records for finding in record.outcome.findings if finding.settles
    ]
    columns = {
        "line_id": [finding.id for _, finding in ambiguous],
        "entry_id": [record.entry_id for record, _ in ambiguous],
        "settles": [finding.settles for _, finding in ambiguous],
        "chances": [as_json(finding.chances) for _, finding in ambiguous],
    }
    bulk.insert(connection, questions, columns)


def forget_outcomes(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Drop these invoices' outcomes, and open the lines whose accounts were inferred."""
    ids = list(invoice_ids)
    reopen_inferred_lines(connection, ids)
    solved = set(connection.scalars(select(outcomes.c.invoice_id))) if ids else set()
    _delete_outcomes(connection, [invoice_id for invoice_id in ids if invoice_id in solved])


def reopen_inferred(connection: Connection, invoice_ids: Iterable[int]) -> None:
    """Take back what was inferred on invoices where a person has changed an account; keep the odds."""
    solved = bulk.select_where_in(
        connection, select(outcomes.c.invoice_id), outcomes.c.invoice_id, invoice_ids
    )
    for chunk in bulk.chunks([row.invoice_id for row in solved]):
        reopen_inferred_lines(connection, chunk)
        connection.execute(outcomes.update().where(outcomes.c.invoice_id.in_(chunk)).values(status=""))


def stored_odds(connection: Connection, invoice_id: int) -> OddsByLine:
    """The odds that the last run gave an invoice's lines."""
    encoded = connection.scalar(select(outcomes.c.odds).where(outcomes.c.invoice_id == invoice_id))
    return msgspec.json.decode(encoded or "{}", type=dict[int, dict[str, float]])


def with_own_bookings(connection: Connection, invoice_ids: Iterable[int]) -> set[int]:
    """The ids among these whose invoice has a line booked in Kontier, not in an imported history."""
    query = select(lines.c.invoice_id).join(invoices).where(IS_RECEIVED, ~_LINE_IS_OPEN)
    return set(connection.scalars(query.where(lines.c.origin != Origin.HISTORY.value))).intersection(
        invoice_ids
    )


def outcome_summaries(
    connection: Connection, status: Status | None, offset: int, limit: int | None
) -> Page[OutcomeSummary]:
    """Reconciled invoices, the least settled first."""
    rank = case({member.value: index for index, member in enumerate(Status)}, value=outcomes.c.status)
    query = select(*outcomes.c["invoice_id", "status", "difference", "reading", "cause"])
    query = query.where(outcomes.c.status == status.value if status else _OUTCOME_IS_CURRENT)
    rows, total = paged(connection, query.order_by(rank.desc(), outcomes.c.invoice_id), offset, limit)
    items = tuple(
        OutcomeSummary(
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
        select(outcomes.c.status, func.count()).where(_OUTCOME_IS_CURRENT).group_by(outcomes.c.status)
    )
    return dict.fromkeys(Status, 0) | {Status(status): count for status, count in counted}


def count_waiting(connection: Connection) -> int:
    """How many invoices have an entry and open lines, and have not been reconciled."""
    query = select(func.count(entries.c.invoice_id.distinct())).where(
        entries.c.invoice_id.in_(select(lines.c.invoice_id).where(_LINE_IS_OPEN)),
        ~exists().where(outcomes.c.invoice_id == entries.c.invoice_id, _OUTCOME_IS_CURRENT),
    )
    return connection.execute(query).scalar_one()


def count_in_journal(connection: Connection) -> int:
    """How many invoices have an entry."""
    return connection.execute(select(func.count(entries.c.invoice_id.distinct()))).scalar_one()


def open_questions(
    connection: Connection, offset: int, limit: int | None
) -> Page[tuple[int, float, dict[str, float]]]:
    """The id, the lines settled and the chances of each ambiguous line, the most useful first."""
    query = select(*questions.c["line_id", "settles", "chances"]).join(lines).where(_LINE_IS_OPEN)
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
        query = query.where(invoices.c.id.in_(select(lines.c.invoice_id).where(_LINE_IS_OPEN)))
    return _page_of_ids(connection, query.order_by(invoices.c.id), offset, limit)


def entries_without_invoice(connection: Connection, offset: int, limit: int | None) -> Page[int]:
    """The ids of entries that book a cost and have no invoice."""
    costs = exists().where(postings.c.entry_id == entries.c.id, IS_COST)
    taken_apart = entries.c.id.in_(select(entries.c.part_of).where(entries.c.part_of != 0).correlate(None))
    query = select(entries.c.id).where(entries.c.invoice_id.is_(None), costs, COUNTS, ~taken_apart)
    return _page_of_ids(connection, query.order_by(entries.c.id), offset, limit)


def _page_of_ids(connection: Connection, query: Select[int], offset: int, limit: int | None) -> Page[int]:
    rows, total = paged(connection, query, offset, limit)
    return Page(tuple(row.id for row in rows), total, offset)


def _delete_outcomes(connection: Connection, invoice_ids: Sequence[int]) -> None:
    for chunk in bulk.chunks(invoice_ids):
        connection.execute(outcomes.delete().where(outcomes.c.invoice_id.in_(chunk)))
        line_ids = select(lines.c.id).where(lines.c.invoice_id.in_(chunk))
        connection.execute(questions.delete().where(questions.c.line_id.in_(line_ids)))
