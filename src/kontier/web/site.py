"""What one running server holds, and how a request gets at it."""

from dataclasses import dataclass

from starlette.requests import Request

from kontier.web.clients import Client, Clients
from kontier.web.jobs import Jobs
from kontier.web.security.addresses import Address
from kontier.web.security.gates import Gate, Visitor


@dataclass(frozen=True, slots=True)
class Site:
    """A server's clients, its way in, its address and its background jobs."""

    clients: Clients
    gate: Gate
    address: Address
    jobs: Jobs


def site_of(request: Request) -> Site:
    """The server that took the request."""
    site: Site = request.app.state.site
    return site


def visitor_of(request: Request) -> Visitor | None:
    """Who sent the request, unless it was turned away or is for a public page."""
    return request.scope.get("visitor")


def client_of(request: Request) -> Client | None:
    """The client that the request is about, once its route has opened one."""
    return request.scope.get("kontier.client")
