"""A real server on a free loopback port, in a thread of the test's process."""

import re
import ssl
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from kontier.web.app import create_app
from kontier.web.server import Server

TOKEN = "a-token-for-tests-only"
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares each client the loading of all certificates


@dataclass
class RunningServer:
    """A server that a test has started."""

    app: object
    url: str

    @property
    def link(self):
        return f"{self.url}/?token={TOKEN}"

    @property
    def default_client(self):
        return self.app.state.site.clients.directory.default_client

    def http(self, token=TOKEN, client=None):
        """Sends an API token, or with None, nothing. With a `client`, addresses are those of its API."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        base = f"{self.url}/api/clients/{client}" if client else self.url
        return httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False, verify=_NO_TLS)


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refusal(response, status):
    """The cause of an error, which must have the API's one shape."""
    body = ok(response, status)
    assert body.keys() == {"status", "error"} and body["status"] == status
    assert body["error"].keys() == {"code", "arguments", "cause", "remedy", "file", "place", "location"}
    return body["error"]["cause"]


def upload(*sources):
    return [("files", (source.name, source.content)) for source in sources]


def csrf_in(page):
    return re.search(r'name="csrf" content="(\w+)"', page.text).group(1)


@contextmanager
def serving(location, **options):
    """Run a server for the duration of a `with` block."""
    app = create_app(location, **{"token": TOKEN, "user": "tester", **options})
    server = Server(app, 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield RunningServer(app, f"http://127.0.0.1:{server.port}")
    finally:
        server.stop()
        thread.join()
