"""Keeping the journal and the invoices tied together, so that every posting teaches exactly once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import Connection

from kontier.books.master_data.supplier_directory import share_a_word
from kontier.books.reconciling.stand_ins import stand_in
from kontier.domain.journal import ledger_number
from kontier.domain.stored import InvoiceSource
from kontier.reconcile import linking
from kontier.reconcile.linking import LinkCandidate
from kontier.store import invoices, journal, links, reconciliation, suppliers
from kontier.store.imports import Overwrite
from kontier.store.links import EntryHead, InvoiceHead


def link(connection: Connection) -> list[Overwrite]:
    """Link entries to invoices after either came or went. An entry without one teaches on its own.

    Returns what the journal changed in lines that were decided here.
    """
    heads = links.entry_heads(connection)
    entries = [_paper(head, head.net, head.gross, head.foreign) for head in heads]
    billed = [
        _paper(head, head.net, head.gross)
        for head in links.invoice_heads(connection, *linking.reach(entries))
    ]
    parties = cache(lambda: suppliers.parties(connection))
    found = linking.link(entries, billed, lambda one, other: share_a_word(parties()[one], parties()[other]))
    moved = [head for head in heads if head.invoice_id != found.get(head.id)]
    links.set_invoices(connection, {head.id: found.get(head.id) for head in moved})
    _renew_stand_ins(connection, heads, linking.documents([each for each in entries if each.id not in found]))
    gained = {found[head.id] for head in moved if head.id in found}
    reconciliation.forget(connection, gained | {head.invoice_id for head in moved if head.invoice_id})
    if decided := reconciliation.with_own_bookings(connection, gained):
        from kontier.books.reconciling.final_journal import adopt  # loads the solvers

        return adopt(connection, decided)
    return []


def _paper(head: EntryHead | InvoiceHead, net: float | None, *others: float | None) -> LinkCandidate:
    number = (ledger_number(head.number) or head.number).casefold()
    amounts = tuple(round(100 * each) for each in (net or 0, *others) if each is not None)
    loose = not number and isinstance(head, InvoiceHead) and head.source == InvoiceSource.HISTORY
    return LinkCandidate(head.id, head.supplier_id, number, head.date, amounts, loose)


def _renew_stand_ins(connection: Connection, heads: Sequence[EntryHead], groups: Sequence[list[int]]) -> None:
    """Give each group of entries one stand-in, and keep those whose group is still the same."""
    current = defaultdict(set)
    for head in heads:
        if head.stand_in_id:
            current[head.stand_in_id].add(head.id)
    wanted = set(map(frozenset, groups))
    kept: Mapping[frozenset[int], int] = {
        members: key for key, ids in current.items() if (members := frozenset(ids)) in wanted
    }
    invoices.remove(connection, current.keys() - kept.values())
    missing = [group for group in groups if frozenset(group) not in kept]
    stored = {
        each.id: each for each in journal.by_ids(connection, (key for group in missing for key in group))
    }
    made = [(group, new) for group in missing if (new := stand_in([stored[key] for key in group]))]
    ids = invoices.add(connection, [new for _, new in made])
    links.set_stand_ins(
        connection, {key: new for (group, _), new in zip(made, ids, strict=True) for key in group}
    )
