"""What the tabs have in common."""

from urllib.parse import urlsplit

from fastapi import Request, Response

from kontier.web.clients import Client
from kontier.web.dependencies import CLIENT_PATH
from kontier.web.pages.rendering import redirect

PREFIX = CLIENT_PATH + "/knowledge"


def back(request: Request, client: Client, tab: str, notice: str) -> Response:
    """Return to a tab after a change, with the search and the page that it showed."""
    path, came_from = f"{client.url}/knowledge{tab}", urlsplit(request.headers.get("referer", ""))
    same = came_from.path == path and came_from.query
    return redirect(request, f"{path}?{came_from.query}" if same else path, notice)
