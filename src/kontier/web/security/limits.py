"""How much one request may bring."""

from typing import TypedDict

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message, Receive

from kontier.formats.limits import FILE_BYTES, MEGABYTE
from kontier.web.errors import RefusedError

UPLOAD_BYTES = FILE_BYTES + 20 * MEGABYTE  # the largest file, with room for the form around it
BODY_BYTES = 16 * MEGABYTE
SIGN_IN_BYTES = 8 * 1024


class _FormLimits(TypedDict, total=False):
    max_files: int
    max_fields: int
    max_part_size: int


FORM_LIMITS = _FormLimits(max_files=50_000, max_fields=20_000, max_part_size=MEGABYTE)


def capped(request: Request, *, known: bool) -> Receive:
    """The request's body, refused once it passes its limit, whether or not it declared a length."""
    is_upload = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    limit = SIGN_IN_BYTES if not known else UPLOAD_BYTES if is_upload else BODY_BYTES
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise _too_large(limit)
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise _too_large(limit)
        return message

    return receive


def _too_large(limit: int) -> HTTPException:
    size = f"{limit // MEGABYTE:,} MB" if limit >= MEGABYTE else f"{limit // 1024} kB"
    return RefusedError(413, f"The request is larger than the limit of {size}.", "Send it in smaller parts.")
