"""How far the suggestions can be trusted on this client's books, and how often people accepted them."""

from fastapi import APIRouter, Request, Response

from kontier import Source
from kontier.domain.review import Period
from kontier.report import charts, tables
from kontier.report.page import html
from kontier.report.words import Words
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, CurrentJobs
from kontier.web.downloads import download
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import render

router = APIRouter()
_PERIODS = 60


@router.get(CLIENT_PATH + "/quality")
def replay(request: Request, books: CurrentBooks, jobs: CurrentJobs, local: CurrentLocal) -> Response:
    """The newest booked lines, suggested for as if they were still open."""
    job = jobs.awaited("quality", books.evaluation.quick)
    drawn = charts.charts(job.result, local.language) if job.result else []
    return render(
        request, "quality/replay.html", job=job, charts=drawn, tables=tables, words=Words(local.language)
    )


@router.get(CLIENT_PATH + "/quality/report")
def report(client: CurrentClient, local: CurrentLocal) -> Response:
    """The same as one file, to hand on or print."""
    text = html(client.books.evaluation.quick(), client.name, local.language)
    return download(Source(f"{client.name}-quality.html", text.encode()))


@router.get(CLIENT_PATH + "/quality/acceptance")
def acceptance(request: Request, books: CurrentBooks, period: Period = Period.WEEK) -> Response:
    """What people made of the suggestions, the newest period first."""
    periods = books.review.acceptance(period)[::-1]
    return render(request, "quality/acceptance.html", periods=periods, shown=_PERIODS, period=period)


@router.get("/charts.css")
def stylesheet() -> Response:
    """The charts share their styles with the report."""
    return Response(charts.stylesheet(), media_type="text/css")
