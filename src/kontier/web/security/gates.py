"""The two ways in: the link that `kontier serve` prints, or a named user's password and tokens."""

import hashlib
import secrets
from dataclasses import dataclass

from kontier.books.clients.users import Users
from kontier.store.users import KeyKind


@dataclass(frozen=True, slots=True)
class Visitor:
    """Who sent a request.

    An `admin` works on every client and may create more; others have their `clients`. `csrf` is what forms
    must send back, and is empty for an API token, which no browser sends by itself. `signed_in` tells a named
    user's session.
    """

    name: str
    admin: bool
    clients: tuple[str, ...] = ()
    csrf: str = ""
    signed_in: bool = False

    def may_use(self, client: str) -> bool:
        return self.admin or client in self.clients


class LinkGate:
    """One person at this machine, known by a token that lasts as long as the server."""

    def __init__(self, user: str, token: str = "") -> None:
        self.token = token or secrets.token_urlsafe(32)
        self._user = user
        self._session = secrets.token_urlsafe(32)
        self._single_use: set[str] = set()

    def single_use_token(self) -> str:
        """A token for starting the browser, whose command line the machine's other users can read."""
        token = secrets.token_urlsafe(32)
        self._single_use.add(token)
        return token

    def exchange(self, token: str) -> str | None:
        """The session's secret for a link's token."""
        for known in (self.token, *self._single_use):
            if same(token, known):
                self._single_use.discard(known)
                return self._session
        return None

    def visitor(self, secret: str, kind: KeyKind) -> Visitor | None:
        if not same(secret, self.token if kind is KeyKind.TOKEN else self._session):
            return None
        return Visitor(self._user, admin=True, csrf=_csrf(secret, kind))


class UserGate:
    """Named users."""

    def __init__(self, users: Users) -> None:
        self.users = users

    def visitor(self, secret: str, kind: KeyKind) -> Visitor | None:
        if user := self.users.holder(secret, kind):
            return Visitor(user.name, user.admin, user.clients, _csrf(secret, kind), kind is KeyKind.SESSION)
        return None


Gate = LinkGate | UserGate


def same(given: str, secret: str) -> bool:
    """Whether two texts are equal, in a time that betrays nothing of the secret."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _csrf(secret: str, kind: KeyKind) -> str:
    """Derived from the session, so that every server agrees on it without a shared key."""
    return hashlib.sha256(f"csrf {secret}".encode()).hexdigest() if kind is KeyKind.SESSION else ""
