"""The web application: the workbench's pages and the JSON API, behind one guard."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from anyio import to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.staticfiles import StaticFiles

from kontier.books.clients.directory import ClientDirectory
from kontier.domain.problems import InputError, KontierError
from kontier.web.api import routes as api
from kontier.web.clients import ServedClients
from kontier.web.error_responses import error_response
from kontier.web.guard import STATIC_PATH, Guard, add_security_headers
from kontier.web.jobs import JobRegistry
from kontier.web.pages import routes as pages
from kontier.web.security.addresses import LOOPBACK, ServerAddress
from kontier.web.security.authentication import LinkAuthenticator, UserAuthenticator
from kontier.web.security.limits import FORM_LIMITS
from kontier.web.sessions import check_csrf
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
    directory, address = ClientDirectory(location), ServerAddress(host, url)
    users = directory.users
    authenticator = UserAuthenticator(users) if users.list() else LinkAuthenticator(user, token)
    if isinstance(authenticator, LinkAuthenticator) and not address.is_private:
        directory.close()
        raise InputError("server.named_users_needed", file=directory.display_name)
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
    app.state.site = Site(ServedClients(directory), authenticator, address, JobRegistry())
    app.add_middleware(Guard)
    for error_type in (KontierError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error_type, error_response)
    app.add_exception_handler(Exception, _internal_error_response)
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount(STATIC_PATH, StaticFiles(directory=Path(__file__).with_name("static")))
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = _THREADS
    app.state.site.clients.preload()
    yield
    app.state.site.clients.close()


def _internal_error_response(request: Request, error: Exception) -> Response:
    """The response to an unforeseen error. It is sent from outside the guard, and so secures itself."""
    response = error_response(request, error)
    add_security_headers(request, response.headers)
    return response
