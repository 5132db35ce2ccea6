"""The host names that the server answers to, and the origins whose pages may send it requests."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from kontier.domain.problems import InputError

LOOPBACK = "127.0.0.1"
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class ServerAddress:
    """The `host` that a server listens on and, behind a proxy, the `url` that people type."""

    host: str = LOOPBACK
    url: str = ""

    def __post_init__(self) -> None:
        if self.url and not self.origin:
            raise InputError("server.invalid_url", url=self.url)

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach the server."""
        return not self.url and is_loopback(self.host)

    @property
    def is_encrypted(self) -> bool:
        """Whether people reach the server by HTTPS."""
        return self.origin.startswith("https:")

    @cached_property
    def origin(self) -> str:
        """The `url` as a browser sends it in the Origin header, or "" if there is no valid one."""
        scheme, _, rest = self.url.lower().removesuffix("/").partition("://")
        if scheme not in _DEFAULT_PORTS or not _host_name_in(rest):
            return ""
        return f"{scheme}://{rest.removesuffix(_DEFAULT_PORTS[scheme])}"

    def answers_to(self, host_header: str) -> bool:
        """Whether a request's Host header names this server.

        Any other name may be a stranger's, pointed at this machine to read its pages (DNS rebinding).
        """
        name = _host_name_in(host_header)
        if is_loopback(name) or name in self._host_names:
            return True
        return not is_loopback(self.host) and _parse_ip_address(name) is not None

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        """Whether a request comes from one of this server's pages."""
        if self.origin and _host_name_in(host_header) == urlsplit(self.origin).hostname:
            return origin == self.origin
        return origin in (self.origin or None, f"http://{host_header}", f"https://{host_header}")

    @cached_property
    def _host_names(self) -> set[str]:
        names = {urlsplit(self.origin).hostname or ""}
        if not is_loopback(self.host):
            names |= {self.host.lower(), socket.gethostname().lower()}
        return names - {""}


def is_loopback(host: str) -> bool:
    """Whether a host name or IP address can only mean this machine."""
    address = _parse_ip_address(host)
    return host.lower() == "localhost" if address is None else address.is_loopback


def _parse_ip_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _host_name_in(authority: str) -> str:
    """The name in `name[:port]`, or "" if the text has any other form."""
    try:
        parts = urlsplit(f"//{authority}")
        is_plain = parts.netloc == authority and "@" not in authority and parts.port != 0
    except ValueError:
        return ""
    return (parts.hostname or "") if is_plain else ""
