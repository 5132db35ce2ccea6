"""Recognising, in restored books, the invoices that went out after the backup was made."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import Connection

from kontier.domain.coding import is_complete
from kontier.domain.problems import Problem
from kontier.domain.stored import StoredInvoice
from kontier.store import documents, exports, invoices, restored_batches, suppliers
from kontier.store.restored_batches import SentInvoice

_DAYS_APART = 20  # fewer than lie between two bills under one contract number


class AlreadySent:
    """Compares waiting invoices with those of the batches that a restore took over.

    One that is the same and has the same accounts counts as exported. Any other that is alike is held back.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._unclaimed = restored_batches.unclaimed(connection)
        self._by_net: dict[object, list[tuple[int, SentInvoice]]] = defaultdict(list)
        self._by_date: dict[object, list[tuple[int, SentInvoice]]] = defaultdict(list)
        for batch_id, sent_invoices in self._unclaimed.items():
            for sent in sent_invoices:
                self._by_net[sent.net].append((batch_id, sent))
                self._by_date[sent.date].append((batch_id, sent))
        self.claimed: dict[int, tuple[int, SentInvoice, StoredInvoice]] = {}
        if self._unclaimed:
            waiting = set(documents.waiting_ids(connection)) - documents.excluded_ids(connection)
            for stored in invoices.by_ids(connection, sorted(waiting)):
                self._claim(stored)

    def objection(self, stored: StoredInvoice) -> Problem | None:
        """Why an invoice that is not among the `claimed` must stay behind, if it must."""
        if not self._unclaimed:
            return None
        return next(
            (
                Problem("export.sent_before_restore", id=batch_id, accounts=", ".join(sent.accounts))
                for batch_id, sent in self._alike(SentInvoice.of(stored))
            ),
            None,
        )

    def record(self) -> None:
        """Mark the claimed invoices as exported, and give suppliers the creditors that the batches gave."""
        if not self._unclaimed:
            return
        self._give_creditors()
        for batch_id, sent, stored in self.claimed.values():
            exports.assign(self._connection, [line.line.id for line in stored.lines], batch_id)
            self._unclaimed[batch_id].remove(sent)
        restored_batches.keep_unclaimed(self._connection, self._unclaimed)

    def _claim(self, stored: StoredInvoice) -> None:
        if not all(is_complete(line.coding) for line in stored.lines):
            return
        own = SentInvoice.of(stored)
        for batch_id, sent in self._by_net.get(own.net, ()):
            if all(_agreements(own, sent)) and own.accounts == sent.accounts:
                self._by_net[sent.net].remove((batch_id, sent))
                self._by_date[sent.date].remove((batch_id, sent))
                self.claimed[stored.id] = batch_id, sent, stored
                return

    def _alike(self, own: SentInvoice) -> Iterator[tuple[int, SentInvoice]]:
        for batch_id, sent in (*self._by_net.get(own.net, ()), *self._by_date.get(own.date, ())):
            other_number = own.number and sent.number and own.number != sent.number
            far_apart = own.date and sent.date and abs((own.date - sent.date).days) > _DAYS_APART
            needed = 3 if own.number or sent.number else 4
            if sum(_agreements(own, sent)) >= needed and not other_number and not far_apart:
                yield batch_id, sent

    def _give_creditors(self) -> None:
        given = {sent.supplier: sent.creditor for batch in self._unclaimed.values() for sent in batch}
        parties = suppliers.parties(self._connection)
        taken = {"", *(party.creditor for party in parties.values())}
        for supplier_id, party in parties.items():
            if not party.creditor and (creditor := given.get(party.name, "")) not in taken:
                suppliers.set_creditor(self._connection, supplier_id, creditor)
                taken.add(creditor)


def _agreements(own: SentInvoice, sent: SentInvoice) -> tuple[bool, ...]:
    return (
        own.number == sent.number,
        own.date == sent.date,
        (own.net, own.currency) == (sent.net, sent.currency),
        own.supplier == sent.supplier or own.creditor == sent.creditor != "",
    )
