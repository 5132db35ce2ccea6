"""Signing in and out, where the server has named users."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from starlette.exceptions import HTTPException

from kontier.books.clients.users import THROTTLE_WINDOW, SignInError, ThrottledError, Users
from kontier.web.pages.rendering import render
from kontier.web.security.authentication import UserAuthenticator
from kontier.web.sessions import LOGIN_PATH, cookie_name, redirect_with_session, redirect_without_session
from kontier.web.site import site_of

router = APIRouter()


async def _users(request: Request) -> Users:
    authenticator = site_of(request).authenticator
    if not isinstance(authenticator, UserAuthenticator):
        raise HTTPException(404)
    return authenticator.users


NamedUsers = Annotated[Users, Depends(_users)]


@router.get(LOGIN_PATH)
def show_sign_in_form(
    request: Request, _: NamedUsers, target: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    """The sign-in form. `target` is the page to go on to afterwards."""
    return render(request, "login.html", target=target, name="", problem=None)


@router.post(LOGIN_PATH)
def sign_in(
    request: Request,
    users: NamedUsers,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    target: Annotated[str, Form()] = "/",
) -> Response:
    """Check the name and password, and start a session.

    There is no session to tie a CSRF token to yet, but the guard has refused forms from other sites.
    """
    try:
        session = users.sign_in(name, password, request.client.host if request.client else "")
    except (SignInError, ThrottledError) as error:
        throttled = isinstance(error, ThrottledError)
        response = render(
            request, "login.html", 429 if throttled else 401, target=target, name=name, problem=error.problem
        )
        if throttled:
            response.headers["retry-after"] = str(THROTTLE_WINDOW.seconds)
        return response
    return redirect_with_session(request, session, target)


@router.post("/logout")
def sign_out(request: Request, users: NamedUsers) -> Response:
    """End the session on every server."""
    users.sign_out(request.cookies.get(cookie_name(request), ""))
    return redirect_without_session(request, LOGIN_PATH)
