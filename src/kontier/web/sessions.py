"""The browser's session cookie, and the check against cross-site request forgery (CSRF)."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kontier.domain.problems import Problem
from kontier.web.errors import RefusedError
from kontier.web.security.authentication import matches_secret
from kontier.web.security.limits import FORM_LIMITS
from kontier.web.site import site_of, visitor_of

LOGIN_PATH = "/login"
SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})


def cookie_name(request: Request) -> str:
    """The session cookie's name. It includes the port, since browsers share cookies among a host's ports."""
    if site_of(request).address.is_encrypted:
        return "__Host-kontier"
    return f"kontier-{request.url.port or 80}"


def redirect_with_session(request: Request, session: str, target: str) -> Response:
    """Set the session cookie, and redirect to `target` if that is a page of this site."""
    is_local_path = target.startswith("/") and not target.startswith("//") and "\\" not in target
    response = RedirectResponse(target if is_local_path and target.isprintable() else "/", 303)
    secure = site_of(request).address.is_encrypted or request.url.scheme == "https"
    response.set_cookie(cookie_name(request), session, httponly=True, samesite="lax", secure=secure)
    return response


def redirect_without_session(request: Request, target: str) -> Response:
    """Delete the session cookie, and redirect to `target`."""
    response = RedirectResponse(target, 303)
    response.delete_cookie(cookie_name(request), secure=site_of(request).address.is_encrypted)
    return response


async def check_csrf(request: Request) -> None:
    """Refuse a change that a browser sends without its session's CSRF token."""
    visitor = visitor_of(request)
    if request.method in SAFE_METHODS or not visitor or not visitor.csrf:
        return
    sent_token = request.headers.get("x-csrf-token") or (await request.form(**FORM_LIMITS)).get("csrf")
    if not isinstance(sent_token, str) or not matches_secret(sent_token, visitor.csrf):
        raise RefusedError(403, Problem("request.invalid_csrf_token"))
