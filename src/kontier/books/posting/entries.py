"""Each received document's entry, its flags, and what people say about it."""

from __future__ import annotations

import builtins
import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from kontier.books.listing.document_list import DocumentList, ListCache
from kontier.books.listing.month_check import check_month
from kontier.books.listing.whereabouts import whereabouts_of
from kontier.books.matching import rulings
from kontier.books.posting.poster import Poster
from kontier.books.reviewing.decisions import record_handling, require_open_accounts
from kontier.domain.choices import one_of
from kontier.domain.document_list import DocumentFilter, DocumentTotals, MonthCheck
from kontier.domain.documents import Handling, PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.flags import Flag, FlagAnswer, Settlement
from kontier.domain.months import Month
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Action
from kontier.domain.stored import Page
from kontier.domain.whereabouts import Whereabouts
from kontier.posting.currencies import is_plausible
from kontier.store import document_search, invoices
from kontier.store.database import Store
from kontier.store.document_search import SENT_STATES

Change = Callable[[PostedDocument, Poster], Handling]


class Entries:
    """Documents as they are posted. Every change is a step on the trail, which `review.undo` takes back."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache = ListCache()

    def list(
        self,
        where: DocumentFilter | DocumentState | str | None = None,
        offset: int = 0,
        limit: int | None = None,
        *,
        newest_first: bool = False,
    ) -> Page[PostedDocument]:
        """The received documents by date: all, those in one state, or those that pass a filter."""
        wanted = where if isinstance(where, DocumentFilter) else DocumentFilter(where)
        with self._store.reading() as connection:
            return DocumentList(connection, wanted, self._cache).page(
                offset, limit, newest_first=newest_first
            )

    def counts(self, where: DocumentFilter | None = None) -> Mapping[DocumentState, int]:
        """How many received documents are in each state. A filter's own state is ignored."""
        with self._store.reading() as connection:
            return DocumentList(connection, where or DocumentFilter(), self._cache).counts()

    def totals(self, where: DocumentFilter | None = None) -> DocumentTotals:
        """The counts by state and by flag, and the sums in each currency."""
        with self._store.reading() as connection:
            return self._cache.totals(connection, where or DocumentFilter())

    def months(self) -> builtins.list[Month]:
        """The months in which a received document is dated, the latest first."""
        with self._store.reading() as connection:
            return sorted(set(map(Month.of, document_search.dates(connection))), reverse=True)

    def check_month(self, month: str, *, today: datetime.date | None = None) -> MonthCheck:
        """Whether a month such as "2025-03" is complete, and what waits or is missing in it."""
        with self._store.reading() as connection:
            return check_month(connection, self._cache, Month.parse(month), today or datetime.date.today())

    def whereabouts(self, invoice_id: int) -> Whereabouts:
        """Where a document came from, who decided it, and where it went."""
        with self._store.reading() as connection:
            return whereabouts_of(connection, _posted(Poster(connection), invoice_id))

    def get(self, invoice_id: int) -> PostedDocument:
        """One document."""
        with self._store.reading() as connection:
            return _posted(Poster(connection), invoice_id)

    def by_ids(self, invoice_ids: Iterable[int]) -> builtins.list[PostedDocument]:
        """These documents in this order, without those that no longer exist."""
        with self._store.reading() as connection:
            return Poster(connection).posted(invoice_ids)

    def by_number(self, number: str) -> builtins.list[PostedDocument]:
        """The documents with exactly this number, from any supplier, as they arrived."""
        with self._store.reading() as connection:
            return Poster(connection).posted(invoices.ids_with_number(connection, number))

    def settle(
        self,
        invoice_id: int,
        code: str,
        answer: FlagAnswer | str | None = None,
        *,
        subject: str | None = None,
        user: str = "",
    ) -> PostedDocument:
        """Settle a document's flag. `answer` is needed only where the flag offers several.

        With the `subject` that the person saw, a flag that has changed meanwhile is not settled. A document
        that is the `same` as another may have that one's id afterwards.
        """
        if code in rulings.MATCH_FLAGS:
            with self._store.writing() as connection:
                flag, chosen = _answered(_posted(Poster(connection), invoice_id), code, answer, subject)
                invoice_id = rulings.settle(connection, invoice_id, flag, chosen is FlagAnswer.SAME, user)
                return _posted(Poster(connection), invoice_id)

        def change(document: PostedDocument, _: Poster) -> Handling:
            flag, chosen = _answered(document, code, answer, subject)
            settlement = Settlement(flag.code, flag.subject, chosen)
            return replace(document.handling, settlements=(*document.handling.settlements, settlement))

        return self._change(invoice_id, Action.SETTLE, change, user)

    def unsettle(self, invoice_id: int, *, user: str = "") -> PostedDocument:
        """Take back all answers to a document's flags, and the deposits that were named for it."""
        return self._set(invoice_id, Action.UNSETTLE, user, settlements=(), deposits=())

    def exclude(self, invoice_id: int, reason: str, *, user: str = "") -> PostedDocument:
        """Keep a document out of the ledger for good, with the reason."""
        if not reason.strip():
            raise InputError("document.reason_needed")
        return self._set(invoice_id, Action.EXCLUDE, user, exclusion=reason.strip())

    def include(self, invoice_id: int, *, user: str = "") -> PostedDocument:
        """Take a person's exclusion back."""
        return self._set(invoice_id, Action.INCLUDE, user, exclusion="")

    def set_note(self, invoice_id: int, note: str, *, user: str = "") -> PostedDocument:
        """Give a document a note, or with "" none. A note changes no entry."""
        return self._set(invoice_id, Action.NOTE, user, note=note.strip())

    def set_question(self, invoice_id: int, question: str, *, user: str = "") -> PostedDocument:
        """Hold a document with a question for the client, or with "" release it."""
        return self._set(invoice_id, Action.QUESTION, user, question=question.strip())

    def set_exchange_rate(self, invoice_id: int, rate: Decimal | None, *, user: str = "") -> PostedDocument:
        """Say how many units of a document's currency are one of the ledger's. None takes that back."""

        def change(document: PostedDocument, poster: Poster) -> Handling:
            currency, ledger = document.stored.invoice.currency, poster.client.currency
            if rate is not None and not ledger:
                raise InputError("document.ledger_currency_unknown")
            if rate is not None and currency in ("", ledger):
                raise InputError("document.not_foreign", number=document.stored.invoice.number)
            if rate is not None and not is_plausible(rate, currency, ledger):
                raise InputError(
                    "document.implausible_rate", rate=str(rate)[:30], currency=currency, ledger=ledger
                )
            return replace(document.handling, exchange_rate=rate)

        return self._change(invoice_id, Action.EXCHANGE_RATE, change, user)

    def set_paid_from(self, invoice_id: int, account: str | None, *, user: str = "") -> PostedDocument:
        """Name the cash or card account that paid a receipt. "" owes it to the supplier; None resets."""
        account = account and account.strip()
        if account:
            with self._store.reading() as connection:
                require_open_accounts(connection, [account])
        return self._set(invoice_id, Action.PAID_FROM, user, paid_from=account)

    def deposit_candidates(self, invoice_id: int) -> builtins.list[PostedDocument]:
        """The supplier's earlier invoices that a final invoice could settle, deposit invoices first."""
        with self._store.reading() as connection:
            poster = Poster(connection)
            return poster.deposit_candidates(_posted(poster, invoice_id).stored)

    def set_deposits(self, invoice_id: int, deposit_ids: Iterable[int], *, user: str = "") -> PostedDocument:
        """Name the deposit invoices to take off a final invoice, from among its `deposit_candidates`."""
        chosen = tuple(sorted(set(deposit_ids)))

        def change(document: PostedDocument, poster: Poster) -> Handling:
            available = {candidate.stored.id for candidate in poster.deposit_candidates(document.stored)}
            if others := [deposit_id for deposit_id in chosen if deposit_id not in available]:
                raise InputError("document.no_deposit", id=others[0])
            return replace(document.handling, deposits=chosen)

        return self._change(invoice_id, Action.DEPOSITS, change, user)

    def _set(self, invoice_id: int, action: Action, user: str, **values: Any) -> PostedDocument:
        return self._change(
            invoice_id, action, lambda document, _: replace(document.handling, **values), user
        )

    def _change(self, invoice_id: int, action: Action, change: Change, user: str) -> PostedDocument:
        with self._store.writing() as connection:
            poster = Poster(connection)
            document = _posted(poster, invoice_id)
            if document.state in SENT_STATES and action not in (Action.NOTE, Action.SETTLE):
                raise ConflictError(
                    "document.has_left", number=document.stored.invoice.number, state=document.state
                )
            handling = change(document, poster)
            if handling == document.handling:
                connection.rollback()
                return document
            record_handling(connection, document, handling, action, user)
            return _posted(Poster(connection), invoice_id)


def _answered(
    document: PostedDocument, code: str, answer: FlagAnswer | str | None, subject: str | None
) -> tuple[Flag, FlagAnswer]:
    """A document's flag with this code, and the answer if it is one that the flag takes."""
    flags = [flag for flag in document.entry.flags if flag.code == code and subject in (None, flag.subject)]
    if not flags:
        raise ConflictError("document.no_such_flag", flag=code[:60], number=document.stored.invoice.number)
    flag = flags[0]
    if not flag.answers:
        raise InputError(flag.problem)
    chosen = one_of(FlagAnswer, answer) if answer else flag.answers[0] if len(flag.answers) == 1 else None
    if chosen is None or chosen not in flag.answers:
        raise InputError(
            "document.answer_needed",
            flag=flag.problem.message,
            answers=[option.value for option in flag.answers],
        )
    return flag, chosen


def _posted(poster: Poster, invoice_id: int) -> PostedDocument:
    for document in poster.posted([invoice_id]):
        return document
    raise NotFoundError("document.not_found", id=invoice_id)
