"""The session's cookie, and the check that a form was made by this server."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kontier.web.errors import RefusedError
from kontier.web.security.gates import same
from kontier.web.security.limits import FORM_LIMITS
from kontier.web.site import site_of, visitor_of

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


def cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, so two servers on one machine need two names."""
    if site_of(request).address.is_encrypted:
        return "__Host-kontier"
    return f"kontier-{request.url.port or 80}"


def enter(request: Request, session: str, target: str) -> Response:
    """Hand the browser its session, and send it on to a page of this site."""
    is_here = target.startswith("/") and not target.startswith("//") and "\\" not in target
    response = RedirectResponse(target if is_here and target.isprintable() else "/", 303)
    secure = site_of(request).address.is_encrypted or request.url.scheme == "https"
    response.set_cookie(cookie_name(request), session, httponly=True, samesite="lax", secure=secure)
    return response


def leave(request: Request, target: str) -> Response:
    """Take the session from the browser."""
    response = RedirectResponse(target, 303)
    response.delete_cookie(cookie_name(request), secure=site_of(request).address.is_encrypted)
    return response


async def check_csrf(request: Request) -> None:
    """Refuse a change that a browser sends without its session's CSRF token."""
    visitor = visitor_of(request)
    if request.method in SAFE_METHODS or not visitor or not visitor.csrf:
        return
    given = request.headers.get("x-csrf-token") or (await request.form(**FORM_LIMITS)).get("csrf")
    if not isinstance(given, str) or not same(given, visitor.csrf):
        raise RefusedError(403, "This page is out of date.", "Load it again, then repeat the step.")
