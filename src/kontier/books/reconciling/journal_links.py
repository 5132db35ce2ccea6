"""Deriving from the journal's entries all that follows: versions, links, stand-ins and corrections."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.importing.entries import choose_versions
from kontier.books.matching.resemblance import Resemblance
from kontier.books.reconciling.comparisons import FileWarning, compare_with_ledger
from kontier.books.reconciling.entry_parts import renew_parts
from kontier.books.reconciling.own_entries import link_by_postings, link_reissues, link_releases
from kontier.books.reconciling.stand_ins import renew_stand_ins
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Party
from kontier.domain.journal import PostingRole
from kontier.domain.stored import InvoiceSource
from kontier.matching import later_entries, ledger
from kontier.matching.guesses import Link
from kontier.matching.heads import Head
from kontier.matching.suspicions import Suspicion
from kontier.store import journal, links, matches, reconciliation, verdicts

_NO_PURCHASES = (DocumentKind.COMPLEMENT, DocumentKind.PRO_FORMA)


class Linked(NamedTuple):
    """What the ledger has changed in lines and amounts, and the invoices that it may or may not book."""

    warnings: list[FileWarning]
    suspicions: list[Suspicion]


def link_entries(connection: Connection) -> Linked:
    """Link entries to invoices after an import, an undo, a merge or a verdict. The rest get stand-ins."""
    choice = choose_versions(connection)
    matches.put_overlaps(connection, "journal", choice.doubtful)
    heads, before = links.entry_heads(connection), links.entry_links(connection)
    entries = [head for head in heads if head.source is InvoiceSource.JOURNAL]
    resemblance = Resemblance(connection)
    known = ledger.Circumstances(
        resemblance.kinship,
        partial(links.entry_texts, connection),
        {
            (invoice_id, choice.replaced_by.get(entry_id, entry_id)): same
            for (invoice_id, entry_id), same in verdicts.on_entries(connection).items()
        },
        links.exported_ids(connection),
        links.confirmed_ids(connection),
    )
    booked, guesses = _link(connection, entries, known)
    sources = _sources_of_transfers(connection, entries, booked, resemblance)
    for transfer, source in sources.items():
        if len(booked.get(source, ())) == 1 and known.verdicts.get((booked[source][0], transfer), True):
            booked[transfer] = booked[source]
    _store_links(connection, {key: old.invoice_id for key, old in before.items() if old.invoice_id}, booked)
    groups = _documents([entry for entry in entries if entry.id not in booked], sources)
    renew_stand_ins(
        connection, {key: old.stand_in_id for key, old in before.items() if old.stand_in_id}, groups
    )
    warnings = compare_with_ledger(connection, {head.id: head for head in heads})
    return Linked(warnings, _suspicions(connection, guesses))


def _suspicions(connection: Connection, guesses: Sequence[Link]) -> list[Suspicion]:
    """A guess holds its invoice, beside the stand-in of its entry. One that was reversed has none."""
    stand_ins = matches.stand_ins(connection, (guess.entry.id for guess in guesses))
    return [
        Suspicion(guess.invoice.id, stand_ins[guess.entry.id], guess.likeness)
        for guess in guesses
        if guess.entry.id in stand_ins
    ]


def _link(connection: Connection, entries: Sequence[Head], known: ledger.Circumstances) -> ledger.Linking:
    """The invoices of each entry that has any.

    A complement only gets an entry that fits no invoice, and so does a pro forma that has been exported.
    """
    judged = {invoice_id for (invoice_id, _), same in known.verdicts.items() if same}
    billed = links.invoice_heads(connection, *ledger.invoice_date_range(entries), judged) if entries else []
    proper = [head for head in billed if head.kind not in _NO_PURCHASES or head.id in judged]
    others = [
        head
        for head in billed
        if head.kind in _NO_PURCHASES and head.id not in judged
        if head.kind is DocumentKind.COMPLEMENT or head.id in known.exported
    ]
    releases = link_releases(connection, entries)
    reissues = link_reissues(connection, entries, [head for head in proper if head.id in known.exported])
    answered = {entry_id for _, entry_id in known.verdicts}
    proved = {(one, key): True for key, ids in reissues.items() if key not in answered for one in ids}
    known = replace(known, verdicts={**proved, **known.verdicts})
    linked: ledger.Links = {}
    guesses: list[Link] = []
    for group in (proper, others):
        used = {*linked, *releases, *(guess.entry.id for guess in guesses)}
        found = ledger.link([one for one in entries if one.id not in used], group, known)
        linked |= found.links | _without_costs(connection, found.guesses)
        guesses += found.guesses
    taken = {invoice_id for ids in linked.values() for invoice_id in ids}
    exported = [head for head in billed if head.id in known.exported and head.id not in taken]
    unlinked = [entry for entry in entries if entry.id not in linked and entry.id not in releases]
    own = releases | link_by_postings(connection, unlinked, exported)
    linked |= {key: (invoice,) for key, invoice in own.items() if known.verdicts.get((invoice, key), True)}
    return ledger.Linking(linked | _side_entries(connection, entries, billed, linked), guesses)


def _without_costs(connection: Connection, guesses: Sequence[Link]) -> ledger.Links:
    """An entry such as import VAT alone gets no stand-in to ask about, so its number has to do."""
    numbered = {guess.entry.id: (guess.invoice.id,) for guess in guesses if guess.by_number}
    return {
        entry_id: numbered[entry_id]
        for entry_id, rows in journal.postings_of(connection, numbered).items()
        if all(row.role is not PostingRole.EXPENSE for row in rows)
    }


def _side_entries(
    connection: Connection, entries: Sequence[Head], billed: Sequence[Head], linked: ledger.Links
) -> ledger.Links:
    """Link what reads as a payment, such as a discount, to the invoice of its day that it completes."""
    amounts = {invoice.id: {*invoice.amounts} for invoice in billed}
    incomplete = {
        (entry.supplier, entry.number, entry.date): ids
        for entry in entries
        if len(ids := linked.get(entry.id, ())) == 1 and amounts.get(ids[0], set()).isdisjoint(entry.amounts)
    }
    others = links.other_entry_heads(connection, transfers=False) if incomplete else []
    keys = {one.id: (one.supplier, one.number, one.date) for one in others}
    return {entry_id: incomplete[key] for entry_id, key in keys.items() if key in incomplete}


def _sources_of_transfers(
    connection: Connection,
    entries: Sequence[Head],
    booked: ledger.Links,
    resemblance: Resemblance,
) -> dict[int, int]:
    """A transfer has no creditor. It reads as a cost in a table of totals, and beside a VAT account."""
    transfers = links.other_entry_heads(connection, transfers=True) + [
        entry
        for entry in entries
        if entry.amounts[0] <= 0
        and entry.number
        and entry.id not in booked
        and resemblance.parties[entry.supplier] == Party()
    ]
    return later_entries.sources_of_transfers(
        transfers, entries, partial(journal.postings_of, connection), resemblance.kinship
    )


def _store_links(connection: Connection, before: Mapping[int, int], booked: ledger.Links) -> None:
    """Store the links, and forget what reconciliation inferred from those that changed."""
    after = {entry_id: ids[0] for entry_id, ids in booked.items() if len(ids) == 1}
    changed = before.items() ^ after.items()
    journal.update(connection, "invoice_id", {entry_id: after.get(entry_id) for entry_id, _ in changed})
    reconciliation.forget_outcomes(connection, {invoice_id for _, invoice_id in changed})
    renew_parts(connection, {entry_id: ids for entry_id, ids in booked.items() if len(ids) > 1})


def _documents(unlinked: Sequence[Head], sources: Mapping[int, int]) -> list[list[int]]:
    """The entries without an invoice by document, each with the transfers that followed it."""
    transfers = defaultdict(list)
    for transfer, source in sources.items():
        transfers[source].append(transfer)
    groups = later_entries.group_by_document([entry for entry in unlinked if entry.id not in sources])
    return [group + [transfer for key in group for transfer in transfers.get(key, ())] for group in groups]
