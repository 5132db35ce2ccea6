"""Filtering, paging and totalling the received documents."""

import datetime
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.listing.standings import Standing, Standings
from kontier.books.paging import page_slice
from kontier.books.posting.poster import Poster
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.choices import one_of
from kontier.domain.document_list import DocumentFilter, DocumentTotals
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.stored import Page
from kontier.store import comparisons, document_search, documents
from kontier.store.document_search import SENT_STATES, Condition
from kontier.store.state import version


class ListCache:
    """What has been worked out for the list, until the books or the day change."""

    def __init__(self) -> None:
        self._standings = Standings()
        self._totals: VersionedCache[DocumentTotals] = VersionedCache()

    def standings(self, connection: Connection, condition: Condition) -> dict[int, Standing]:
        """The waiting documents that meet a condition, by id and in the order of their dates."""
        return self._standings.of(connection, documents.waiting_ids(connection, condition))

    def flagged_in_ledger(self, connection: Connection, condition: Condition) -> dict[int, Standing]:
        """The documents that meet a condition, and that the ledger has with another amount."""
        in_ledger = document_search.in_state(condition, DocumentState.IN_LEDGER)
        return self._standings.of(
            connection, document_search.ids_among(connection, in_ledger, comparisons.unconfirmed(connection))
        )

    def totals(self, connection: Connection, wanted: DocumentFilter) -> DocumentTotals:
        """The totals under a filter. The last are kept, for turning pages."""
        key = version(connection), datetime.date.today(), wanted
        return self._totals.get(key, DocumentList(connection, wanted, self).totals)


class DocumentList:
    """The documents under one filter, within one transaction. Only those that wait need posting."""

    def __init__(self, connection: Connection, wanted: DocumentFilter, cache: ListCache) -> None:
        self._connection, self._cache, self._flag = connection, cache, wanted.flag
        self._state = one_of(DocumentState, wanted.state) if wanted.state else None
        self._condition = document_search.condition_of(wanted, amounts_in_any_locale)

    def page(self, offset: int, limit: int | None, *, newest_first: bool) -> Page[PostedDocument]:
        """One page of the documents by date."""
        part, chosen = page_slice(offset, limit), self._chosen
        if isinstance(chosen, list):
            ids, total = (chosen[::-1] if newest_first else chosen)[part], len(chosen)
        else:
            ids, total = document_search.page_of_ids(
                self._connection, chosen, offset, limit, newest_first=newest_first
            )
        return Page(tuple(Poster(self._connection).posted(ids)), total, offset)

    def counts(self) -> Mapping[DocumentState, int]:
        """How many documents are in each state, whichever state the filter asks for."""
        counts = Counter(standing.state for standing in self._candidates.values())
        if not self._flag:
            counts.update(document_search.sent_counts(self._connection, self._condition))
        return {state: counts[state] for state in DocumentState}

    def totals(self) -> DocumentTotals:
        """The counts by state and by flag, and the sums."""
        states = self.counts()
        flags = Counter(code for standing in self.flagged.values() for code in standing.flags)
        sums = document_search.sums(self._connection, self._chosen)
        return DocumentTotals(sum(states.values()), states, dict(sorted(flags.items())), sums)

    @cached_property
    def _chosen(self) -> Condition | list[int]:
        """The listed documents: as a condition where SQL can tell them, and otherwise by their ids."""
        if not self._flag and (self._state is None or self._state in SENT_STATES):
            return document_search.in_state(self._condition, self._state)
        return [key for key, standing in self._candidates.items() if self._state in (None, standing.state)]

    @cached_property
    def flagged(self) -> Mapping[int, Standing]:
        """The documents with any flag, by date."""
        held = {key: standing for key, standing in self._waiting.items() if standing.flags}
        found = held | self._cache.flagged_in_ledger(self._connection, self._condition)
        return dict(sorted(found.items(), key=lambda item: (item[1].date or datetime.date.max, item[0])))

    @cached_property
    def _candidates(self) -> Mapping[int, Standing]:
        """The documents with the filter's flag, or without one all that wait."""
        if not self._flag:
            return self._waiting
        return {key: standing for key, standing in self.flagged.items() if self._flag in standing.flags}

    @cached_property
    def _waiting(self) -> Mapping[int, Standing]:
        return self._cache.standings(self._connection, self._condition)


def amounts_in_any_locale(text: str) -> set[Decimal]:
    """The amounts that a searched word may mean."""
    if not any(map(str.isdigit, text)):
        return set()
    from kontier.formats.tables.amounts import readings

    return set(readings(text.strip()).values())
