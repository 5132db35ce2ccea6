"""The named users of a server, and the sessions and API tokens that identify them."""

import datetime
from dataclasses import dataclass
from enum import StrEnum


class CredentialKind(StrEnum):
    """The kind of secret that identifies a user: a browser's session, or an API token."""

    SESSION = "session"
    TOKEN = "token"


@dataclass(frozen=True, slots=True)
class User:
    """A named user. An `admin` works on every client and may create more; others only on their `clients`."""

    name: str
    admin: bool = False
    clients: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Credential:
    """A session or an API token, without its secret. Only tokens have a `label`."""

    user: str
    kind: CredentialKind
    label: str
    created: datetime.datetime
    expires: datetime.datetime | None
