"""Signing in and out, where the server has named users."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from starlette.exceptions import HTTPException

from kontier.books.clients.users import THROTTLE_WINDOW, SignInError, ThrottledError, Users
from kontier.web.pages.rendering import render
from kontier.web.security.gates import UserGate
from kontier.web.security.guard import LOGIN
from kontier.web.security.sessions import cookie_name, enter, leave
from kontier.web.site import site_of

router = APIRouter()


async def _users(request: Request) -> Users:
    gate = site_of(request).gate
    if not isinstance(gate, UserGate):
        raise HTTPException(404)
    return gate.users


NamedUsers = Annotated[Users, Depends(_users)]


@router.get(LOGIN)
def login(request: Request, _: NamedUsers, target: Annotated[str, Query(alias="next")] = "/") -> Response:
    """The form."""
    return render(request, "login.html", target=target, name="", problem=None)


@router.post(LOGIN)
def sign_in(
    request: Request,
    users: NamedUsers,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    target: Annotated[str, Form()] = "/",
) -> Response:
    """There is no session to tie a CSRF token to yet; the guard has refused forms from other sites."""
    try:
        return enter(
            request, users.sign_in(name, password, request.client.host if request.client else ""), target
        )
    except (SignInError, ThrottledError) as error:
        throttled = isinstance(error, ThrottledError)
        response = render(
            request, "login.html", 429 if throttled else 401, target=target, name=name, problem=error.problem
        )
        if throttled:
            response.headers["retry-after"] = str(THROTTLE_WINDOW.seconds)
        return response


@router.post("/logout")
def sign_out(request: Request, users: NamedUsers) -> Response:
    """End the session on every server."""
    users.sign_out(request.cookies.get(cookie_name(request), ""))
    return leave(request, LOGIN)
