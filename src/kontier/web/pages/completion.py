"""Autocompletion for account and supplier fields."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.pages.rendering import render

router = APIRouter(prefix=CLIENT_PATH + "/complete")


@router.get("/accounts")
def complete_accounts(request: Request, books: CurrentBooks, text: str = "") -> Response:
    """List the open accounts that match by number, name or handbook text."""
    return render(request, "completions/accounts.html", accounts=books.accounts.search(text), text=text)


@router.get("/suppliers")
def complete_suppliers(request: Request, books: CurrentBooks, text: str = "") -> Response:
    """List the matching suppliers. None is preselected, since the typed name may be a new one."""
    return render(request, "completions/suppliers.html", suppliers=books.suppliers.complete(text))
