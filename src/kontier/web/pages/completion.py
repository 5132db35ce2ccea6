"""Accounts and suppliers for what has been typed so far."""

from fastapi import APIRouter, Request, Response

from kontier.web.dependencies import CLIENT_PATH, CurrentBooks
from kontier.web.pages.rendering import render

router = APIRouter(prefix=CLIENT_PATH + "/complete")


@router.get("/accounts")
def accounts(request: Request, books: CurrentBooks, text: str = "") -> Response:
    """Open accounts by number, name or handbook text."""
    return render(request, "completions/accounts.html", accounts=books.accounts.search(text), text=text)


@router.get("/suppliers")
def suppliers(request: Request, books: CurrentBooks, text: str = "") -> Response:
    """Known suppliers. None is marked, since the typed name may be a new one."""
    return render(request, "completions/suppliers.html", suppliers=books.suppliers.complete(text))
