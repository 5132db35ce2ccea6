"""Every failure in one shape: JSON under /api, a page elsewhere."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from kontier.domain.problems import ConflictError, KontierError, NotFoundError, Problem, StoreError

UNEXPECTED = Problem("Something went wrong inside Kontier.", "The server's log has the details.")

_STATUSES: Mapping[type[KontierError], int] = {NotFoundError: 404, ConflictError: 409, StoreError: 503}
_PLAIN = {404: "There is nothing at this address.", 405: "This address does not take this method."}


@dataclass(frozen=True, slots=True)
class Failure:
    """The body of every answer with a status from 400 on."""

    status: int
    error: Problem


class RefusedError(HTTPException):
    """The request itself cannot be taken, whatever the books hold."""

    def __init__(
        self, status: int, cause: str, remedy: str = "", headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, cause, headers)
        self.problem = Problem(cause, remedy)


def is_api(request: Request) -> bool:
    """Whether the sender expects JSON."""
    return bool(request.scope["path"].split("/")[1:2] == ["api"])


def status_of(error: KontierError) -> int:
    """The HTTP status for an error of the books."""
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def answer(request: Request, error: Exception) -> Response:
    """The answer to a request that failed."""
    status, problem = _explain(error)
    if isinstance(error, StoreError) and not getattr(request.scope.get("visitor"), "admin", False):
        logging.getLogger(__name__).warning("%s", error)  # it names the server's paths and database
        problem = Problem("The books cannot be reached.", "Tell whoever runs Kontier.")
    if is_api(request):
        response = Response(
            msgspec.json.encode(Failure(status, problem)), status, media_type="application/json"
        )
    else:
        from kontier.web.pages.rendering import error_page  # the pages raise this module's errors

        response = error_page(request, problem, status)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _explain(error: Exception) -> tuple[int, Problem]:
    match error:
        case KontierError():
            return status_of(error), error.problem
        case RefusedError():
            return error.status_code, error.problem
        case HTTPException():
            return error.status_code, Problem(_PLAIN.get(error.status_code) or _sentence(error.detail))
        case ClientDisconnect():
            return 400, Problem("The request broke off.")
        case RequestValidationError():
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])).encode(errors="replace").decode()
            return 422, Problem(_sentence(first["msg"]), place=place)
    return 500, UNEXPECTED


def _sentence(text: str) -> str:
    return text.encode(errors="replace").decode().rstrip(".") + "."
