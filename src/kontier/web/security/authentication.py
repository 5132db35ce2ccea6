"""Identifying who sent a request: by the link that `kontier serve` prints, or as a named user."""

import hashlib
import secrets
from dataclasses import dataclass

from kontier.books.clients.users import Users
from kontier.domain.users import CredentialKind


@dataclass(frozen=True, slots=True)
class Visitor:
    """The person or script that sent a request, with their rights.

    An `admin` works on every client and may create more; others only on their `clients`. `csrf` is the token
    that forms must send back. It is empty for an API token, which no browser sends by itself. `signed_in` is
    true for a named user's browser session.
    """

    name: str
    admin: bool
    clients: tuple[str, ...] = ()
    csrf: str = ""
    signed_in: bool = False

    def may_use(self, client: str) -> bool:
        """Whether the visitor has access to the client with this name."""
        return self.admin or client in self.clients


class LinkAuthenticator:
    """Authenticates one person at this machine, by a link's token that lasts as long as the server."""

    def __init__(self, user: str, token: str = "") -> None:
        self.token = token or secrets.token_urlsafe(32)
        self._user = user
        self._session_secret = secrets.token_urlsafe(32)
        self._single_use_tokens: set[str] = set()

    def issue_single_use_token(self) -> str:
        """Make a token for starting the browser, whose command line the machine's other users can read."""
        token = secrets.token_urlsafe(32)
        self._single_use_tokens.add(token)
        return token

    def exchange_for_session(self, token: str) -> str | None:
        """Return the session's secret if a link's token is valid. This uses up a single-use token."""
        for valid_token in (self.token, *self._single_use_tokens):
            if matches_secret(token, valid_token):
                self._single_use_tokens.discard(valid_token)
                return self._session_secret
        return None

    def authenticate(self, secret: str, kind: CredentialKind) -> Visitor | None:
        """The visitor, if the secret is the link's token or its session."""
        if not matches_secret(secret, self.token if kind is CredentialKind.TOKEN else self._session_secret):
            return None
        return Visitor(self._user, admin=True, csrf=_csrf_token(secret, kind))


class UserAuthenticator:
    """Authenticates named users, by their sessions and API tokens."""

    def __init__(self, users: Users) -> None:
        self.users = users

    def authenticate(self, secret: str, kind: CredentialKind) -> Visitor | None:
        """The visitor, if the secret is a user's valid session or token."""
        if user := self.users.authenticate(secret, kind):
            signed_in = kind is CredentialKind.SESSION
            return Visitor(user.name, user.admin, user.clients, _csrf_token(secret, kind), signed_in)
        return None


Authenticator = LinkAuthenticator | UserAuthenticator


def matches_secret(given: str, secret: str) -> bool:
    """Whether two texts are equal. Comparing takes constant time, which betrays nothing of the secret."""
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _csrf_token(secret: str, kind: CredentialKind) -> str:
    """A session's CSRF token. It is derived from the secret, so that servers agree without a shared key."""
    return hashlib.sha256(f"csrf {secret}".encode()).hexdigest() if kind is CredentialKind.SESSION else ""
