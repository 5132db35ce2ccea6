"""The tab for suppliers: their accounts so far, their creditors, and merging duplicates."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import Field

from kontier.domain.problems import InputError
from kontier.domain.stored import Page
from kontier.web.clients import Client
from kontier.web.dependencies import CurrentBooks, CurrentClient, UserName
from kontier.web.pages.form_values import FormText
from kontier.web.pages.knowledge.tabs import redirect_to_tab
from kontier.web.pages.localizer import CurrentLocalizer
from kontier.web.pages.notices import followed_by
from kontier.web.pages.parameters import PathId, QueryNumber
from kontier.web.pages.rendering import PAGE_SIZE, redirect, render

router = APIRouter(prefix="/suppliers")
_SupplierId = Annotated[int, Field(ge=1, lt=2**31)]
_FormIds = Annotated[list[_SupplierId], Form(default_factory=list)]
_Tab = Literal["/suppliers", "/suppliers/alike"]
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
def propose_group(
    request: Request, client: CurrentClient, keep: Annotated[_SupplierId, Form()], merged: _FormIds
) -> Response:
    """Go on to confirm the merge of a group's ticked suppliers into the one whose name stays."""
    others = [supplier_id for supplier_id in merged if supplier_id != keep]
    return _redirect_to_confirmation(request, client, keep, others, "/suppliers/alike")


@router.get("/merge")
def confirm_merge(
    request: Request,
    books: CurrentBooks,
    keep: Annotated[_SupplierId, Query()],
    merged: Annotated[list[_SupplierId], Query()],
    tab: _Tab = "/suppliers",
) -> Response:
    """Show what a merge would do."""
    return render(
        request,
        "knowledge/merge.html",
        sentences=books.suppliers.preview_merge(keep, merged),
        keep=keep,
        merged=merged,
        back=tab,
    )


@router.post("/merge")
def merge_suppliers(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    keep: Annotated[_SupplierId, Form()],
    merged: _FormIds,
    tab: Annotated[_Tab, Form()] = "/suppliers",
) -> Response:
    """Merge suppliers into the one whose name stays."""
    names = [client.books.suppliers.get(supplier_id).party.name for supplier_id in merged]
    with client.books.effects() as effects:
        kept = client.books.suppliers.merge(keep, merged, user=user)
    notice = local.gettext("Merged {others:and} into {supplier}.", others=names, supplier=kept.party.name)
    return redirect_to_tab(request, client, tab, followed_by(notice, effects))


@router.get("/{supplier_id}")
def show_supplier(request: Request, books: CurrentBooks, supplier_id: PathId) -> Response:
    """Show a supplier with the accounts that its lines went to."""
    supplier, history = books.suppliers.get(supplier_id), books.suppliers.history(supplier_id)
    merges = books.suppliers.merges(supplier_id)
    return render(request, "knowledge/supplier.html", supplier=supplier, history=history, merges=merges)


@router.post("/{supplier_id}")
def save_supplier(
    request: Request,
    client: CurrentClient,
    user: UserName,
    local: CurrentLocalizer,
    supplier_id: PathId,
    name: FormText = "",
    creditor: FormText = "",
) -> Response:
    """Set the name and the creditor, where they were changed."""
    supplier = client.books.suppliers.get(supplier_id)
    with client.books.effects() as effects:
        if name.strip() != supplier.party.name:
            supplier = client.books.suppliers.rename(supplier_id, name, user=user)
        if creditor.strip() != supplier.party.creditor:
            supplier = client.books.suppliers.set_creditor(supplier.id, creditor, user=user)
    notice = local.gettext("{supplier} was saved.", supplier=supplier.party.name)
    return redirect_to_tab(request, client, "/suppliers", followed_by(notice, effects))


@router.post("/{supplier_id}/merge")
def propose_merge(
    request: Request, client: CurrentClient, supplier_id: PathId, other: FormText = ""
) -> Response:
    """Go on to confirm the merge of another supplier into this one."""
    other_id = client.books.suppliers.get(other.strip()).id
    return _redirect_to_confirmation(request, client, supplier_id, [other_id], "/suppliers")


@router.post("/{supplier_id}/unmerge")
def unmerge_supplier(
    request: Request, client: CurrentClient, user: UserName, local: CurrentLocalizer, supplier_id: PathId
) -> Response:
    """Undo the merge of the supplier that had this id."""
    undone = client.books.suppliers.unmerge(supplier_id, user=user)
    return redirect_to_tab(request, client, "/suppliers", local.gettext("Undone: {what}", what=undone.text))


def _redirect_to_confirmation(
    request: Request, client: Client, keep: int, merged: list[int], tab: _Tab
) -> Response:
    if keep in merged or not merged:
        raise InputError("supplier.merge_needs_two")
    query = urlencode({"keep": keep, "merged": merged, "tab": tab}, doseq=True)
    return redirect(request, f"{client.url}/knowledge/suppliers/merge?{query}")
