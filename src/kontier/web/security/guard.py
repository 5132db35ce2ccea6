"""The checks that every request passes before any route sees it, and the headers of every answer."""

from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kontier.domain.problems import KontierError
from kontier.i18n.localizer import activate
from kontier.store.users import KeyKind
from kontier.web.errors import RefusedError, answer, is_api
from kontier.web.pages.local import local_of
from kontier.web.security.gates import LinkGate, UserGate, Visitor
from kontier.web.security.limits import capped
from kontier.web.security.sessions import SAFE_METHODS, cookie_name, enter
from kontier.web.site import site_of

LOGIN = "/login"
STATIC = "/static"
HEALTH = "/api/health"

_HEADERS = {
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
    """Whatever is not named here as public needs a visitor, so that no new route is open by mistake."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        activate(local_of(request))
        send = _with_headers(request, send)
        try:
            _check_sender(request)
            handler = await _admit(request) or self._app
            receive = capped(request, known="visitor" in scope)
        except (KontierError, RefusedError) as error:
            handler = await run_in_threadpool(answer, request, error)
        return await handler(scope, receive, send)


def secure(request: Request, headers: MutableHeaders) -> None:
    """Add the security headers that an answer has not set for itself."""
    for name, value in _HEADERS.items():
        headers.setdefault(name, value)
    headers.setdefault("cache-control", "no-cache" if _is_static(request) else "no-store")
    if site_of(request).address.is_encrypted:
        headers.setdefault("strict-transport-security", "max-age=31536000")


def _with_headers(request: Request, send: Send) -> Send:
    async def send_secured(message: Message) -> None:
        if message["type"] == "http.response.start":
            secure(request, MutableHeaders(scope=message))
        await send(message)

    return send_secured


def _check_sender(request: Request) -> None:
    address, host = site_of(request).address, request.headers.get("host", "")
    if not address.answers_to(host):
        remedy = "Use the address that Kontier printed when it started."
        raise RefusedError(400, "The server does not answer to this host name.", remedy)
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site", "none")
    is_link = request.method in SAFE_METHODS and request.headers.get("sec-fetch-dest") == "document"
    if (origin is not None and not address.is_own(origin, host)) or (
        site not in ("same-origin", "none") and not is_link
    ):
        raise RefusedError(403, "The request came from another site.", "Work in Kontier's own pages.")


async def _admit(request: Request) -> Response | None:
    """Note the visitor and return nothing, or answer in the route's place."""
    gate, path = site_of(request).gate, request.scope["path"]
    if _is_static(request) or path == HEALTH or (path == LOGIN and isinstance(gate, UserGate)):
        return None
    visitor = await _identify(request)
    if isinstance(gate, LinkGate) and request.method == "GET" and not is_api(request):
        token = request.query_params.get("token")
        session = token and (gate.exchange(token) or (visitor and request.cookies.get(cookie_name(request))))
        if session:
            return enter(request, session, _target(request))
    if visitor:
        request.scope["visitor"] = visitor
        return None
    return _turn_away(request)


async def _identify(request: Request) -> Visitor | None:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    kind = KeyKind.TOKEN if scheme.lower() == "bearer" else KeyKind.SESSION
    secret = secret.strip() if kind is KeyKind.TOKEN else request.cookies.get(cookie_name(request), "")
    gate = site_of(request).gate
    if isinstance(gate, LinkGate):
        return gate.visitor(secret, kind)
    return await run_in_threadpool(gate.visitor, secret, kind) if secret else None


def _turn_away(request: Request) -> Response:
    if is_api(request):
        remedy = "Send a token in the header Authorization: Bearer <token>."
        raise RefusedError(401, "The token is missing or not valid.", remedy, {"www-authenticate": "Bearer"})
    if isinstance(site_of(request).gate, LinkGate):
        raise RefusedError(
            401,
            "This page needs the link with its token.",
            "Open the link that Kontier printed when it started.",
        )
    if request.method == "GET" and "x-part" not in request.headers:  # a script needs an error to show
        return RedirectResponse(f"{LOGIN}?{urlencode({'next': _target(request)})}", 303)
    raise RefusedError(401, "You are signed out.", "Load the page again and sign in.")


def _target(request: Request) -> str:
    """The page that was asked for, without any token."""
    query = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def _is_static(request: Request) -> bool:
    return bool(request.scope["path"].startswith(f"{STATIC}/"))
