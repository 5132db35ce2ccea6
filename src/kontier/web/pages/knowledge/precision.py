"""The tab for the target precision: the share of sure lines that must be right."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.web.dependencies import CurrentBooks, CurrentClient, UserName
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.rendering import render

router = APIRouter(prefix="/precision")


@router.get("")
def show_form(request: Request, books: CurrentBooks) -> Response:
    """Show the form with the current target."""
    return render(request, "knowledge/precision.html", precision=books.suggestions.precision())


@router.post("")
def save_precision(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    percent: Annotated[str, Form()] = "",
) -> Response:
    """Set the target precision."""
    precision = float((local.read_amount(percent.replace("%", "")) or 0) / 100)
    client.books.suggestions.set_precision(precision, user=user)
    notice = local.gettext(
        "Sure lines must now be right in {share} of cases.", share=local.percent(precision, 1)
    )
    return redirect_to_tab(request, client, "/precision", notice)
