"""The middleware that checks every request before any route sees it, and secures every response."""

from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kontier.domain.problems import KontierError, Problem
from kontier.domain.users import CredentialKind
from kontier.i18n.localizer import activate
from kontier.web.accept_language import api_localizer_of
from kontier.web.error_responses import error_response
from kontier.web.errors import RefusedError
from kontier.web.pages.localizer import page_localizer_of
from kontier.web.security.authentication import LinkAuthenticator, UserAuthenticator, Visitor
from kontier.web.security.limits import size_limited_receive
from kontier.web.sessions import LOGIN_PATH, SAFE_METHODS, cookie_name, redirect_with_session
from kontier.web.site import is_api_request, site_of

STATIC_PATH = "/static"
HEALTH_PATH = "/api/health"

_SECURITY_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",  # under no-referrer, browsers would send our own forms as Origin: null
    "x-content-type-options": "nosniff",
}


class Guard:
    """ASGI middleware that sets the language, checks host and origin, authenticates, and limits the body.

    Every path that is not named here as public needs a visitor, so that no new route is open by mistake.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        activate(api_localizer_of(request) if is_api_request(request) else page_localizer_of(request))
        send = _send_with_security_headers(request, send)
        try:
            _check_host_and_origin(request)
            handler = await _require_visitor(request) or self._app
            receive = size_limited_receive(request, authenticated="visitor" in scope)
        except (KontierError, RefusedError) as error:
            handler = await run_in_threadpool(error_response, request, error)
        return await handler(scope, receive, send)


def add_security_headers(request: Request, headers: MutableHeaders) -> None:
    """Add the security headers that a response has not set for itself."""
    for name, value in _SECURITY_HEADERS.items():
        headers.setdefault(name, value)
    headers.setdefault("cache-control", "no-cache" if _is_static(request) else "no-store")
    if site_of(request).address.is_encrypted:
        headers.setdefault("strict-transport-security", "max-age=31536000")


def _send_with_security_headers(request: Request, send: Send) -> Send:
    async def send_secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            add_security_headers(request, MutableHeaders(scope=message))
        await send(message)

    return send_secured


def _check_host_and_origin(request: Request) -> None:
    address, host = site_of(request).address, request.headers.get("host", "")
    if not address.answers_to(host):
        raise RefusedError(400, Problem("request.unknown_host"))
    origin, fetch_site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
    is_link = request.method in SAFE_METHODS and request.headers.get("sec-fetch-dest") == "document"
    if (origin is not None and not address.is_own_origin(origin, host)) or (
        fetch_site not in ("same-origin", "none") and not is_link
    ):
        raise RefusedError(403, Problem("request.cross_site"))


async def _require_visitor(request: Request) -> Response | None:
    """Record the visitor in the request and return None, or return a redirect that replaces the route."""
    authenticator, path = site_of(request).authenticator, request.scope["path"]
    if (
        _is_static(request)
        or path == HEALTH_PATH
        or (path == LOGIN_PATH and isinstance(authenticator, UserAuthenticator))
    ):
        return None
    visitor = await _authenticate(request)
    if (
        isinstance(authenticator, LinkAuthenticator)
        and request.method == "GET"
        and not is_api_request(request)
    ):
        token = request.query_params.get("token")
        session = token and (
            authenticator.exchange_for_session(token)
            or (visitor and request.cookies.get(cookie_name(request)))
        )
        if session:
            return redirect_with_session(request, session, _requested_page(request))
    if visitor:
        request.scope["visitor"] = visitor
        return None
    return _refuse_unauthenticated(request)


async def _authenticate(request: Request) -> Visitor | None:
    """The visitor that the request's bearer token or session cookie identifies, if any."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    kind = CredentialKind.TOKEN if scheme.lower() == "bearer" else CredentialKind.SESSION
    secret = secret.strip() if kind is CredentialKind.TOKEN else request.cookies.get(cookie_name(request), "")
    authenticator = site_of(request).authenticator
    if isinstance(authenticator, LinkAuthenticator):
        return authenticator.authenticate(secret, kind)
    return await run_in_threadpool(authenticator.authenticate, secret, kind) if secret else None


def _refuse_unauthenticated(request: Request) -> Response:
    """Redirect to the sign-in page where that helps, and otherwise refuse the request."""
    if is_api_request(request):
        raise RefusedError(401, Problem("request.invalid_token"), {"www-authenticate": "Bearer"})
    if isinstance(site_of(request).authenticator, LinkAuthenticator):
        raise RefusedError(401, Problem("request.link_needed"))
    if request.method == "GET" and "x-part" not in request.headers:  # a script needs an error to show
        return RedirectResponse(f"{LOGIN_PATH}?{urlencode({'next': _requested_page(request)})}", 303)
    raise RefusedError(401, Problem("request.signed_out"))


def _requested_page(request: Request) -> str:
    """The page that was asked for, without any token."""
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def _is_static(request: Request) -> bool:
    return bool(request.scope["path"].startswith(f"{STATIC_PATH}/"))
