"""The web application: the workbench's pages and the JSON API, behind one guard."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from os import PathLike, fspath
from pathlib import Path

from anyio import to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from kontier.books.clients.users import Users
from kontier.domain.problems import InputError, KontierError
from kontier.store.client_registry import open_registry
from kontier.web.api import routes as api
from kontier.web.clients import Clients
from kontier.web.errors import answer
from kontier.web.jobs import Jobs
from kontier.web.pages import routes as pages
from kontier.web.security.addresses import LOOPBACK, Address
from kontier.web.security.gates import LinkGate, UserGate
from kontier.web.security.guard import STATIC, Guard, secure
from kontier.web.security.limits import FORM_LIMITS
from kontier.web.security.sessions import check_csrf
from kontier.web.site import Site

_THREADS = 100  # people who wait for an import's transaction must not hold up those who only read
# Windows' registry often calls scripts plain text, and browsers then refuse to run them.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(
    location: str | PathLike[str], *, host: str = LOOPBACK, url: str = "", token: str = "", user: str = ""
) -> FastAPI:
    """The application for one folder or database. If that has named users, they sign in.

    Args:
        location: A folder of books, one client's file in such a folder, or a PostgreSQL URL.
        host: The address that the server will listen on.
        url: The address that people type, behind a proxy.
        token: Without named users, the link's token. A random one unless given.
        user: Without named users, the name on the trail.
    """
    place, address = open_registry(fspath(location)), Address(host, url)
    users = Users(place)
    gate = UserGate(users) if users.list() else LinkGate(user, token)
    if isinstance(gate, LinkGate) and not address.is_private:
        place.users.engine.dispose()
        raise InputError(
            "Serving other machines needs named users, and there are none here.",
            "Add one with `kontier users add NAME --admin`.",
            place.name,
        )
    app = FastAPI(
        title="Kontier",
        description=api.DESCRIPTION,
        version=version("kontier"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both documentation pages would load their scripts from other hosts
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        form_limits=FORM_LIMITS,
        dependencies=[Depends(check_csrf)],
        lifespan=_lifespan,
    )
    app.state.site = Site(Clients(place), gate, address, Jobs())
    app.add_middleware(Guard)
    for kind in (KontierError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, answer)
    app.add_exception_handler(Exception, _unexpected)
    for ending, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.mount(STATIC, StaticFiles(directory=Path(__file__).with_name("static")))
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    app.state.site.clients.warm()
    yield
    app.state.site.clients.close()


def _unexpected(request: Request, error: Exception) -> Response:
    """This answer is sent from outside the guard."""
    response = answer(request, error)
    secure(request, response.headers)
    return response
