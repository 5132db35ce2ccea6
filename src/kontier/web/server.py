"""Running the application on a port."""

import errno
import os
import socket

import uvicorn
from fastapi import FastAPI

from kontier.domain.problems import InputError
from kontier.web.security.addresses import LOOPBACK

DEFAULT_PORT = 8250
_PORTS_TO_TRY = 20


class Server:
    """A server that holds its port from the start, so that a browser opened before `run` waits its turn.

    Without a `port` it takes the first free one from the default on, and with 0 any free one.
    """

    def __init__(self, app: FastAPI, port: int | None = None, proxy: str = LOOPBACK) -> None:
        address = app.state.site.address
        self._socket = _listen(address.host, port)
        self.port: int = self._socket.getsockname()[1]
        name = socket.gethostname() if address.host in ("0.0.0.0", "::") else address.host
        self.url: str = address.origin or f"http://{f'[{name}]' if ':' in name else name}:{self.port}"
        config = uvicorn.Config(
            app,
            access_log=False,  # addresses hold the link's token and what people search for
            log_level="warning",
            server_header=False,
            ws="none",
            proxy_headers=bool(address.url),
            forwarded_allow_ips=proxy,
            timeout_graceful_shutdown=5,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until interrupted or stopped."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        """End `run` from another thread."""
        self._server.should_exit = True


def _listen(host: str, port: int | None) -> socket.socket:
    """Open a listening socket on this port, or without one on the first free port from the default on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate_port in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY) if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate_port), family=family, backlog=512)
        except OSError as error:
            failure = error
        else:
            # Inherited by each connection. Without it, a response's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    if failure.errno == errno.EADDRINUSE:
        raise InputError("server.port_in_use", port=candidate_port)
    if failure.errno and failure.errno > 0:
        raise InputError(
            "server.cannot_listen", host=host, port=candidate_port, reason=os.strerror(failure.errno)
        )
    raise InputError("server.unknown_listen_host", host=host, port=candidate_port)
