"""Routes for the queue of open lines, decisions on them, and their trail."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import Field, model_validator

from kontier.domain.coding import Part
from kontier.domain.entry_summary import PreviewSummary
from kontier.domain.review import QueuedLine, Step, TrailEntry
from kontier.domain.stored import Page
from kontier.domain.sure import SureAcceptance, SureSummary
from kontier.web.api.parts import GivenChanges, GivenPart
from kontier.web.api.values import LineFilterQuery, Paging, PathId, RequestBody, ShortText, WholeNumber
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter()


class RevisionBody(RequestBody):
    """The revision of a line that the caller last read, which guards against overwriting a newer change."""

    revision: WholeNumber | None = None
    """The line's `revision` as it was read. If the line has changed since, the answer is 409."""


class CodingBody(RequestBody):
    """How to book a line: on an account, in parts, or with neither as first suggested."""

    account: ShortText | None = None
    parts: Annotated[list[GivenPart], Field(min_length=1, max_length=100)] | None = None
    changes: GivenChanges = Field(default_factory=Part)

    @model_validator(mode="after")
    def _refuse_both(self) -> Self:
        if self.account is not None and self.parts is not None:
            raise ValueError("give either an account or parts")
        return self


class DecisionBody(CodingBody, RevisionBody):
    """A line's coding to store."""

    tax_key: ShortText | None = None
    """Without one, the line's own is kept, or else its invoice and the history decide."""
    cost_centre: ShortText | None = None
    creditor: ShortText | None = None
    """The supplier's creditor number from now on."""
    once: bool = False
    """Book without teaching."""
    whole_invoice: bool = False
    """Book the invoice's other open lines alike, but for the postponed."""
    shown_lines: dict[WholeNumber, WholeNumber] | None = None
    """With `whole_invoice`, take only these lines, by id, each at this `revision`."""


class ShownBody(RequestBody):
    """Sure lines as they were shown."""

    tickets: list[ShortText]
    """From `GET queue/sure`: all of them, or some."""


class SplitBody(RevisionBody):
    """Parts that add up to the line exactly."""

    parts: Annotated[list[GivenPart], Field(min_length=2, max_length=100)]
    once: bool = False


@router.get("/queue")
def get_queue(books: CurrentBooks, line_filter: LineFilterQuery, paging: Paging) -> Page[QueuedLine]:
    """The open lines with their advice: doubtful ones first, then the sure, then the postponed."""
    return books.review.queue(line_filter, paging.offset, paging.limit)


@router.get("/queue/sure")
def get_sure(books: CurrentBooks, line_filter: LineFilterQuery) -> SureSummary:
    """The sure open lines that pass the filter, by account, each with the coding that it would get."""
    return books.review.sure(line_filter)


@router.post("/queue/accept-shown")
def accept_shown(books: CurrentBooks, user: UserName, body: ShownBody) -> SureAcceptance:
    """Accept exactly these sure lines, as one step. Those that have changed since are `left`."""
    return books.review.accept_shown(body.tickets, user=user)


@router.post("/queue/accept-sure")
def accept_sure(books: CurrentBooks, user: UserName, line_filter: LineFilterQuery) -> Step:
    """Accept the first suggestion of every sure open line that passes the filter, as one step."""
    return books.review.accept_sure(line_filter, user=user)


@router.post("/lines/{line_id}/decision")
def decide(books: CurrentBooks, user: UserName, line_id: PathId, decision: DecisionBody) -> Step:
    """Book a line. The very next suggestion knows of it, on every server."""
    options = {name: value for name, value in decision if name != "parts"}
    return books.review.decide(line_id, **options, coding=decision.parts, user=user)


@router.post("/lines/{line_id}/preview")
def preview(books: CurrentBooks, line_id: PathId, body: CodingBody) -> PreviewSummary:
    """The entry that a decision would give, with other open lines as first suggested. Stores nothing."""
    return PreviewSummary.of(
        books.review.preview(line_id, body.account, coding=body.parts, changes=body.changes)
    )


@router.post("/lines/{line_id}/split")
def split(books: CurrentBooks, user: UserName, line_id: PathId, body: SplitBody) -> Step:
    """Book a line in parts. It is listed under the largest."""
    return books.review.split(line_id, body.parts, once=body.once, revision=body.revision, user=user)


@router.post("/lines/{line_id}/postpone")
def postpone(books: CurrentBooks, user: UserName, line_id: PathId, body: RevisionBody) -> Step:
    """Send an open line to the end of the queue."""
    return books.review.postpone(line_id, revision=body.revision, user=user)


@router.post("/lines/{line_id}/reopen")
def reopen(books: CurrentBooks, user: UserName, line_id: PathId, body: RevisionBody) -> Step:
    """Take a line's account away, or end its postponement."""
    return books.review.reopen(line_id, revision=body.revision, user=user)


@router.post("/steps/{step_id}/undo")
def undo_step(books: CurrentBooks, user: UserName, step_id: PathId) -> Step:
    """Take back a step. The trail keeps both the step and its undoing."""
    return books.review.undo(step_id, user=user)


@router.get("/trail")
def get_trail(
    books: CurrentBooks,
    paging: Paging,
    line_id: Annotated[WholeNumber, Query(description="Only this line's entries.")] = 0,
    user: Annotated[ShortText, Query(description="Only this person's entries.")] = "",
) -> Page[TrailEntry]:
    """Who decided what and when, with the advice of that moment. Newest first."""
    return books.review.trail(line_id=line_id, user=user, offset=paging.offset, limit=paging.limit)
