"""Questions to the graph. A query changes nothing, so it stands in the address and can be bookmarked."""

import csv
import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from kontier import Source
from kontier.domain.graph import DEFAULT_ROWS
from kontier.formats.cells import inert
from kontier.web.dependencies import CurrentBooks, CurrentJobs
from kontier.web.downloads import download, saved
from kontier.web.pages.rendering import render

router = APIRouter(prefix="/sparql")
_MOST_SECONDS, _SECONDS, _SHOWN_ROWS = 60, 10, 500
Seconds = Annotated[int, Query(ge=1, le=_MOST_SECONDS)]


@router.get("")
def ask(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    query: str = "",
    example: str = "",
    seconds: Seconds = _SECONDS,
) -> Response:
    """The editor, and the answer to a query or an example."""
    query = books.graph.example(example).sparql if example else query
    job = None
    if query.strip():
        job = jobs.awaited(
            f"sparql {seconds} {query}",
            lambda progress: books.graph.query(query, seconds, _SHOWN_ROWS, progress),
        )
    return render(
        request,
        "knowledge/sparql.html",
        job=job,
        query=query,
        example=example,
        seconds=seconds,
        examples=books.graph.examples(),
        most_rows=DEFAULT_ROWS,
    )


@router.get("/answer")
def answer_as_csv(books: CurrentBooks, query: str, seconds: Seconds = _SECONDS) -> Response:
    """The answer with more rows than the page shows."""
    answer, text = books.graph.query(query, seconds), io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in (answer.columns, *answer.rows))
    return download(Source("answer.csv", text.getvalue().encode("utf-8-sig")))


@router.get("/graph")
def graph(books: CurrentBooks) -> Response:
    """The whole graph as Turtle."""
    return StreamingResponse(books.graph.stream(), headers=saved("graph.ttl"))


@router.get("/ontology")
def ontology(request: Request, books: CurrentBooks) -> Response:
    """The classes and properties that a query can use."""
    return render(request, "knowledge/ontology.html", ontology=books.graph.ontology())
