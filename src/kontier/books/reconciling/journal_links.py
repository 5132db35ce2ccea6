"""Keeping the links between journal entries and invoices current, so that each posting is learned once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import Connection

from kontier.books.master_data.supplier_directory import share_a_word
from kontier.books.reconciling.own_entries import link_by_postings, link_releases
from kontier.books.reconciling.stand_ins import make_stand_in
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.journal import ledger_number
from kontier.domain.stored import InvoiceSource
from kontier.reconcile import linking
from kontier.reconcile.linking import LinkCandidate
from kontier.store import invoices, journal, links, reconciliation, suppliers
from kontier.store.imports import Overwrite
from kontier.store.links import EntryHead, InvoiceHead


def link_entries(connection: Connection) -> list[Overwrite]:
    """Link entries to invoices after an import or its undoing. An entry without one gets a stand-in.

    Returns what the journal changed in lines that were decided here.
    """
    heads = links.entry_heads(connection)
    entries = [_link_candidate(head, head.net, head.gross, head.foreign) for head in heads]
    invoice_by_entry = _link(connection, heads, entries)
    relinked = [head for head in heads if head.invoice_id != invoice_by_entry.get(head.id)]
    links.set_invoices(connection, {head.id: invoice_by_entry.get(head.id) for head in relinked})
    _renew_stand_ins(
        connection,
        heads,
        linking.group_by_document([entry for entry in entries if entry.id not in invoice_by_entry]),
    )
    newly_linked = {invoice_by_entry[head.id] for head in relinked if head.id in invoice_by_entry}
    reconciliation.forget_outcomes(
        connection, newly_linked | {head.invoice_id for head in relinked if head.invoice_id}
    )
    if decided := reconciliation.with_own_bookings(connection, newly_linked):
        from kontier.books.reconciling.journal_corrections import (
            apply_journal_corrections,  # loads the solvers
        )

        return apply_journal_corrections(connection, decided)
    return []


def _link(
    connection: Connection, heads: Sequence[EntryHead], entries: Sequence[LinkCandidate]
) -> dict[int, int]:
    """The invoice's id for each entry that has one.

    A complement only gets an entry that fits no invoice, and so does a pro forma that has been exported.
    """
    parties = cache(lambda: suppliers.parties(connection))
    billed = links.invoice_heads(connection, *linking.invoice_date_range(entries))
    proper = [head for head in billed if head.link not in (DocumentKind.COMPLEMENT, DocumentKind.PRO_FORMA)]
    exported = links.exported_ids(
        connection, [head.id for head in billed if head.link == DocumentKind.PRO_FORMA]
    )
    others = [head for head in billed if head.link == DocumentKind.COMPLEMENT or head.id in exported]
    linked = link_releases(connection, heads)
    releases = set(linked)
    for group in filter(None, (proper, others)):
        linked |= linking.link(
            [entry for entry in entries if entry.id not in linked],
            [_link_candidate(head, head.net, head.gross) for head in group],
            lambda first, second: share_a_word(parties()[first], parties()[second]),
        )
    booked = {invoice_id for entry_id, invoice_id in linked.items() if entry_id not in releases}
    unlinked = [head for head in heads if head.id not in linked]
    return linked | link_by_postings(connection, unlinked, (head for head in billed if head.id not in booked))


def _link_candidate(head: EntryHead | InvoiceHead, net: float | None, *others: float | None) -> LinkCandidate:
    number = (ledger_number(head.number) or head.number).casefold()
    amounts = tuple(round(100 * amount) for amount in (net or 0, *others) if amount is not None)
    unnumbered_history = not number and isinstance(head, InvoiceHead) and head.source == InvoiceSource.HISTORY
    return LinkCandidate(head.id, head.supplier_id, number, head.date, amounts, unnumbered_history)


def _renew_stand_ins(connection: Connection, heads: Sequence[EntryHead], groups: Sequence[list[int]]) -> None:
    """Give each group of entries one stand-in, and keep those whose group is still the same."""
    current = defaultdict(set)
    for head in heads:
        if head.stand_in_id:
            current[head.stand_in_id].add(head.id)
    required_groups = set(map(frozenset, groups))
    kept: Mapping[frozenset[int], int] = {
        members: key for key, ids in current.items() if (members := frozenset(ids)) in required_groups
    }
    invoices.remove(connection, current.keys() - kept.values())
    missing = [group for group in groups if frozenset(group) not in kept]
    stored = {
        stored_entry.id: stored_entry
        for stored_entry in journal.by_ids(connection, (key for group in missing for key in group))
    }
    stand_ins = [(group, new) for group in missing if (new := make_stand_in([stored[key] for key in group]))]
    ids = invoices.add(connection, [new for _, new in stand_ins])
    links.set_stand_ins(
        connection, {key: new for (group, _), new in zip(stand_ins, ids, strict=True) for key in group}
    )
