"""The states and flags of the waiting documents, kept between requests since posting them all takes long."""

import datetime
import threading
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from kontier.books.posting.poster import Poster
from kontier.books.posting.profile_inference import load_profile
from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.review import Action
from kontier.store import document_search
from kontier.store.state import version

# Other suppliers feel these steps only through an account's precedents, or by losing a flag.
_LOCAL_ACTIONS = frozenset(
    {
        *(Action.ACCEPT, Action.CORRECT, Action.ACCEPT_SURE, Action.SPLIT, Action.POSTPONE, Action.REOPEN),
        *(Action.SETTLE, Action.NOTE, Action.QUESTION, Action.EXCHANGE_RATE, Action.PAID_FROM),
    }
)


class Standing(NamedTuple):
    """A document's state, the codes of its flags, and the other documents they name.

    It `is_untouched` while it is open and none of its lines has an account.
    """

    state: DocumentState
    flags: frozenset[str]
    other_ids: frozenset[int]
    supplier_id: int
    date: datetime.date | None
    is_untouched: bool


class Standings:
    """A cache of standings. Those of untouched documents outlast review steps on other suppliers."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: dict[int, Standing] = {}
        self._key: object = None
        self._revision = 0

    def of(self, connection: Connection, invoice_ids: Sequence[int]) -> dict[int, Standing]:
        """These documents' standings by id, in this order."""
        with self._lock:
            self._catch_up(connection)
            if unknown := [invoice_id for invoice_id in invoice_ids if invoice_id not in self._known]:
                posted = Poster(connection).posted(unknown)
                self._known |= {document.stored.id: _standing(document) for document in posted}
            return {invoice_id: self._known[invoice_id] for invoice_id in invoice_ids}

    def _catch_up(self, connection: Connection) -> None:
        now = version(connection)
        key = now.identity, now.epoch, load_profile(connection), datetime.date.today()
        if key != self._key or now.revision < self._revision:
            self._known = {}
        elif now.revision > self._revision:
            self._known = self._still_valid(connection, now.revision)
        self._key, self._revision = key, now.revision

    def _still_valid(self, connection: Connection, revision: int) -> dict[int, Standing]:
        steps = document_search.steps_after(connection, self._revision)
        are_all_steps = len({step.revision for step in steps}) == revision - self._revision
        if not are_all_steps or any(step.action not in _LOCAL_ACTIONS for step in steps):
            return {}
        settled = {step.invoice_id for step in steps if step.action == Action.SETTLE}
        if not settled <= self._known.keys():
            return {}
        supplier_ids = {step.supplier_id for step in steps}
        named = {other_id for invoice_id in settled for other_id in self._known[invoice_id].other_ids}
        return {
            invoice_id: standing
            for invoice_id, standing in self._known.items()
            if standing.is_untouched and standing.supplier_id not in supplier_ids and invoice_id not in named
        }


def _standing(document: PostedDocument) -> Standing:
    stored, state = document.stored, document.state
    flags = () if state is DocumentState.EXCLUDED else document.entry.flags
    return Standing(
        state,
        frozenset(flag.code for flag in flags),
        frozenset(flag.other_id for flag in flags),
        stored.supplier_id,
        stored.invoice.date,
        state is DocumentState.OPEN and not any(line.coding for line in stored.lines),
    )
