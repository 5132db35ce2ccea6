"""What the review page shows: a page of the queue, and one line on the desk."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from fastapi import Depends, Request, Response

from kontier import Books
from kontier.domain.problems import Problem
from kontier.domain.review import QueuedLine
from kontier.domain.stored import LineFilter, Page
from kontier.web.clients import Client
from kontier.web.dependencies import CurrentClient
from kontier.web.pages.filters import FILTERS, Number, Wanted
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import link, render
from kontier.web.pages.review.desk import lay_out


@dataclass(frozen=True)
class View:
    """One person's place in the queue, as the address holds it.

    `at` is a row of the page. It stays put after a decision, so that the next line moves up into it.
    """

    request: Request
    client: Client
    local: Local
    wanted: LineFilter
    offset: int
    at: int
    size: ClassVar[int] = 15

    @property
    def books(self) -> Books:
        return self.client.books

    @property
    def filters(self) -> dict[str, str]:
        return {name: value for name in FILTERS if (value := self.request.query_params.get(name))}

    def url(self, path: str = "", **changes: object) -> str:
        """An address below the review page that keeps this place."""
        place = {**self.filters, "offset": self.offset, "at": self.at}
        return link(f"{self.client.url}/review{path}", **(place | changes))

    def show(
        self, template: str, line_id: int = 0, problem: Problem | None = None, **context: Any
    ) -> Response:
        """The queue as it now stands, with this line on the desk or else the one at this place."""
        page = self._page()
        ids = [each.line.line.id for each in page.items]
        at = ids.index(line_id) if line_id in ids else max(min(self.at, len(ids) - 1), 0)
        view = replace(self, offset=page.offset, at=at)
        shown = line_id or (ids[at] if ids else 0)
        desk = lay_out(self.client, shown, self.local) if shown else None
        counts = {} if desk else self.books.lines.counts()
        return render(
            self.request, template, view=view, page=page, desk=desk, counts=counts, problem=problem, **context
        )

    def _page(self) -> Page[QueuedLine]:
        page = self.books.review.queue(self.wanted, self.offset, self.size)
        return page if page.items or not self.offset else self.books.review.queue(self.wanted, 0, self.size)


async def _view(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    wanted: Wanted,
    offset: Number = 0,
    at: Number = 0,
) -> View:
    return View(request, client, local, wanted, offset, at)


CurrentView = Annotated[View, Depends(_view)]
