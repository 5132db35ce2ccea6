"""The order of the open lines, kept between calls so that the next line comes at once after a decision."""

from __future__ import annotations

import heapq
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from kontier.books.paging import window
from kontier.books.reviewing.decisions import get_line
from kontier.domain.lines import Origin
from kontier.domain.review import QueuedLine
from kontier.domain.stored import LineFilter, LineState, Page
from kontier.domain.suggestions import Advice
from kontier.store import finding, lines, links
from kontier.store.database import Store
from kontier.store.state import Version, version

if TYPE_CHECKING:
    from kontier.books.suggesting.suggestions import Suggestions

_PLACED_PER_STEP = 12
"""Lines beyond the page that are placed anew after a decision: its supplier's, or else the stalest."""
_FEW_DECISIONS = 50


class _Place(NamedTuple):
    """Sorts as the queue does. `revision` is the books' when the line was placed."""

    postponed: bool
    sure: bool
    probability: float
    invoice_id: int
    position: int
    revision: int
    supplier: str


class Queue:
    """Advice is always that of the books as they stand. Only the order of lines beyond the page may lag.

    While the books stay unchanged so does the order, so that paging neither skips nor repeats a line.
    """

    def __init__(self, store: Store, suggestions: Suggestions) -> None:
        self._store, self._suggestions = store, suggestions
        self._lock = threading.Lock()
        self._version = Version("", 0, 0)
        self._advised: dict[int, QueuedLine] = {}
        self._places: dict[int, _Place] = {}
        self._touched: dict[str, int] = {}  # the revision of each supplier's last changed line
        self._settled = False

    def page(self, wanted: LineFilter, offset: int, limit: int | None) -> Page[QueuedLine]:
        """Doubtful lines first, then the sure, then the postponed."""
        if wanted.state != LineState.POSTPONED:
            wanted = replace(wanted, state=LineState.OPEN)
        with self._lock, self._store.reading() as connection:
            self._catch_up(connection)
            ids, total = finding.line_ids(connection, wanted, 0, None, newest_first=False)
            unplaced = [each for each in ids if limit is None or each not in self._places]
            if self._settled or limit is None:
                self._place(connection, unplaced)
            else:
                self._settle(connection, ids, unplaced, offset + limit)
            shown = self._ordered(ids)[window(offset, limit)]
            self._advise(connection, shown)
            return Page(tuple(self._advised[each] for each in shown), total, offset)

    def advice(self, ids: Sequence[int]) -> dict[int, Advice]:
        """The advice for stored lines as the queue shows it, with their invoices' open lines as evidence."""
        with self._lock, self._store.reading() as connection:
            self._catch_up(connection)
            self._advise(connection, ids)
            for missing in set(ids) - self._advised.keys():
                get_line(connection, missing)  # raises
            return {each: self._advised[each].advice for each in ids}

    def _catch_up(self, connection: Connection) -> None:
        before, now = self._version, version(connection)
        if now == before:
            return
        steps = now.revision - before.revision
        comparable = (now.identity, now.epoch) == (
            before.identity,
            before.epoch,
        ) and 0 < steps <= _FEW_DECISIONS
        changed = lines.changed_since(connection, before.revision) if comparable else []
        booked = [line for line in changed if line.account]
        # A revision that changed no line changed a rule, an account or a setting, which may move any line.
        if (
            comparable
            and len({line.revision for line in changed}) == steps
            and len(booked) <= _FEW_DECISIONS
            and all(line.origin is Origin.DECISION for line in booked)
        ):
            self._note(self._advised)
            for line in changed:
                self._places.pop(line.id, None)
                self._touched[line.supplier] = now.revision
        else:
            self._places, self._touched = {}, {}
        self._version, self._advised, self._settled = now, {}, False

    def _settle(self, connection: Connection, ids: Sequence[int], unplaced: list[int], end: int) -> None:
        """Place lines anew until the first `end` hold none whose place is out of date."""
        placed = [each for each in ids if each in self._places]
        batch = unplaced + heapq.nsmallest(_PLACED_PER_STEP, placed, key=self._overdue)
        spare = 2
        while True:
            self._place(connection, batch + self._ordered(placed)[: end + spare])
            if all(each in self._advised for each in self._ordered(ids)[:end]):
                break
            batch, spare = [], spare * 4
        self._settled = True

    def _overdue(self, line_id: int) -> tuple[bool, int]:
        place = self._places[line_id]
        return self._touched.get(place.supplier, 0) <= place.revision, place.revision

    def _ordered(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=self._places.__getitem__)

    def _place(self, connection: Connection, ids: Sequence[int]) -> None:
        if ids:
            self._advise(connection, ids)
            self._note(ids if self._settled else self._advised)

    def _note(self, ids: Iterable[int]) -> None:
        for line_id in ids:
            stored, advice = self._advised[line_id].line, self._advised[line_id].advice
            line, chance = stored.line, advice.suggestions[0].probability if advice.suggestions else 0.0
            self._places[line_id] = _Place(
                stored.postponed,
                advice.sure,
                chance,
                line.invoice_id,
                line.position,
                self._version.revision,
                line.supplier,
            )

    def _advise(self, connection: Connection, ids: Iterable[int]) -> None:
        if not (missing := {each for each in ids if each not in self._advised}):
            return
        invoices = {line.invoice_id for line in lines.by_ids(connection, missing)}
        siblings = lines.of_invoices(connection, invoices)
        asked = sorted(
            (each for each in siblings if each.line.id in missing or not each.line.account),
            key=lambda each: each.line.id,
        )
        journalled = links.entries_by_invoice(connection, invoices)
        answers = self._suggestions.for_lines([each.line for each in asked])
        for each, advice in zip(asked, answers, strict=True):
            # Accepted unseen, a line whose invoice the journal books could contradict the ledger.
            shown = replace(advice, sure=False) if journalled.get(each.line.invoice_id) else advice
            self._advised.setdefault(each.line.id, QueuedLine(each, shown))
