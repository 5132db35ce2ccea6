"""The tab for topics: the words and phrases that connect lines."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.domain.knowledge import TopicKind
from kontier.web.dependencies import CurrentBooks, CurrentClient, CurrentJobs, UserName
from kontier.web.pages.form_values import FormText
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.parameters import QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render

router = APIRouter(prefix="/topics")
FormTopicKind = Annotated[TopicKind, Form()]


@router.get("")
def list_topics(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    text: str = "",
    kind: str = "",
    chosen: bool = False,
    offset: QueryNumber = 0,
) -> Response:
    """List the topics, the most frequent first. `chosen` keeps only added or blocked ones."""
    job = jobs.run_or_rejoin(
        f"topics {request.url.query}",
        lambda _: books.topics.list(text, kind or None, chosen=chosen, offset=offset, limit=PAGE_SIZE),
    )
    return render(request, "knowledge/topics.html", job=job, text=text, kind=kind, chosen=chosen)


@router.post("/add")
def add_topic(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    kind: FormTopicKind,
    text: FormText = "",
) -> Response:
    """Make a topic of a word or phrase."""
    choice = client.books.topics.add(text, kind, user=user)
    return redirect_to_tab(
        request, client, "/topics", local.gettext("“{topic}” is now a topic.", topic=choice.text)
    )


@router.post("/block")
def block_topic(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    kind: FormTopicKind,
    text: FormText = "",
) -> Response:
    """Stop using a topic as evidence."""
    with client.books.effects() as effects:
        choice = client.books.topics.block(text, kind, user=user)
    return redirect_to_tab(
        request,
        client,
        "/topics",
        followed_by(local.gettext("“{topic}” no longer counts as evidence.", topic=choice.text), effects),
    )


@router.post("/undo")
def reset_topic(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    kind: FormTopicKind,
    text: FormText = "",
) -> Response:
    """Undo the adding or blocking of a topic."""
    choice = client.books.topics.undo(text, kind, user=user)
    return redirect_to_tab(
        request,
        client,
        "/topics",
        local.gettext("“{topic}” is treated like any other word again.", topic=choice.text),
    )
