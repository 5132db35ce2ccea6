"""Batches that went out after a backup was made, as books restored from it keep them."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Self

from sqlalchemy import Connection, select

from kontier.domain.exports import Batch, BatchState
from kontier.domain.files import Source
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.stored import InvoiceSource, StoredInvoice
from kontier.matching.heads import head_of
from kontier.store import documents, exports, invoices
from kontier.store.state import allocate_ids, get_setting, next_id, put_setting
from kontier.store.tables.exports import batch_creditors, batches

_UNCLAIMED = "sent_before_restore"


@dataclass(frozen=True, slots=True)
class SentInvoice:
    """An invoice that went out, described without ids, since a restore gives those out anew."""

    number: str
    date: datetime.date | None
    net: Decimal
    currency: str
    supplier: str
    creditor: str
    accounts: tuple[str, ...]
    vat_id: str
    amounts: tuple[int, ...]
    source: InvoiceSource
    kind: DocumentKind
    credit_note: bool

    @classmethod
    def of(cls, stored: StoredInvoice) -> Self:
        """The description of a stored invoice, with the accounts that its lines have now."""
        invoice, party = stored.invoice, stored.invoice.supplier
        head = head_of(invoice, stored.id, stored.supplier_id, stored.source)
        accounts = tuple(sorted({part.account for line in stored.lines for part in line.coding}))
        shown = invoice.number, invoice.date, stored.net, invoice.currency, party.name, party.creditor
        return cls(*shown, accounts, party.vat_id, head.amounts, head.source, head.kind, head.credit_note)


@dataclass(frozen=True, slots=True)
class BatchRecord:
    """What other books of the same client need to know of a batch, so as not to repeat it."""

    batch: Batch
    invoices: tuple[SentInvoice, ...]
    new_creditors: tuple[str, ...]


def record_of(connection: Connection, batch: Batch) -> BatchRecord:
    """The record of one of these books' batches."""
    held = invoices.by_ids(connection, sorted(exports.invoice_ids_of(connection, batch.id)))
    sent = (*map(SentInvoice.of, held), *unclaimed(connection).get(batch.id, ()))
    creditors = select(batch_creditors.c.creditor).where(batch_creditors.c.batch_id == batch.id)
    return BatchRecord(batch, sent, tuple(connection.scalars(creditors)))


def adopt(connection: Connection, found: Iterable[tuple[BatchRecord, Sequence[Source]]]) -> list[Batch]:
    """Take over batches with their files, and return those that were new here or have been withdrawn since.

    A batch is known by the moment at which it was made. It keeps its number unless another batch has that.
    """
    known = {batch.at: batch for batch in exports.list_batches(connection).items}
    waiting, changed = unclaimed(connection), []
    for record, files in sorted(found, key=lambda pair: pair[0].batch.id):
        batch, own = record.batch, known.get(record.batch.at)
        if own is None:
            if exports.by_id(connection, batch.id):
                batch = replace(batch, id=exports.new_id(connection))
            skip_numbers(connection, batch.id)
            exports.add(connection, batch, files, (), record.new_creditors)
            waiting[batch.id] = list(record.invoices)
        elif batch.state is BatchState.WITHDRAWN and own.state is not BatchState.WITHDRAWN:
            batch = replace(own, state=BatchState.WITHDRAWN)
            exports.withdraw(connection, own.id)
            documents.drop_exported_entries(connection, own.id)
        else:
            continue
        known[batch.at] = batch
        changed.append(batch)
    keep_unclaimed(connection, waiting)
    return changed


def last_number(connection: Connection) -> int:
    """The highest batch number that has been used."""
    return next_id(connection, batches) - 1


def skip_numbers(connection: Connection, last: int) -> None:
    """See that no new batch gets a number up to this one."""
    allocate_ids(connection, batches, max(0, last - last_number(connection)))


def unclaimed(connection: Connection) -> dict[int, list[SentInvoice]]:
    """By batch in force, the invoices that it sent and that no stored invoice has been recognised as yet."""
    stored = get_setting(connection, _UNCLAIMED, dict[int, list[SentInvoice]])
    if not stored:
        return {}
    in_force = set(
        connection.scalars(select(batches.c.id).where(batches.c.state != BatchState.WITHDRAWN.value))
    )
    return {batch_id: sent for batch_id, sent in stored.items() if batch_id in in_force}


def keep_unclaimed(connection: Connection, by_batch: Mapping[int, Sequence[SentInvoice]]) -> None:
    """Replace what `unclaimed` returns."""
    put_setting(connection, _UNCLAIMED, {key: sent for key, sent in by_batch.items() if sent} or None)
