"""Under which names the server answers, and whose pages may send it requests."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from kontier.domain.problems import InputError

LOOPBACK = "127.0.0.1"
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class Address:
    """`host` is what the server listens on, and `url` what people type, where that is something else."""

    host: str = LOOPBACK
    url: str = ""

    def __post_init__(self) -> None:
        if self.url and not self.origin:
            raise InputError(
                f'"{self.url}" is not a site\'s address.', "Write it like https://kontier.example.org"
            )

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach the server."""
        return not self.url and is_loopback(self.host)

    @property
    def is_encrypted(self) -> bool:
        return self.origin.startswith("https:")

    @cached_property
    def origin(self) -> str:
        """The `url` as a browser sends it."""
        scheme, _, rest = self.url.lower().removesuffix("/").partition("://")
        if scheme not in _DEFAULT_PORTS or not _name_in(rest):
            return ""
        return f"{scheme}://{rest.removesuffix(_DEFAULT_PORTS[scheme])}"

    def answers_to(self, host_header: str) -> bool:
        """Any other name may be a stranger's, pointed at this machine to read its pages (DNS rebinding)."""
        name = _name_in(host_header)
        if is_loopback(name) or name in self._names:
            return True
        return not is_loopback(self.host) and _as_number(name) is not None

    def is_own(self, origin: str, host_header: str) -> bool:
        """Whether a request comes from one of this server's pages."""
        if self.origin and _name_in(host_header) == urlsplit(self.origin).hostname:
            return origin == self.origin
        return origin in (self.origin or None, f"http://{host_header}", f"https://{host_header}")

    @cached_property
    def _names(self) -> set[str]:
        names = {urlsplit(self.origin).hostname or ""}
        if not is_loopback(self.host):
            names |= {self.host.lower(), socket.gethostname().lower()}
        return names - {""}


def is_loopback(host: str) -> bool:
    """Whether a name or number can only mean this machine."""
    number = _as_number(host)
    return host.lower() == "localhost" if number is None else number.is_loopback


def _as_number(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _name_in(authority: str) -> str:
    """The name in `name[:port]`, or nothing where it has any other form."""
    try:
        parts = urlsplit(f"//{authority}")
        plain = parts.netloc == authority and "@" not in authority and parts.port != 0
    except ValueError:
        return ""
    return (parts.hostname or "") if plain else ""
