"""The review queue: the open lines in order of doubt, cached so that the next line comes at once.

A line's *sort key* comes from its advice. After a decision, only the lines on the requested page and a few
more get new advice and keys; the others keep their stale keys until they come up.
"""

from __future__ import annotations

import heapq
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from kontier.books.paging import page_slice
from kontier.books.reviewing.decisions import get_line
from kontier.domain.lines import Origin
from kontier.domain.review import QueuedLine
from kontier.domain.stored import LineFilter, LineState, Page
from kontier.domain.suggestions import Advice
from kontier.store import line_search, lines, links
from kontier.store.database import Store
from kontier.store.state import Version, version

if TYPE_CHECKING:
    from kontier.books.suggesting.suggestions import Suggestions

_RESORTED_PER_STEP = 12
"""How many lines beyond the page get new keys after a decision: its supplier's, or else the stalest."""
_MAX_INCREMENTAL_DECISIONS = 50


class _SortKey(NamedTuple):
    """A line's place in the queue. `revision` is the books' revision when the key was computed."""

    postponed: bool
    sure: bool
    probability: float
    invoice_id: int
    position: int
    revision: int
    supplier: str


class Queue:
    """The open lines with their advice, but for those of excluded documents.

    Advice is always current; the order beyond the page may lag.
    While the books stay unchanged so does the order, so that paging neither skips nor repeats a line.
    """

    def __init__(self, store: Store, suggestions: Suggestions) -> None:
        self._store, self._suggestions = store, suggestions
        self._lock = threading.Lock()
        self._version = Version("", 0, 0)
        self._advised: dict[int, QueuedLine] = {}
        self._sort_keys: dict[int, _SortKey] = {}
        self._changed_at_by_supplier: dict[str, int] = {}  # the revision of its last changed line
        self._order_is_fixed = False

    def page(self, line_filter: LineFilter, offset: int, limit: int | None) -> Page[QueuedLine]:
        """One page of the queue: doubtful lines first, then the sure, then the postponed."""
        if line_filter.state != LineState.POSTPONED:
            line_filter = replace(line_filter, state=LineState.OPEN)
        with self._lock, self._store.reading() as connection:
            self._catch_up(connection)
            matching, _ = line_search.line_ids(connection, line_filter, 0, None, newest_first=False)
            excluded = self._suggestions.excluded_line_ids()
            ids = [line_id for line_id in matching if line_id not in excluded]
            unsorted = [line_id for line_id in ids if limit is None or line_id not in self._sort_keys]
            if self._order_is_fixed or limit is None:
                self._update_sort_keys(connection, unsorted)
            else:
                self._fix_order(connection, ids, unsorted, offset + limit)
            page_ids = self._sorted(ids)[page_slice(offset, limit)]
            self._advise(connection, page_ids)
            return Page(tuple(self._advised[line_id] for line_id in page_ids), len(ids), offset)

    def advice(self, ids: Sequence[int]) -> dict[int, Advice]:
        """The advice for stored lines as the queue shows it, with their invoices' open lines as evidence."""
        with self._lock, self._store.reading() as connection:
            self._catch_up(connection)
            self._advise(connection, ids)
            for missing_id in set(ids) - self._advised.keys():
                get_line(connection, missing_id)  # raises
            return {line_id: self._advised[line_id].advice for line_id in ids}

    def items(self, ids: Iterable[int]) -> list[QueuedLine]:
        """Stored lines with their advice. Unknown ids are skipped."""
        ids = sorted(set(ids))
        with self._lock, self._store.reading() as connection:
            self._catch_up(connection)
            self._advise(connection, ids)
            return [self._advised[line_id] for line_id in ids if line_id in self._advised]

    def _catch_up(self, connection: Connection) -> None:
        """After a change, drop the advice, and also the sort keys unless it was only a few decisions."""
        before, now = self._version, version(connection)
        if now == before:
            return
        revisions = now.revision - before.revision
        same_epoch = (now.identity, now.epoch) == (before.identity, before.epoch)
        few_revisions = same_epoch and 0 < revisions <= _MAX_INCREMENTAL_DECISIONS
        changed = lines.changed_since(connection, before.revision) if few_revisions else []
        booked = [line for line in changed if line.account]
        # A revision that changed no line changed a rule, an account or a setting, which may move any line.
        if (
            few_revisions
            and len({line.revision for line in changed}) == revisions
            and len(booked) <= _MAX_INCREMENTAL_DECISIONS
            and all(line.origin is Origin.DECISION for line in booked)
        ):
            self._store_sort_keys(self._advised)
            for line in changed:
                self._sort_keys.pop(line.id, None)
                self._changed_at_by_supplier[line.supplier] = now.revision
        else:
            self._sort_keys, self._changed_at_by_supplier = {}, {}
        self._version, self._advised, self._order_is_fixed = now, {}, False

    def _fix_order(self, connection: Connection, ids: Sequence[int], unsorted: list[int], end: int) -> None:
        """Compute sort keys anew until none of the first `end` lines has a stale one."""
        keyed = [line_id for line_id in ids if line_id in self._sort_keys]
        batch = unsorted + heapq.nsmallest(_RESORTED_PER_STEP, keyed, key=self._staleness)
        margin = 2
        while True:
            self._update_sort_keys(connection, batch + self._sorted(keyed)[: end + margin])
            if all(line_id in self._advised for line_id in self._sorted(ids)[:end]):
                break
            batch, margin = [], margin * 4
        self._order_is_fixed = True

    def _staleness(self, line_id: int) -> tuple[bool, int]:
        """Sorts first the lines whose supplier had a change since their key, and then the oldest keys."""
        sort_key = self._sort_keys[line_id]
        return self._changed_at_by_supplier.get(sort_key.supplier, 0) <= sort_key.revision, sort_key.revision

    def _sorted(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=self._sort_keys.__getitem__)

    def _update_sort_keys(self, connection: Connection, ids: Sequence[int]) -> None:
        if ids:
            self._advise(connection, ids)
            self._store_sort_keys(ids if self._order_is_fixed else self._advised)

    def _store_sort_keys(self, ids: Iterable[int]) -> None:
        for line_id in ids:
            stored, advice = self._advised[line_id].line, self._advised[line_id].advice
            line, probability = stored.line, advice.suggestions[0].probability if advice.suggestions else 0.0
            self._sort_keys[line_id] = _SortKey(
                stored.postponed,
                advice.sure,
                probability,
                line.invoice_id,
                line.position,
                self._version.revision,
                line.supplier,
            )

    def _advise(self, connection: Connection, ids: Iterable[int]) -> None:
        """Cache advice for the lines that lack it, and for the other open lines of their invoices."""
        if not (missing := {line_id for line_id in ids if line_id not in self._advised}):
            return
        invoice_ids = {line.invoice_id for line in lines.by_ids(connection, missing)}
        siblings = lines.of_invoices(connection, invoice_ids)
        to_advise = sorted(
            (stored for stored in siblings if stored.line.id in missing or not stored.line.account),
            key=lambda stored: stored.line.id,
        )
        journal_entries = links.entries_by_invoice(connection, invoice_ids)
        answers = self._suggestions.for_lines([stored.line for stored in to_advise])
        for stored, advice in zip(to_advise, answers, strict=True):
            # Accepted unseen, a line whose invoice the journal books could contradict the ledger.
            shown = replace(advice, sure=False) if journal_entries.get(stored.line.invoice_id) else advice
            self._advised.setdefault(stored.line.id, QueuedLine(stored, shown))
