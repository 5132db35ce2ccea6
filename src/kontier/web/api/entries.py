"""Routes for the received documents' entries, and for what people say about a whole document."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from kontier.domain.document_list import DocumentFilter, DocumentTotals, MonthCheck
from kontier.domain.entries import DocumentState
from kontier.domain.entry_summary import EntrySummary
from kontier.domain.flags import FlagAnswer
from kontier.domain.stored import Page
from kontier.domain.whereabouts import Whereabouts
from kontier.web.api.values import Amount, LongText, Paging, PathId, RequestBody, ShortText, WholeNumber
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter(prefix="/entries")


class SettlementBody(RequestBody):
    """An answer to a flag."""

    flag: ShortText
    """The flag's code, such as `changed_iban`."""
    answer: FlagAnswer | None = None
    """Needed where the flag offers several."""


class ExclusionBody(RequestBody):
    """Why a document is not to be booked."""

    reason: LongText


class RemarkBody(RequestBody):
    """A note or a question. An empty text removes it."""

    text: LongText


class ExchangeRateBody(RequestBody):
    """Units of a document's currency for one of the ledger's. Null removes the rate."""

    rate: Amount | None


class PaidFromBody(RequestBody):
    """The cash or card account that paid a receipt. "" owes it to the supplier, and null leaves it open."""

    account: ShortText | None


class DepositsBody(RequestBody):
    """The ids of the deposit invoices that a final invoice settles."""

    deposits: Annotated[list[WholeNumber], Field(max_length=100)]


async def _document_filter(
    state: DocumentState | None = None,
    flag: Annotated[ShortText, Query(description="A flag's code, such as `changed_iban`.")] = "",
    month: Annotated[ShortText, Query(description="The month of the date, such as `2025-03`.")] = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    supplier: ShortText = "",
    import_id: WholeNumber = 0,
    batch: WholeNumber = 0,
    text: Annotated[
        ShortText, Query(description="Words of the number, supplier, lines or note, or an amount.")
    ] = "",
) -> DocumentFilter:
    return DocumentFilter(state, flag, month, since, until, supplier, import_id, batch, text)


FilterQuery = Annotated[DocumentFilter, Depends(_document_filter)]


@router.get("")
def list_entries(books: CurrentBooks, paging: Paging, wanted: FilterQuery) -> Page[EntrySummary]:
    """The received documents by date, each with its state, its entry and its flags."""
    page = books.entries.list(wanted, paging.offset, paging.limit)
    return Page(tuple(map(EntrySummary.of, page.items)), page.total, page.offset)


@router.get("/counts")
def count_entries(books: CurrentBooks, wanted: FilterQuery) -> dict[DocumentState, int]:
    """How many received documents are in each state."""
    return dict(books.entries.counts(wanted))


@router.get("/totals")
def total_entries(books: CurrentBooks, wanted: FilterQuery) -> DocumentTotals:
    """The counts by state and by flag, and the sums in each currency."""
    return books.entries.totals(wanted)


@router.get("/months/{month}")
def check_month(books: CurrentBooks, month: str) -> MonthCheck:
    """Whether a month such as `2025-03` is complete, and what waits or is missing in it."""
    return books.entries.check_month(month)


@router.get("/{invoice_id}/whereabouts")
def get_whereabouts(books: CurrentBooks, invoice_id: PathId) -> Whereabouts:
    """Which file brought a document, who decided it, its batch, and the ledger's entry."""
    return books.entries.whereabouts(books.matches.document_id(invoice_id))


@router.get("/{invoice_id}")
def get_entry(books: CurrentBooks, invoice_id: PathId) -> EntrySummary:
    """One document with its entry. The id of a merged document gives the one that has it now."""
    return EntrySummary.of(books.entries.get(books.matches.document_id(invoice_id)))


@router.post("/{invoice_id}/settle")
def settle_flag(
    books: CurrentBooks, user: UserName, invoice_id: PathId, body: SettlementBody
) -> EntrySummary:
    """Answer a flag that holds a document."""
    return EntrySummary.of(books.entries.settle(invoice_id, body.flag, body.answer, user=user))


@router.post("/{invoice_id}/unsettle")
def unsettle_flags(books: CurrentBooks, user: UserName, invoice_id: PathId) -> EntrySummary:
    """Take back the answers to a document's flags, and the deposits that were named for it."""
    return EntrySummary.of(books.entries.unsettle(invoice_id, user=user))


@router.post("/{invoice_id}/exclude")
def exclude_document(
    books: CurrentBooks, user: UserName, invoice_id: PathId, body: ExclusionBody
) -> EntrySummary:
    """Keep a document out of the ledger."""
    return EntrySummary.of(books.entries.exclude(invoice_id, body.reason, user=user))


@router.post("/{invoice_id}/include")
def include_document(books: CurrentBooks, user: UserName, invoice_id: PathId) -> EntrySummary:
    """Take an exclusion back."""
    return EntrySummary.of(books.entries.include(invoice_id, user=user))


@router.put("/{invoice_id}/note")
def set_note(books: CurrentBooks, user: UserName, invoice_id: PathId, body: RemarkBody) -> EntrySummary:
    """Give a document a note for colleagues."""
    return EntrySummary.of(books.entries.set_note(invoice_id, body.text, user=user))


@router.put("/{invoice_id}/question")
def set_question(books: CurrentBooks, user: UserName, invoice_id: PathId, body: RemarkBody) -> EntrySummary:
    """Hold a document with a question for the client."""
    return EntrySummary.of(books.entries.set_question(invoice_id, body.text, user=user))


@router.put("/{invoice_id}/exchange-rate")
def set_exchange_rate(
    books: CurrentBooks, user: UserName, invoice_id: PathId, body: ExchangeRateBody
) -> EntrySummary:
    """Give a document in a foreign currency its exchange rate."""
    return EntrySummary.of(books.entries.set_exchange_rate(invoice_id, body.rate, user=user))


@router.put("/{invoice_id}/paid-from")
def set_paid_from(
    books: CurrentBooks, user: UserName, invoice_id: PathId, body: PaidFromBody
) -> EntrySummary:
    """Book a receipt against the account that paid it, in place of a creditor."""
    return EntrySummary.of(books.entries.set_paid_from(invoice_id, body.account, user=user))


@router.get("/{invoice_id}/deposit-candidates")
def list_deposit_candidates(books: CurrentBooks, invoice_id: PathId, paging: Paging) -> Page[EntrySummary]:
    """The supplier's earlier invoices that a final invoice could settle, deposit invoices first."""
    return paging.page_of(list(map(EntrySummary.of, books.entries.deposit_candidates(invoice_id))))


@router.put("/{invoice_id}/deposits")
def set_deposits(books: CurrentBooks, user: UserName, invoice_id: PathId, body: DepositsBody) -> EntrySummary:
    """Name the deposit invoices to take off a final invoice."""
    return EntrySummary.of(books.entries.set_deposits(invoice_id, body.deposits, user=user))
