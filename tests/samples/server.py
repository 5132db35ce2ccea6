"""A real server on a free loopback port, in a thread of the test's process."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from kontier.web.app import create_app
from kontier.web.server import Server

TOKEN = "a-token-for-tests-only"


@dataclass
class Running:
    app: object
    url: str

    @property
    def link(self):
        return f"{self.url}/?token={TOKEN}"

    def http(self, token=TOKEN, **options):
        """A client that sends an API token, or with None, nothing."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False, **options)


@contextmanager
def serving(place, **options):
    app = create_app(place, **{"token": TOKEN, "user": "tester", **options})
    server = Server(app, 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Running(app, f"http://127.0.0.1:{server.port}")
    finally:
        server.stop()
        thread.join()
