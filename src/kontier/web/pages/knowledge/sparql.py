"""The tab for SPARQL queries. A query changes nothing, so it stands in the URL and can be bookmarked."""

import csv
import io
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from kontier import Source
from kontier.domain.graph import DEFAULT_ROWS
from kontier.domain.spreadsheet_cells import escape_formula
from kontier.web.dependencies import CurrentBooks, CurrentJobs
from kontier.web.downloads import download, download_headers
from kontier.web.pages.rendering import render

router = APIRouter(prefix="/sparql")
_MAX_SECONDS, _DEFAULT_SECONDS, _SHOWN_ROWS = 60, 10, 500
Seconds = Annotated[int, Query(ge=1, le=_MAX_SECONDS)]


@router.get("")
def show_editor(
    request: Request,
    books: CurrentBooks,
    jobs: CurrentJobs,
    query: str = "",
    example: str = "",
    seconds: Seconds = _DEFAULT_SECONDS,
) -> Response:
    """Show the query editor, and the answer to a query or an example."""
    query = books.graph.example(example).sparql if example else query
    job = None
    if query.strip():
        job = jobs.run_or_rejoin(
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
        max_rows=DEFAULT_ROWS,
    )


@router.get("/answer")
def download_answer(books: CurrentBooks, query: str, seconds: Seconds = _DEFAULT_SECONDS) -> Response:
    """Download the answer as CSV, with more rows than the page shows."""
    answer, text = books.graph.query(query, seconds), io.StringIO()
    csv.writer(text).writerows(map(escape_formula, row) for row in (answer.columns, *answer.rows))
    return download(Source("answer.csv", text.getvalue().encode("utf-8-sig")))


@router.get("/graph")
def download_graph(books: CurrentBooks) -> Response:
    """Download the whole graph as Turtle."""
    return StreamingResponse(books.graph.stream(), headers=download_headers("graph.ttl"))


@router.get("/ontology")
def show_ontology(request: Request, books: CurrentBooks) -> Response:
    """Show the classes and properties that a query can use."""
    return render(request, "knowledge/ontology.html", ontology=books.graph.ontology())
