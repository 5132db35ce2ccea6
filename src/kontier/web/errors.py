"""The server's own errors, and the status and problem that describe any failed request."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from kontier.domain.problems import ConflictError, KontierError, NotFoundError, Problem, StoreError
from kontier.i18n.messages import Message

UNEXPECTED = Problem("server.internal_error")

_STATUSES: Mapping[type[KontierError], int] = {NotFoundError: 404, ConflictError: 409, StoreError: 503}


@dataclass(frozen=True, slots=True)
class Failure:
    """The body of every response with a status from 400 on."""

    status: int
    error: Problem


class RefusedError(HTTPException):
    """The server refuses the request itself, whatever the books hold."""

    def __init__(self, status: int, problem: Problem, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, problem.code, headers)
        self.problem = problem


def status_of(error: KontierError) -> int:
    """The HTTP status for an error that a use case raised."""
    return next((status for error_type, status in _STATUSES.items() if isinstance(error, error_type)), 422)


def failure_of(error: Exception) -> Failure:
    """The status and problem for any exception. An unforeseen one gives no details away."""
    match error:
        case KontierError():
            return Failure(status_of(error), error.problem)
        case RefusedError():
            return Failure(error.status_code, error.problem)
        case HTTPException(status_code=404):
            return Failure(404, Problem("request.unknown_address"))
        case HTTPException(status_code=405):
            return Failure(405, Problem("request.method_not_allowed"))
        case HTTPException():
            return Failure(
                error.status_code, Problem("request.unreadable", detail=_as_sentence(error.detail))
            )
        case ClientDisconnect():
            return Failure(400, Problem("request.interrupted"))
        case RequestValidationError():
            violation = error.errors()[0]
            path = _without_surrogates(".".join(map(str, violation["loc"])))
            return Failure(
                422, _validation_problem(violation).at(location=Message("request.field", path=path))
            )
    return Failure(500, UNEXPECTED)


def _validation_problem(violation: Mapping[str, Any]) -> Problem:
    """The problem for one of pydantic's errors. The rarer ones keep its name and its English as details."""
    match violation:
        case {"type": "missing"}:
            return Problem("request.missing_field")
        case {"type": "extra_forbidden"}:
            return Problem("request.unknown_field")
        case {"type": "greater_than_equal", "ctx": {"ge": minimum}}:
            return Problem("request.value_too_small", minimum=minimum)
        case {"type": "less_than_equal", "ctx": {"le": maximum}}:
            return Problem("request.value_too_large", maximum=maximum)
        case {"type": "string_too_long", "ctx": {"max_length": maximum}}:
            return Problem("request.text_too_long", maximum=maximum)
        case {"type": "json_invalid"}:
            return Problem("request.invalid_json")
    return Problem("request.invalid_value", check=violation["type"], detail=_as_sentence(violation["msg"]))


def _as_sentence(text: str) -> str:
    return _without_surrogates(text).rstrip(".") + "."


def _without_surrogates(text: str) -> str:
    """The text without lone surrogates, which JSON input can hold and UTF-8 output cannot."""
    return text.encode(errors="replace").decode()
