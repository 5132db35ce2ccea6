"""The tab for suppliers: their accounts so far, their creditors, and merging duplicates."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import Field

from kontier.domain.stored import Page
from kontier.domain.suppliers import Supplier
from kontier.web.clients import Client
from kontier.web.dependencies import CurrentBooks, CurrentClient
from kontier.web.pages.form_values import FormText
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer, PageLocalizer
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, render

router = APIRouter(prefix="/suppliers")
_SupplierId = Annotated[int, Field(ge=1, lt=2**31)]
_GROUPS_PER_PAGE = 20


@router.get("")
def list_suppliers(
    request: Request, books: CurrentBooks, text: str = "", offset: QueryNumber = 0
) -> Response:
    """List the suppliers by name."""
    return render(
        request, "knowledge/suppliers.html", page=books.suppliers.list(text, offset, PAGE_SIZE), text=text
    )


@router.get("/alike")
def list_lookalikes(request: Request, books: CurrentBooks, offset: QueryNumber = 0) -> Response:
    """List groups of suppliers whose names are so alike that they may be duplicates."""
    groups = books.suppliers.lookalikes()
    offset = offset if offset < len(groups) else 0
    page = Page(tuple(groups[offset : offset + _GROUPS_PER_PAGE]), len(groups), offset)
    return render(request, "knowledge/lookalikes.html", page=page, size=_GROUPS_PER_PAGE)


@router.post("/alike")
def merge_group(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    keep: Annotated[_SupplierId, Form()],
    merged: Annotated[list[_SupplierId], Form(default_factory=list)],
) -> Response:
    """Merge the ticked suppliers of a group into the one whose name stays."""
    kept = client.books.suppliers.merge(keep, [supplier_id for supplier_id in merged if supplier_id != keep])
    return _redirect_after_merge(request, client, local, "/suppliers/alike", kept)


@router.get("/{supplier_id}")
def show_supplier(request: Request, books: CurrentBooks, supplier_id: PathId) -> Response:
    """Show a supplier with the accounts that its lines went to."""
    supplier, history = books.suppliers.get(supplier_id), books.suppliers.history(supplier_id)
    return render(request, "knowledge/supplier.html", supplier=supplier, history=history)


@router.post("/{supplier_id}")
def save_supplier(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    supplier_id: PathId,
    name: FormText = "",
    creditor: FormText = "",
) -> Response:
    """Set the name and the creditor, where they were changed."""
    supplier = client.books.suppliers.get(supplier_id)
    if name.strip() != supplier.party.name:
        supplier = client.books.suppliers.rename(supplier_id, name)
    if creditor.strip() != supplier.party.creditor:
        supplier = client.books.suppliers.set_creditor(supplier.id, creditor)
    return redirect_to_tab(
        request, client, "/suppliers", local.gettext("{supplier} was saved.", supplier=supplier.party.name)
    )


@router.post("/{supplier_id}/merge")
def merge_supplier(
    request: Request,
    client: CurrentClient,
    local: CurrentLocalizer,
    supplier_id: PathId,
    other: FormText = "",
) -> Response:
    """Merge another supplier into this one, as a further spelling of its name."""
    return _redirect_after_merge(
        request, client, local, "/suppliers", client.books.suppliers.merge(supplier_id, [other.strip()])
    )


def _redirect_after_merge(
    request: Request, client: Client, local: PageLocalizer, tab: str, kept: Supplier
) -> Response:
    return redirect_to_tab(
        request, client, tab, local.gettext("Merged into {supplier}.", supplier=kept.party.name)
    )
