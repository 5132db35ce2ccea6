"""Responses that hand a file to the browser, such that nothing in it can act as one of our pages."""

import re
from urllib.parse import quote

from starlette.responses import Response

from kontier import Source

# Files are recognised by their first bytes, never by name.
# SVG, HTML and XML can carry script, and so are never shown.
_INLINE_SIGNATURES = {
    "application/pdf": re.compile(rb"\s{0,64}%PDF-"),
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
# The browsers' own viewers need their styles and their plug-in, and refuse to start in a sandbox.
_VIEWER_POLICY = (
    "default-src 'none'; img-src 'self'; object-src 'self'; frame-src 'self'; style-src 'unsafe-inline'; "
    "frame-ancestors 'self'"
)


def inline_media_type(source: Source) -> str | None:
    """The file's type, if a browser can show it safely."""
    return next(
        (mime_type for mime_type, signature in _INLINE_SIGNATURES.items() if signature.match(source.content)),
        None,
    )


def show_or_download(source: Source) -> Response:
    """A response that shows a PDF or an image within our own pages, and downloads any other file."""
    if not (mime_type := inline_media_type(source)):
        return download(source)
    headers = {
        "content-disposition": _content_disposition("inline", source.name),
        "content-security-policy": _VIEWER_POLICY,
    }
    return Response(source.content, media_type=mime_type, headers=headers)


def download(source: Source) -> Response:
    """A response that makes the browser save the file."""
    return Response(source.content, headers=download_headers(source.name))


def download_headers(name: str) -> dict[str, str]:
    """The headers that make a browser save a response under this name."""
    return {
        "content-type": "application/octet-stream",
        "content-disposition": _content_disposition("attachment", name),
        "content-security-policy": "default-src 'none'; frame-ancestors 'self'; sandbox allow-downloads",
    }


def _content_disposition(disposition: str, path: str) -> str:
    name = re.split(r"[/\\]", path)[-1] or "file"
    ascii_name = re.sub(r"[^A-Za-z0-9._ -]", "_", name)
    return (
        f"{disposition}; filename=\"{ascii_name}\"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    )
