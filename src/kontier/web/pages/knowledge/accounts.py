"""The chart of accounts. A number may hold any character, so it travels in the query and not in the path."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from kontier.domain.stored import Page
from kontier.web.dependencies import CurrentBooks, CurrentClient
from kontier.web.pages.filters import Number
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal
from kontier.web.pages.rendering import PAGE_SIZE, render

router = APIRouter(prefix="/accounts")
Text = Annotated[str, Form()]


@router.get("")
def chart(
    request: Request, books: CurrentBooks, text: str = "", state: str = "", offset: Number = 0
) -> Response:
    """All accounts, or the `used`, `open` or `closed` ones."""
    counts, everything = books.accounts.line_counts(), books.accounts.list()
    found = [
        each
        for each in (books.accounts.search(text, None, include_closed=True) if text.strip() else everything)
        if {"used": counts.get(each.number), "open": not each.closed, "closed": each.closed}.get(state, True)
    ]
    page = Page(tuple(found[offset : offset + PAGE_SIZE]), len(found), offset)
    return render(
        request,
        "knowledge/accounts.html",
        page=page,
        counts=counts,
        text=text,
        state=state,
        any_accounts=bool(everything),
    )


@router.get("/edit")
def edit(request: Request, books: CurrentBooks, number: str = "") -> Response:
    """An account's forms, or without a number, the form for a new one."""
    return render(request, "knowledge/account.html", account=books.accounts.get(number) if number else None)


@router.post("/add")
def add(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    number: Text = "",
    name: Text = "",
    description: Text = "",
) -> Response:
    """Add an account."""
    account = client.books.accounts.add(number, name, description.replace("\r\n", "\n"))
    return back(
        request, client, "/accounts", local.gettext("Account {account} was saved.", account=account.number)
    )


@router.post("/edit")
def save(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    number: str,
    name: Text = "",
    description: Text = "",
) -> Response:
    """Set the name and the handbook text."""
    client.books.accounts.rename(number, name)
    client.books.accounts.describe(number, description.replace("\r\n", "\n"))
    return back(request, client, "/accounts", local.gettext("Account {account} was saved.", account=number))


@router.post("/close")
def close(
    request: Request, client: CurrentClient, local: CurrentLocal, number: str, successor: Text = ""
) -> Response:
    """Close an account, or give a closed one another successor."""
    client.books.accounts.close(number, successor)
    return back(request, client, "/accounts", local.gettext("Account {account} is closed.", account=number))


@router.post("/reopen")
def reopen(request: Request, client: CurrentClient, local: CurrentLocal, number: str) -> Response:
    """Open a closed account again."""
    client.books.accounts.reopen(number)
    return back(
        request, client, "/accounts", local.gettext("Account {account} is open again.", account=number)
    )


@router.post("/renumber")
def renumber(
    request: Request, client: CurrentClient, local: CurrentLocal, number: str, new_number: Text = ""
) -> Response:
    """Move an account to a new number."""
    new = client.books.accounts.renumber(number, new_number)
    said = local.gettext("Account {account} now has the number {number}.", account=number, number=new.number)
    return back(request, client, "/accounts", said)
