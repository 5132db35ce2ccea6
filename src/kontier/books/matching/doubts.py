"""Working out what is suspected, once the documents and the journal's links stand."""

import datetime
from collections.abc import Iterable, Sequence
from functools import cache

from sqlalchemy import Connection

from kontier.books.matching.resemblance import Resemblance
from kontier.domain.problems import Problem
from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.evidence import PAID_WITHIN
from kontier.matching.heads import Head
from kontier.matching.overlap import Overlap
from kontier.matching.suspicions import Suspicion, changed_rows, suspicions
from kontier.store import duplicate_lookup, journal, matches, records, review, verdicts
from kontier.store.documents import IS_WAITING


def review_matches(connection: Connection) -> list[tuple[int, Problem]]:
    """Link the journal's entries, and renew the suspicions. Returns the journal's warnings, with file ids."""
    changes: list[tuple[int, Problem]] = []
    guessed: list[Suspicion] = []
    if not journal.is_empty(connection):
        from kontier.books.reconciling.journal_links import link_entries

        changes, guessed = link_entries(connection)
    waiting = duplicate_lookup.heads(connection, IS_WAITING)
    found = [*_overlapping(connection, waiting), *_lookalikes(connection, waiting)] if waiting else []
    by_pair = {suspicion[:2]: suspicion for suspicion in guessed}
    for suspicion in found:
        by_pair.pop(suspicion[:2], None)
    for invoice_id in matches.put_suspicions(connection, [*found, *by_pair.values()]):
        review.touch(connection, invoice_id)
    return changes


def _lookalikes(connection: Connection, waiting: Sequence[Head]) -> Iterable[Suspicion]:
    numbers = {head.number for head in waiting if head.number}
    heads = duplicate_lookup.heads_like(connection, numbers, _days_near(waiting), ~IS_WAITING).union(waiting)
    if len({(head.file_id, head.source) for head in heads}) == 1 and waiting[0].source is InvoiceSource.TABLE:
        return ()
    separate, overlapping = _separate_documents(connection), matches.overlapping_files(connection)

    tables = cache(lambda head: records.tables_of(connection, head.id) | {head.file_id})

    def is_settled(one: Head, other: Head) -> bool:
        """What one table lists twice is two, and the rows of a doubtful overlap are one question."""
        files = min(one.file_id, other.file_id), max(one.file_id, other.file_id)
        is_asked_once = not (one.number or other.number or overlapping.get(files, True))
        is_listed_twice = one.file_id != other.file_id and not tables(one).isdisjoint(tables(other))
        return is_asked_once or is_listed_twice or frozenset((one.id, other.id)) in separate

    found = {
        pair[:2]: pair
        for pair in suspicions(waiting, heads, Resemblance(connection).may_be_one_firm, is_settled)
    }
    for one, other in changed_rows(
        waiting, heads, {files for files, is_known in overlapping.items() if is_known}
    ):
        if not is_settled(one, other):
            found.setdefault((one.id, other.id), Suspicion(one.id, other.id, Likeness.CHANGED_ROW))
    return found.values()


def open_overlaps(connection: Connection) -> list[Overlap]:
    """The doubtful overlaps of tables as pairs of documents, without the pairs that are settled otherwise."""
    doubtful = matches.doubtful_overlaps(connection, "records")
    if not doubtful:
        return []
    documents = records.documents_of(
        connection, {key for overlap in doubtful for pair in overlap.pairs for key in pair}
    )
    separate, found = _separate_documents(connection), []
    for overlap in doubtful:
        pairs = [(documents[one], documents[other]) for one, other in overlap.pairs]
        if pairs := [pair for pair in pairs if pair[0] != pair[1] and frozenset(pair) not in separate]:
            found.append(overlap._replace(pairs=pairs))
    return found


def _overlapping(connection: Connection, waiting: Sequence[Head]) -> set[Suspicion]:
    """The waiting documents among the equal rows of doubtful overlaps."""
    waiting_ids = {head.id for head in waiting}
    pairs = (pair for overlap in open_overlaps(connection) for pair in overlap.pairs)
    return {
        Suspicion(one, other, Likeness.OVERLAP)
        for pair in pairs
        for one, other in (pair, pair[::-1])
        if one in waiting_ids
    }


def _separate_documents(connection: Connection) -> set[frozenset[int]]:
    """The pairs of documents, or of a document and a stand-in, that a person has told apart."""
    pairs = [pair for pair, same in verdicts.on_records(connection).items() if not same]
    documents = records.documents_of(connection, {record_id for pair in pairs for record_id in pair})
    unlinked = [pair for pair, same in verdicts.on_entries(connection).items() if not same]
    stand_ins = matches.stand_ins(connection, (entry_id for _, entry_id in unlinked))
    return {
        *(frozenset((documents.get(one, 0), documents.get(other, 0))) for one, other in pairs),
        *(frozenset((invoice_id, stand_ins.get(entry_id, 0))) for invoice_id, entry_id in unlinked),
    }


def _days_near(heads: Sequence[Head]) -> set[datetime.date]:
    ordinals = {head.date.toordinal() for head in heads if head.date}
    near = {ordinal + days for ordinal in ordinals for days in range(-PAID_WITHIN, PAID_WITHIN + 1)}
    return {datetime.date.fromordinal(day) for day in near if 1 <= day <= datetime.date.max.toordinal()}
