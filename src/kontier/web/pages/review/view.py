"""The state of the review page: a page of the queue, and the line that is shown in detail."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from fastapi import Depends, Request, Response

from kontier import Books
from kontier.domain.entries import DocumentState
from kontier.domain.problems import ConflictError, Problem
from kontier.domain.review import QueuedLine
from kontier.domain.stored import LineFilter, Page
from kontier.domain.suggestions import Advice
from kontier.web.clients import Client
from kontier.web.dependencies import CurrentClient
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.parameters import FILTER_PARAMETERS, CurrentLineFilter, QueryNumber
from kontier.web.pages.rendering import link, render
from kontier.web.pages.review import shown_advice
from kontier.web.pages.review.detail import load_line_detail


@dataclass(frozen=True)
class ReviewView:
    """One person's position in the queue, as the URL holds it.

    `at` is the selected row of the page. It stays after a decision, so that the next line moves up into it.
    """

    request: Request
    client: Client
    local: PageLocalizer
    line_filter: LineFilter
    offset: int
    at: int
    size: ClassVar[int] = 15

    @property
    def books(self) -> Books:
        return self.client.books

    @property
    def filters(self) -> dict[str, str]:
        """The filter's parameters as they stand in the URL."""
        return {name: value for name in FILTER_PARAMETERS if (value := self.request.query_params.get(name))}

    def url(self, path: str = "", **changes: object) -> str:
        """A URL below the review page that keeps this position."""
        position = {**self.filters, "offset": self.offset, "at": self.at}
        return link(f"{self.client.url}/review{path}", **(position | changes))

    def query(self, line_id: int = 0) -> str:
        """The query that leads back to this position. It is never blank."""
        return self.url(line=line_id).partition("?")[2] or "at=0"

    def advice(self, line_id: int, ticket: str) -> Advice:
        """The advice that the person was shown. If that is forgotten, today's must offer the same."""
        if shown := shown_advice.recall(self.client.name, line_id, ticket):
            return shown
        advice = self.books.review.advice([line_id])[line_id]
        if ticket and not shown_advice.offers_the_same(advice, ticket):
            line = self.books.lines.get(line_id).line
            raise ConflictError(
                "review.suggestions_changed",
                line=line_id,
                position=line.position,
                invoice=line.invoice or line.supplier,
            )
        return advice

    def show(
        self, template: str, line_id: int = 0, problem: Problem | None = None, **context: Any
    ) -> Response:
        """Render the current queue, with this line in the detail or else the one in the selected row."""
        page = self._page()
        line_ids = [queued.line.line.id for queued in page.items]
        at = line_ids.index(line_id) if line_id in line_ids else max(min(self.at, len(line_ids) - 1), 0)
        view = replace(self, offset=page.offset, at=at)
        detail_line_id = line_id or (line_ids[at] if line_ids else 0)
        detail = load_line_detail(self.client, detail_line_id, self.local) if detail_line_id else None
        counts = {} if detail else self.books.entries.counts()
        queued_documents = self.books.entries.by_ids({queued.line.line.invoice_id for queued in page.items})
        return render(
            self.request,
            template,
            view=view,
            page=page,
            detail=detail,
            held=counts.get(DocumentState.HELD, 0),
            ready=counts.get(DocumentState.READY, 0),
            flags={document.stored.id: document.entry.flags for document in queued_documents},
            problem=problem,
            **context,
        )

    def _page(self) -> Page[QueuedLine]:
        """The queue's page at the offset, or its first page once that has become empty."""
        page = self.books.review.queue(self.line_filter, self.offset, self.size)
        return (
            page if page.items or not self.offset else self.books.review.queue(self.line_filter, 0, self.size)
        )


async def _read_view(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    line_filter: CurrentLineFilter,
    offset: QueryNumber = 0,
    at: QueryNumber = 0,
) -> ReviewView:
    return ReviewView(request, client, local, line_filter, offset, at)


CurrentView = Annotated[ReviewView, Depends(_read_view)]
