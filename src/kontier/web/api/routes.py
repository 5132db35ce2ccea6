"""The API's router: the routes of all areas, the client list, the health check, and the error responses."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Security
from fastapi.security import HTTPBearer

from kontier.domain.firm import ListedClient
from kontier.domain.stored import Page
from kontier.web.api import client as profile
from kontier.web.api import (
    entries,
    exports,
    imports,
    jobs,
    ledger,
    matches,
    reconciliation,
    review,
    suggestions,
    unreadable,
)
from kontier.web.api.values import CLIENT_PATH, Paging, RequestBody, ShortText
from kontier.web.dependencies import VisibleClients
from kontier.web.errors import Failure

DESCRIPTION = (
    "Import invoices, get ledger accounts suggested with their reasons, decide, reconcile and export. "
    "Amounts are decimal strings, and account and invoice numbers are text."
)
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning}
    for status, meaning in {
        400: "The request cannot be read, or names an unknown host.",
        401: "The token is missing or not valid.",
        403: "The request came from another site, or needs an admin.",
        404: "There is no such thing, or the user has no access to the client.",
        409: "The books changed meanwhile, or the step was already taken.",
        413: "The request is too large.",
        422: "A value or a file cannot be used.",
        429: "Too many jobs are running.",
        503: "The books cannot be opened or written.",
    }.items()
}

router = APIRouter(prefix="/api", responses=_FAILURES, generate_unique_id_function=lambda route: route.name)
# The guard has checked the token by now. This only puts it into the description.
_authenticated_router = APIRouter(dependencies=[Security(HTTPBearer(scheme_name="token", auto_error=False))])


@dataclass(frozen=True, slots=True)
class Health:
    """The server is up."""

    ok: bool = True


class ClientName(RequestBody):
    """What people call a client: any text."""

    name: ShortText


@dataclass(frozen=True, slots=True)
class DeletedClient:
    """The place of a deleted client's last backup."""

    backup: str


@router.get("/health", tags=["server"])
async def health() -> Health:
    """For a load balancer. Needs no token."""
    return Health()


@_authenticated_router.get("/clients", tags=["clients"])
def list_clients(clients: VisibleClients, paging: Paging) -> Page[ListedClient]:
    """The clients that the user may work on."""
    names = [ListedClient(client.name, client.title) for client in clients.list()]
    return paging.page_of(names)


@_authenticated_router.post("/clients", status_code=201, tags=["clients"])
def create_client(clients: VisibleClients, client: ClientName) -> ListedClient:
    """Make empty books. The given name becomes the `title`; the answer's `name` is for addresses."""
    created = clients.create(client.name)
    return ListedClient(created.name, created.title)


@_authenticated_router.post(CLIENT_PATH + "/rename", tags=["clients"])
def rename_client(clients: VisibleClients, client: str, body: ClientName) -> ListedClient:
    """Give a client a new title. Its name in addresses stays. For admins."""
    return ListedClient(client, clients.rename(client, body.name).title)


@_authenticated_router.delete(CLIENT_PATH, tags=["clients"])
def delete_client(clients: VisibleClients, client: str, confirmation: ShortText) -> DeletedClient:
    """Delete a client, whose title is the `confirmation`. A last backup is kept. For admins."""
    return DeletedClient(clients.delete(client, confirmation))


for _module in (
    imports,
    unreadable,
    profile,
    ledger,
    suggestions,
    review,
    entries,
    matches,
    reconciliation,
    exports,
    jobs,
):
    _authenticated_router.include_router(
        _module.router, prefix=CLIENT_PATH, tags=[_module.__name__.rpartition(".")[2]]
    )
router.include_router(_authenticated_router)
