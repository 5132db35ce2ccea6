"""Answering whether a month is complete."""

import datetime

from sqlalchemy import Connection

from kontier.books.listing.document_list import DocumentList, ListCache
from kontier.books.listing.missing_suppliers import missing_suppliers
from kontier.books.matching.overlaps import doubtful_overlaps
from kontier.domain.document_list import DocumentFilter, MonthCheck
from kontier.domain.entries import DocumentState
from kontier.domain.months import Month
from kontier.store import document_search, imports, unreadable

_UNFINISHED = (DocumentState.OPEN, DocumentState.HELD, DocumentState.READY)


def check_month(connection: Connection, cache: ListCache, month: Month, today: datetime.date) -> MonthCheck:
    """A month is complete once it has ended, and nothing that may belong to it waits or is missing."""
    listed = DocumentList(connection, DocumentFilter(month=str(month)), cache)
    states = listed.counts()
    differing = sum(standing.state is DocumentState.IN_LEDGER for standing in listed.flagged.values())
    standings = cache.standings(connection, document_search.undated()).values()
    undated = sum(standing.state in _UNFINISHED for standing in standings)
    scans = imports.waiting_scans(connection, 0, 1).total
    unread = unreadable.list_files(connection, 0, False, 0, 1).total
    missing = tuple(missing_suppliers(connection, month, today))
    overlaps = sum(
        any(not row.date or Month.of(row.date) == month for row in overlap.rows)
        for overlap in doubtful_overlaps(connection)
    )
    has_ended = today > month.last_day
    is_lacking = any((*map(states.get, _UNFINISHED), differing, undated, scans, unread, missing, overlaps))
    return MonthCheck(
        str(month),
        has_ended and not is_lacking,
        has_ended,
        states,
        differing,
        undated,
        scans,
        unread,
        missing,
        overlaps,
    )
