"""Recognising, in restored books, the invoices that went out after the backup was made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.matching.resemblance import Resemblance
from kontier.domain.coding import is_complete
from kontier.domain.documents import UNHANDLED
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoices import Party
from kontier.domain.problems import Problem
from kontier.domain.stored import StoredInvoice
from kontier.matching.evidence import is_same_invoice
from kontier.matching.heads import Head, head_of
from kontier.matching.suspicions import suspicions
from kontier.store import documents, duplicate_lookup, exports, invoices, restored_batches, suppliers
from kontier.store.restored_batches import SentInvoice

_NO_FILE = -1


class AlreadySent:
    """Compares waiting invoices with those of the batches that a restore took over.

    One that is the same and has the same accounts counts as exported. Any other that is alike is flagged.
    The invoices that went out have negative ids here, as have their suppliers if the books lack them.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection, self._resemblance = connection, Resemblance(connection)
        self._unclaimed = restored_batches.unclaimed(connection)
        sent = ((batch_id, one) for batch_id, batch in self._unclaimed.items() for one in batch)
        self._sent = {-place: pair for place, pair in enumerate(sent, 1)}

    @cached_property
    def claimed(self) -> Mapping[int, int]:
        """By a waiting invoice's id, that of the one that it went out as."""
        if not self._sent:
            return {}
        free, found = defaultdict(list), {}
        for head in self._heads:
            free[head.supplier, head.amounts[0]].append(head)
        waiting = duplicate_lookup.heads(self._connection, documents.IS_WAITING)
        ids = sorted(head.id for head in waiting if (head.supplier, head.amounts[0]) in free)
        handling = documents.handling(self._connection, ids)
        for stored in invoices.by_ids(self._connection, ids):
            own, handled = _head(stored), handling.get(stored.id, UNHANDLED)
            if handled.exclusion or not all(is_complete(line.coding) for line in stored.lines):
                continue
            for head in (rivals := free[own.supplier, own.amounts[0]]):
                flag, accounts = self._flag(head.id), self._sent[head.id][1].accounts
                is_same = _is_same(own, head) and SentInvoice.of(stored).accounts == accounts
                if is_same and not handled.answer(flag.code, flag.subject):
                    found[stored.id] = head.id
                    rivals.remove(head)
                    break
        return found

    def flags(self, waiting: Iterable[StoredInvoice]) -> Mapping[int, list[Flag]]:
        """By id, the flags of those of these invoices that may repeat one that went out."""
        found = defaultdict(list)
        if own := [_head(stored) for stored in waiting if self._sent and stored.id not in self.claimed]:
            taken = set(self.claimed.values())
            # An invoice that is being typed has a negative id too.
            placed = [head._replace(id=place) for place, head in enumerate(own)]
            heads = [head for head in self._heads if head.id not in taken]
            for one in suspicions(placed, heads, self._resemblance.may_be_one_firm, lambda *_: False):
                found[own[one.invoice_id].id].append(self._flag(one.other_id))
        return found

    def record(self) -> None:
        """Mark the claimed invoices as exported, and give suppliers the creditors that the batches gave."""
        if not self._sent:
            return
        claimed = invoices.by_ids(self._connection, self.claimed)
        self._give_creditors()
        for stored in claimed:
            batch_id, sent = self._sent[self.claimed[stored.id]]
            exports.assign(self._connection, [line.line.id for line in stored.lines], batch_id)
            self._unclaimed[batch_id].remove(sent)
        restored_batches.keep_unclaimed(self._connection, self._unclaimed)

    def _flag(self, sent_id: int) -> Flag:
        batch_id, sent = self._sent[sent_id]
        problem = Problem(
            "flag.sent_before_restore",
            id=batch_id,
            number=sent.number or "–",
            supplier=sent.supplier or "–",
            net=sent.net,
            accounts=", ".join(sent.accounts),
        )
        return Flag(problem, f"{batch_id} {sent.number} {sent.date} {sent.net:.2f}", CONFIRMABLE)

    @cached_property
    def _heads(self) -> list[Head]:
        parties, heads = self._resemblance.parties, []
        ids = {key: supplier_id for supplier_id, party in parties.items() for key in _identifiers(party)}
        for sent_id, (_, sent) in self._sent.items():
            party = Party(sent.supplier, vat_id=sent.vat_id, creditor=sent.creditor)
            supplier_id = next(filter(None, map(ids.get, _identifiers(party))), sent_id)
            parties.setdefault(supplier_id, party)
            facts = sent.number, sent.date, sent.amounts, sent.source, _NO_FILE, sent.currency
            heads.append(Head(sent_id, supplier_id, *facts, sent.kind, sent.credit_note))
        return heads

    def _give_creditors(self) -> None:
        given = {sent.supplier: sent.creditor for _, sent in self._sent.values()}
        parties = suppliers.parties(self._connection)
        taken = {"", *(party.creditor for party in parties.values())}
        for supplier_id, party in parties.items():
            if not party.creditor and (creditor := given.get(party.name, "")) not in taken:
                suppliers.set_creditor(self._connection, supplier_id, creditor)
                taken.add(creditor)


def _head(stored: StoredInvoice) -> Head:
    return head_of(stored.invoice, stored.id, stored.supplier_id, stored.source, stored.file_id)


def _is_same(own: Head, sent: Head) -> bool:
    """Without a number, nothing else may differ."""
    if own.number or sent.number:
        return is_same_invoice(own, sent)
    return own._replace(id=sent.id, file_id=sent.file_id) == sent


def _identifiers(party: Party) -> list[tuple[str, str]]:
    named = (("vat_id", party.vat_id), ("name", party.name), ("creditor", party.creditor))
    return [pair for pair in named if pair[1]] or [("name", "")]
