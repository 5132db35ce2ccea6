"""The state of one running server, and what is known about the request at hand."""

from dataclasses import dataclass

from starlette.requests import Request

from kontier.web.clients import Client, ServedClients
from kontier.web.jobs import JobRegistry
from kontier.web.security.addresses import ServerAddress
from kontier.web.security.authentication import Authenticator, Visitor


@dataclass(frozen=True, slots=True)
class Site:
    """What lives as long as a server: its clients, authenticator, address and background jobs."""

    clients: ServedClients
    authenticator: Authenticator
    address: ServerAddress
    jobs: JobRegistry


def site_of(request: Request) -> Site:
    """The state of the server that took the request."""
    site: Site = request.app.state.site
    return site


def visitor_of(request: Request) -> Visitor | None:
    """Who sent the request, or None if it was refused or is for a public page."""
    return request.scope.get("visitor")


def client_of(request: Request) -> Client | None:
    """The client that the request is about, once its route has opened one."""
    return request.scope.get("kontier.client")


def is_api_request(request: Request) -> bool:
    """Whether the request is for an address under /api, and so expects JSON."""
    return bool(request.scope["path"].split("/")[1:2] == ["api"])
