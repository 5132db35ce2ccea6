"""Routes for a document's records, for making and breaking matches, and for overlapping files."""

from typing import Annotated

from fastapi import APIRouter, Query

from kontier.domain.entry_summary import EntrySummary
from kontier.domain.match_summary import DocumentMatches, MatchChange
from kontier.domain.records import DoubtfulOverlap
from kontier.domain.stored import Page
from kontier.web.api.values import Paging, PathId, RequestBody, ShortText, WholeNumber
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter()


class MatchBody(RequestBody):
    """What a change of matches is about."""

    other: WholeNumber = 0
    """The id of a document for `join` and `apart`, of a record for `detach`, and of a journal entry for
    `link` and `unlink`. Without one, `unlink` parts the document from all that the ledger has."""
    dry_run: bool = False
    """Only tell what would follow."""


class OverlapBody(RequestBody):
    """Whether two files' equal rows are the same postings, or merely recur."""

    same: bool


@router.get("/entries/{invoice_id}/matches")
def get_matches(books: CurrentBooks, invoice_id: PathId) -> DocumentMatches:
    """What each file said about a document, and the journal's entries that book it."""
    return books.matches.of(books.matches.document_id(invoice_id))


@router.get("/entries/{invoice_id}/match-candidates")
def list_match_candidates(
    books: CurrentBooks,
    invoice_id: PathId,
    text: Annotated[
        ShortText, Query(description="Words of the number, supplier or lines, or an amount.")
    ] = "",
    in_ledger: bool = False,
) -> list[EntrySummary]:
    """Up to 50 documents to `join` with: received ones, or what only the ledger has."""
    return list(map(EntrySummary.of, books.matches.candidates(invoice_id, text, in_ledger=in_ledger)))


@router.post("/entries/{invoice_id}/matches/{change}")
def change_match(
    books: CurrentBooks, user: UserName, invoice_id: PathId, change: MatchChange, body: MatchBody
) -> list[EntrySummary]:
    """Make or break a match. The answer has the documents concerned, with their ids and states afterwards."""
    after = books.matches.change(invoice_id, change, body.other, dry_run=body.dry_run, user=user)
    return list(map(EntrySummary.of, after))


@router.get("/overlaps")
def list_overlaps(books: CurrentBooks, paging: Paging) -> Page[DoubtfulOverlap]:
    """The pairs of files whose equal rows may be the same postings."""
    return paging.page_of(books.matches.overlaps())


@router.post("/overlaps/{file_id}/{other_file_id}", status_code=204)
def settle_overlap(
    books: CurrentBooks, user: UserName, file_id: PathId, other_file_id: PathId, body: OverlapBody
) -> None:
    """Answer for all equal rows of two files at once."""
    books.matches.settle_overlap(file_id, other_file_id, same=body.same, user=user)
