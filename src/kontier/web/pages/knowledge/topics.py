"""The words and phrases that connect lines."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.domain.knowledge import TopicKind
from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs
from kontier.web.pages.filters import Number
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import PAGE_SIZE, render

router = APIRouter(prefix="/topics")
Text = Annotated[str, Form()]
Kind = Annotated[TopicKind, Form()]


@router.get("")
def topics(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    text: str = "",
    kind: str = "",
    chosen: bool = False,
    offset: Number = 0,
) -> Response:
    """The most frequent first."""
    job = jobs.awaited(
        f"topics {request.url.query}",
        lambda _: books.topics.list(text, kind or None, chosen=chosen, offset=offset, limit=PAGE_SIZE),
    )
    return render(request, "knowledge/topics.html", job=job, text=text, kind=kind, chosen=chosen)


@router.post("/add")
def add(
    request: Request, client: CurrentClient, local: CurrentLocal, kind: Kind, text: Text = ""
) -> Response:
    """Make a topic of a word or phrase."""
    choice = client.books.topics.add(text, kind)
    return back(request, client, "/topics", local.gettext("“{topic}” is now a topic.", topic=choice.text))


@router.post("/block")
def block(
    request: Request, client: CurrentClient, local: CurrentLocal, kind: Kind, text: Text = ""
) -> Response:
    """Stop using a topic as evidence."""
    choice = client.books.topics.block(text, kind)
    return back(
        request,
        client,
        "/topics",
        local.gettext("“{topic}” no longer counts as evidence.", topic=choice.text),
    )


@router.post("/undo")
def undo(
    request: Request, client: CurrentClient, local: CurrentLocal, kind: Kind, text: Text = ""
) -> Response:
    """Take back the adding or blocking."""
    choice = client.books.topics.undo(text, kind)
    return back(
        request,
        client,
        "/topics",
        local.gettext("“{topic}” is treated like any other word again.", topic=choice.text),
    )
