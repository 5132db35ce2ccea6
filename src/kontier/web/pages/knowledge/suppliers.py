"""Suppliers, their history, and merging their spellings."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from kontier.domain.stored import Page
from kontier.domain.suppliers import Supplier
from kontier.web.clients import Client
from kontier.web.dependencies import CurrentBooks, CurrentClient
from kontier.web.pages.filters import Id, Number
from kontier.web.pages.knowledge.tabs import back
from kontier.web.pages.local import CurrentLocal, Local
from kontier.web.pages.rendering import PAGE_SIZE, render

router = APIRouter(prefix="/suppliers")
Text = Annotated[str, Form()]
_SupplierId = Annotated[int, Field(ge=1, lt=2**31)]
_GROUPS = 20


@router.get("")
def suppliers(request: Request, books: CurrentBooks, text: str = "", offset: Number = 0) -> Response:
    """By name."""
    return render(
        request, "knowledge/suppliers.html", page=books.suppliers.list(text, offset, PAGE_SIZE), text=text
    )


@router.get("/alike")
def lookalikes(request: Request, books: CurrentBooks, offset: Number = 0) -> Response:
    """Groups that may be one supplier each."""
    groups = books.suppliers.lookalikes()
    offset = offset if offset < len(groups) else 0
    page = Page(tuple(groups[offset : offset + _GROUPS]), len(groups), offset)
    return render(request, "knowledge/lookalikes.html", page=page, size=_GROUPS)


@router.post("/alike")
def merge_group(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    keep: Annotated[_SupplierId, Form()],
    merged: Annotated[list[_SupplierId], Form(default_factory=list)],
) -> Response:
    """Merge the ticked suppliers of a group into the one whose name stays."""
    kept = client.books.suppliers.merge(keep, [each for each in merged if each != keep])
    return _merged(request, client, local, "/suppliers/alike", kept)


@router.get("/{supplier_id}")
def supplier(request: Request, books: CurrentBooks, supplier_id: Id) -> Response:
    """One supplier with the accounts that its lines went to."""
    found, history = books.suppliers.get(supplier_id), books.suppliers.history(supplier_id)
    return render(request, "knowledge/supplier.html", supplier=found, history=history)


@router.post("/{supplier_id}")
def save(
    request: Request,
    client: CurrentClient,
    local: CurrentLocal,
    supplier_id: Id,
    name: Text = "",
    creditor: Text = "",
) -> Response:
    """Set the name and the creditor, where they were changed."""
    found = client.books.suppliers.get(supplier_id)
    if name.strip() != found.party.name:
        found = client.books.suppliers.rename(supplier_id, name)
    if creditor.strip() != found.party.creditor:
        found = client.books.suppliers.set_creditor(found.id, creditor)
    return back(
        request, client, "/suppliers", local.gettext("{supplier} was saved.", supplier=found.party.name)
    )


@router.post("/{supplier_id}/merge")
def merge(
    request: Request, client: CurrentClient, local: CurrentLocal, supplier_id: Id, other: Text = ""
) -> Response:
    """Make another supplier a spelling of this one."""
    return _merged(
        request, client, local, "/suppliers", client.books.suppliers.merge(supplier_id, [other.strip()])
    )


def _merged(request: Request, client: Client, local: Local, tab: str, kept: Supplier) -> Response:
    return back(request, client, tab, local.gettext("Merged into {supplier}.", supplier=kept.party.name))
