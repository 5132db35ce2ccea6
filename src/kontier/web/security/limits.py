"""Limits on the size of a request's body and on the parts of a form."""

from typing import TypedDict

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message, Receive

from kontier.books.importing.input_limits import FILE_BYTES, MEGABYTE
from kontier.domain.problems import Problem
from kontier.web.errors import RefusedError

UPLOAD_BYTES = FILE_BYTES + 20 * MEGABYTE  # the largest file, with room for the form around it
BODY_BYTES = 16 * MEGABYTE
SIGN_IN_BYTES = 8 * 1024


class _FormLimits(TypedDict, total=False):
    max_files: int
    max_fields: int
    max_part_size: int


FORM_LIMITS = _FormLimits(max_files=50_000, max_fields=20_000, max_part_size=MEGABYTE)


def size_limited_receive(request: Request, *, authenticated: bool) -> Receive:
    """An ASGI `receive` that refuses a body once it passes its limit, whatever length it declared."""
    is_upload = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    limit = SIGN_IN_BYTES if not authenticated else UPLOAD_BYTES if is_upload else BODY_BYTES
    declared_length = request.headers.get("content-length", "")
    if declared_length.isdecimal() and int(declared_length) > limit:
        raise _too_large(limit)
    received_bytes = 0

    async def receive() -> Message:
        nonlocal received_bytes
        message = await request.receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > limit:
            raise _too_large(limit)
        return message

    return receive


def _too_large(limit: int) -> HTTPException:
    if limit >= MEGABYTE:
        return RefusedError(413, Problem("request.too_large", megabytes=limit // MEGABYTE))
    return RefusedError(413, Problem("request.sign_in_too_large", kilobytes=limit // 1024))
