"""The quality pages: how accurate suggestions are on these books, and how often people accepted them."""

from fastapi import APIRouter, Request, Response

from kontier import Source
from kontier.domain.review import Period
from kontier.report import charts, summary, tables
from kontier.report.localizer import ReportLocalizer
from kontier.report.page import html
from kontier.web.dependencies import CLIENT_PATH, CurrentBooks, CurrentClient, CurrentJobs
from kontier.web.downloads import download
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.rendering import render

router = APIRouter()
_MAX_PERIODS = 60


@router.get(CLIENT_PATH + "/quality")
def show_backtest(
    request: Request, books: CurrentBooks, jobs: CurrentJobs, local: CurrentLocalizer
) -> Response:
    """Show how well the newest booked lines would have been suggested, had they been open."""
    job = jobs.run_or_rejoin("quality", books.evaluation.quick)
    report_charts = charts.charts(job.result, local.language) if job.result else []
    return render(
        request,
        "quality/replay.html",
        job=job,
        charts=report_charts,
        summary=summary,
        tables=tables,
        words=ReportLocalizer(local.language),
    )


@router.get(CLIENT_PATH + "/quality/report")
def download_report(client: CurrentClient, local: CurrentLocalizer) -> Response:
    """Download that evaluation as one HTML file."""
    text = html(client.books.evaluation.quick(), client.title, local.language)
    return download(Source(f"{client.name}-quality.html", text.encode()))


@router.get(CLIENT_PATH + "/quality/acceptance")
def show_acceptance(request: Request, books: CurrentBooks, period: Period = Period.WEEK) -> Response:
    """Show how often suggestions were accepted, the newest period first."""
    periods = books.review.acceptance(period)[::-1]
    return render(
        request, "quality/acceptance.html", periods=periods, max_periods=_MAX_PERIODS, period=period
    )


@router.get("/charts.css")
def chart_stylesheet() -> Response:
    """The charts' styles, which they share with the report."""
    return Response(charts.stylesheet(), media_type="text/css")
