"""What came of comparing invoices with their journal entries."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, select

from kontier.domain.documents import UNHANDLED
from kontier.domain.journal import LedgerDifference
from kontier.domain.lines import Booking
from kontier.store import bulk, documents
from kontier.store.state import as_json
from kontier.store.tables.journal import comparisons


class Correction(NamedTuple):
    """A line's booking in Kontier, and the one that the journal gave it."""

    before: Booking
    after: Booking


class Comparison(NamedTuple):
    """One invoice's comparison. `basis` changes with its amount and its entries."""

    basis: str
    corrections: tuple[Correction, ...] = ()
    difference: LedgerDifference | None = None


def bases(connection: Connection) -> dict[int, str]:
    """The basis of each comparison, by invoice id."""
    return dict(connection.execute(select(*comparisons.c["invoice_id", "basis"])).all())


def put(connection: Connection, new: Mapping[int, Comparison]) -> None:
    """Store comparisons by invoice id."""
    differences = [found.difference or (None, None, "", "") for found in new.values()]
    columns: dict[str, Sequence[Any]] = {
        "invoice_id": list(new),
        "basis": [found.basis for found in new.values()],
        "corrections": [as_json(found.corrections) if found.corrections else "" for found in new.values()],
        **{name: [one[place] for one in differences] for place, name in enumerate(LedgerDifference._fields)},
    }
    bulk.insert(connection, comparisons, columns)


def take(connection: Connection, invoice_ids: Collection[int]) -> dict[int, Comparison]:
    """Remove and return these invoices' comparisons."""
    taken = {
        row.invoice_id: Comparison(
            row.basis,
            msgspec.json.decode(row.corrections or "[]", type=tuple[Correction, ...]),
            None
            if row.booked is None
            else LedgerDifference(row.expected, row.booked, row.expected_creditor, row.booked_creditor),
        )
        for row in bulk.select_where_in(
            connection, select(comparisons), comparisons.c.invoice_id, invoice_ids
        )
    }
    for chunk in bulk.chunks(taken):
        connection.execute(comparisons.delete().where(comparisons.c.invoice_id.in_(chunk)))
    return taken


def unconfirmed(
    connection: Connection, invoice_ids: Iterable[int] | None = None
) -> dict[int, LedgerDifference]:
    """By id, those of these invoices, or of all, whose difference from the ledger nobody has confirmed."""
    query = select(*comparisons.c["invoice_id", *LedgerDifference._fields]).where(
        comparisons.c.booked.is_not(None)
    )
    rows = (
        connection.execute(query)
        if invoice_ids is None
        else bulk.select_where_in(connection, query, comparisons.c.invoice_id, invoice_ids)
    )
    found = {invoice_id: LedgerDifference(*amounts) for invoice_id, *amounts in rows}
    handling = documents.handling(connection, found)
    return {
        invoice_id: difference
        for invoice_id, difference in sorted(found.items())
        if not handling.get(invoice_id, UNHANDLED).answer(difference.flag.code, difference.flag.subject)
    }
