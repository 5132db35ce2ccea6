"""Turning a failed request into its response: JSON under /api, and a page elsewhere."""

import logging

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from kontier.domain.problems import Problem, StoreError
from kontier.web.errors import Failure, failure_of
from kontier.web.pages.rendering import error_page
from kontier.web.site import is_api_request, visitor_of


def error_response(request: Request, error: Exception) -> Response:
    """The response to a request that raised this error."""
    failure, visitor = failure_of(error), visitor_of(request)
    if isinstance(error, StoreError) and not (visitor and visitor.admin):
        # The problem names the server's paths and database, which only admins may see.
        logging.getLogger(__name__).warning("%s", error)
        failure = Failure(failure.status, Problem("server.books_unreachable"))
    if is_api_request(request):
        response = Response(msgspec.json.encode(failure), failure.status, media_type="application/json")
    else:
        response = error_page(request, failure.error, failure.status)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response
