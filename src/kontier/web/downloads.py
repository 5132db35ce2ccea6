"""Handing files to the browser, so that nothing in them can act as one of our pages."""

import re
from urllib.parse import quote

from starlette.responses import Response

from kontier import Source

# By content, never by name. SVG, HTML and XML can carry script, and so are never shown.
_SHOWN = {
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


def media_type(source: Source) -> str | None:
    """The file's type, if a browser can show it safely."""
    return next((kind for kind, start in _SHOWN.items() if start.match(source.content)), None)


def shown(source: Source) -> Response:
    """A PDF or an image for our own pages to frame, and anything else as a download."""
    if not (kind := media_type(source)):
        return download(source)
    headers = {
        "content-disposition": _disposition("inline", source.name),
        "content-security-policy": _VIEWER_POLICY,
    }
    return Response(source.content, media_type=kind, headers=headers)


def download(source: Source) -> Response:
    """A file to be saved."""
    return Response(source.content, headers=saved(source.name))


def saved(name: str) -> dict[str, str]:
    """The headers that make a browser save an answer under this name."""
    return {
        "content-type": "application/octet-stream",
        "content-disposition": _disposition("attachment", name),
        "content-security-policy": "default-src 'none'; frame-ancestors 'self'; sandbox allow-downloads",
    }


def _disposition(how: str, path: str) -> str:
    name = re.split(r"[/\\]", path)[-1] or "file"
    plain = re.sub(r"[^A-Za-z0-9._ -]", "_", name)
    return f"{how}; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
