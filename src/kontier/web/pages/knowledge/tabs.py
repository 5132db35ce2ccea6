"""The URL prefix of the Knowledge tabs, and the redirect back to a tab after a change."""

from urllib.parse import urlsplit

from fastapi import Request, Response

from kontier.web.clients import Client
from kontier.web.dependencies import CLIENT_PATH
from kontier.web.pages.rendering import redirect

PREFIX = CLIENT_PATH + "/knowledge"


def redirect_to_tab(request: Request, client: Client, tab: str, notice: str) -> Response:
    """Return to a tab after a change, with the search and the page that it showed."""
    path, referrer = f"{client.url}/knowledge{tab}", urlsplit(request.headers.get("referer", ""))
    keeps_query = referrer.path == path and referrer.query
    return redirect(request, f"{path}?{referrer.query}" if keeps_query else path, notice)
