"""How many of the sure lines must be right."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.web.dependencies import CurrentBooks, CurrentClient
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import render

router = APIRouter(prefix="/precision")


@router.get("")
def show(request: Request, books: CurrentBooks) -> Response:
    """The form."""
    return render(request, "knowledge/precision.html", precision=books.suggestions.precision())


@router.post("")
def save(
    request: Request, client: CurrentClient, local: CurrentLocal, percent: Annotated[str, Form()] = ""
) -> Response:
    """Set the precision."""
    precision = float((local.read_amount(percent.replace("%", "")) or 0) / 100)
    client.books.suggestions.set_precision(precision)
    said = local.gettext(
        "Sure lines must now be right in {share} of cases.", share=local.percent(precision, 1)
    )
    return back(request, client, "/precision", said)
