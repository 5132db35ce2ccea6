"""The queue of open lines, decisions on them, and their trail."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from kontier.domain.review import Part, QueuedLine, Step, TrailEntry
from kontier.domain.stored import Page
from kontier.web.api.values import Amount, Body, Id, Number, Wanted, Window, Word
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter()


class Seen(Body):
    """What the caller saw of a line."""

    revision: Number | None = None
    """The line's `revision` as it was read. If the line has changed since, the answer is 409."""


class Decision(Seen):
    """An account for a line."""

    account: Word | None = None
    """Without one, the first suggestion is accepted."""
    tax_key: Word | None = None
    """Without one, the line's own is kept, or else the one suggested with the account is taken."""
    cost_centre: Word | None = None
    creditor: Word | None = None
    """The supplier's creditor number from now on."""
    once: bool = False
    """Book without teaching."""
    whole_invoice: bool = False
    """Book the invoice's other open lines alike."""


class NewPart(Body):
    """An amount, a percentage, or with neither, the rest. Without an account, the part stays open."""

    account: Word = ""
    amount: Amount | None = None
    percent: Amount | None = None
    tax_key: Word | None = None
    cost_centre: Word | None = None


class SplitBody(Seen):
    """Parts that add up to the line exactly."""

    parts: Annotated[list[NewPart], Field(min_length=2, max_length=100)]
    once: bool = False


@router.get("/queue")
def get_queue(books: CurrentBooks, wanted: Wanted, window: Window) -> Page[QueuedLine]:
    """The open lines with their advice: doubtful ones first, then the sure, then the postponed."""
    return books.review.queue(wanted, window.offset, window.limit)


@router.post("/queue/accept-sure")
def accept_sure(books: CurrentBooks, user: UserName, wanted: Wanted) -> Step:
    """Accept the first suggestion of every sure open line that passes the filter, as one step."""
    return books.review.accept_sure(wanted, user=user)


@router.post("/lines/{line_id}/decision")
def decide(books: CurrentBooks, user: UserName, line_id: Id, decision: Decision) -> Step:
    """Book a line. The very next suggestion knows of it, on every server."""
    return books.review.decide(line_id, **dict(decision), user=user)


@router.post("/lines/{line_id}/split")
def split(books: CurrentBooks, user: UserName, line_id: Id, given: SplitBody) -> Step:
    """Cut a line into parts. The line becomes the first."""
    parts = [Part(**dict(part)) for part in given.parts]
    return books.review.split(line_id, parts, once=given.once, revision=given.revision, user=user)


@router.post("/lines/{line_id}/postpone")
def postpone(books: CurrentBooks, user: UserName, line_id: Id, seen: Seen) -> Step:
    """Send an open line to the end of the queue."""
    return books.review.postpone(line_id, revision=seen.revision, user=user)


@router.post("/lines/{line_id}/reopen")
def reopen(books: CurrentBooks, user: UserName, line_id: Id, seen: Seen) -> Step:
    """Take a line's account away, or end its postponement."""
    return books.review.reopen(line_id, revision=seen.revision, user=user)


@router.post("/steps/{step_id}/undo")
def undo_step(books: CurrentBooks, user: UserName, step_id: Id) -> Step:
    """Take back a step. The trail keeps both the step and its undoing."""
    return books.review.undo(step_id, user=user)


@router.get("/trail")
def get_trail(
    books: CurrentBooks,
    window: Window,
    line_id: Annotated[Number, Query(description="Only this line's entries.")] = 0,
    user: Annotated[Word, Query(description="Only this person's entries.")] = "",
) -> Page[TrailEntry]:
    """Who decided what and when, with the advice of that moment. Newest first."""
    return books.review.trail(line_id=line_id, user=user, offset=window.offset, limit=window.limit)
