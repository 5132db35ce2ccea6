"""Answering where a document came from and where it went."""

from collections import defaultdict

from sqlalchemy import Connection

from kontier.domain.documents import PostedDocument
from kontier.domain.lines import Origin
from kontier.domain.stored import StoredInvoice
from kontier.domain.whereabouts import Decider, LedgerEntry, Whereabouts
from kontier.store import exports, journal, trail, whereabouts


def whereabouts_of(connection: Connection, document: PostedDocument) -> Whereabouts:
    """A document's files, deciders, batch and journal entries."""
    stored, exclusion = document.stored, document.entry.exclusion
    file_ids = sorted({stored.file_id} | whereabouts.recording_file_ids(connection, stored.id))
    entries = journal.by_ids(connection, whereabouts.entry_ids(connection, stored.id))
    arrivals = whereabouts.arrivals(connection, {*file_ids, *(entry.file_id for entry in entries)})
    return Whereabouts(
        document.state,
        tuple(arrivals[file_id] for file_id in file_ids if file_id in arrivals),
        _deciders(connection, stored),
        exports.by_id(connection, stored.batch),
        tuple(LedgerEntry(entry.entry, arrivals.get(entry.file_id)) for entry in entries),
        exclusion.cause if exclusion else "",
    )


def _deciders(connection: Connection, stored: StoredInvoice) -> tuple[Decider, ...]:
    decided = [line.line.id for line in stored.lines if line.line.origin is Origin.DECISION]
    times = defaultdict(list)
    for step in trail.last_steps_in_effect(connection, decided).values():
        times[step.user].append(step.at)
    deciders = (Decider(user, max(moments), len(moments)) for user, moments in times.items())
    return tuple(sorted(deciders, key=lambda decider: decider.at))
