"""Named users: their passwords, rights, sessions and API tokens."""

import datetime
import hashlib
import re
import secrets
import threading
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection

from kontier.domain.problems import ConflictError, InputError, KontierError, NotFoundError
from kontier.store import users as stored
from kontier.store.client_registry import ClientRegistry
from kontier.store.tables.schema import now
from kontier.store.users import Key, KeyKind, User, UserStore

SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 256
SESSION = datetime.timedelta(hours=12)
THROTTLE_WINDOW = datetime.timedelta(minutes=15)
# Generous per name, so that someone at one address cannot lock a colleague out.
FAILURES_PER_NAME_AND_ADDRESS, FAILURES_PER_NAME, FAILURES_PER_ADDRESS = 5, 50, 100

_NAME = re.compile(r"\w[\w.@ -]{0,63}")
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MB


class SignInError(KontierError):
    """The name or the password is wrong."""


class ThrottledError(KontierError):
    """Too many sign-ins have failed."""


class Users:
    """The users of one folder or database. A change holds at once, on every server."""

    def __init__(self, place: ClientRegistry) -> None:
        self._place, self._store = place, UserStore(place.users)

    def list(self) -> Sequence[User]:
        """Everyone, by name."""
        if not self._store.exists():
            return []
        with self._store.reading() as connection:
            return stored.users(connection)

    def add(self, name: str, password: str, *, admin: bool = False, clients: Iterable[str] = ()) -> User:
        """Add a user. Letter case does not count in names."""
        if not _NAME.fullmatch(name := _plain(name)):
            raise InputError("This user name cannot be used.", "Use up to 64 letters, digits and . @ - _")
        user, hashed = User(name, admin, self._known(clients)), _hash(password)
        with self._store.writing() as connection:
            if stored.users(connection, name):
                raise ConflictError(f'There is a user "{name}" already.', "Choose another name.")
            stored.add(connection, name, hashed)
            stored.set_rights(connection, user)
        return user

    def remove(self, name: str) -> None:
        """Remove a user, whose sessions and tokens end at once. The trail keeps the name."""
        with self._store.writing() as connection:
            stored.remove(connection, _get(connection, name).name)

    def set_password(self, name: str, password: str) -> None:
        """Replace a password. This ends the user's sessions and lifts a block after failed sign-ins."""
        hashed = _hash(password)
        with self._store.writing() as connection:
            name = _get(connection, name).name
            stored.set_password_hash(connection, name, hashed)
            stored.forgive(connection, _digest(name))

    def grant(self, name: str, clients: Iterable[str] = (), *, admin: bool = False) -> User:
        """Let a user work on these clients too, or as an `admin` on all."""
        known = self._known(clients)
        with self._store.writing() as connection:
            user = _get(connection, name)
            stored.set_rights(connection, User(user.name, user.admin or admin, user.clients + known))
            return _get(connection, name)

    def revoke(self, name: str, clients: Iterable[str] = (), *, admin: bool = False) -> User:
        """Take these clients from a user, or the rights of an `admin`."""
        with self._store.writing() as connection:
            user = _get(connection, name)
            user = replace(user, admin=user.admin and not admin)
            for client in clients:
                if user.admin:
                    raise InputError(f"{user.name} is an admin and works on every client.", "Add --admin.")
                kept = tuple(each for each in user.clients if each.casefold() != client.casefold())
                if kept == user.clients:
                    raise NotFoundError(f'{user.name} has no access to a client "{client}".')
                user = replace(user, clients=kept)
            stored.set_rights(connection, user)
            return user

    def add_token(self, name: str, label: str, days: int | None = None) -> str:
        """A new API token with the user's rights. Only its hash is kept, so it cannot be shown again."""
        token = "kontier_" + secrets.token_urlsafe(32)
        expires = now() + datetime.timedelta(days) if days else None
        with self._store.writing() as connection:
            name = _get(connection, name).name
            if any((each.user, each.label) == (name, label) for each in stored.tokens(connection)):
                raise ConflictError(f'{name} has a token "{label}" already.', "Choose another label.")
            stored.add_key(connection, _digest(token), Key(name, KeyKind.TOKEN, label, now(), expires))
        return token

    def tokens(self) -> Sequence[Key]:
        """The API tokens in force."""
        if not self._store.exists():
            return []
        with self._store.reading() as connection:
            return stored.tokens(connection)

    def remove_token(self, name: str, label: str) -> None:
        """Withdraw an API token."""
        with self._store.writing() as connection:
            if not stored.remove_token(connection, _get(connection, name).name, label):
                raise NotFoundError(f'{name} has no token "{label}".', "`kontier users tokens` shows them.")

    def sign_in(self, name: str, password: str, address: str) -> str:
        """A new session's secret. An unknown name takes as long, and fails alike."""
        name, moment = _plain(name), now()
        here = f"{_digest(name)} at {address}"  # hashed, since people type their password into this field
        limits = {
            here: FAILURES_PER_NAME_AND_ADDRESS,
            _digest(name): FAILURES_PER_NAME,
            f"from {address}": FAILURES_PER_ADDRESS,
        }
        with self._store.writing() as connection:
            since = moment - THROTTLE_WINDOW
            if any(stored.attempts(connection, key, since) >= most for key, most in limits.items()):
                raise ThrottledError("Too many sign-ins have failed.", "Try again in 15 minutes.")
            stored.forget_attempts(connection, before=since)
            # Counted before the slow check, so that guesses sent at once cannot slip through.
            stored.note_attempt(connection, limits, moment)
            hashed = stored.password_hash(connection, name) if _NAME.fullmatch(name) else None
        if _matches(hashed or _decoy(), password):
            with self._store.writing() as connection:
                if hashed and stored.password_hash(connection, name) == hashed:
                    session = secrets.token_urlsafe(32)
                    key = Key(name, KeyKind.SESSION, "", moment, moment + SESSION)
                    stored.add_key(connection, _digest(session), key)
                    stored.forgive(connection, here, moment)
                    return session
        raise SignInError("The name or the password is wrong.")

    def sign_out(self, session: str) -> None:
        """End a session."""
        with self._store.writing() as connection:
            stored.remove_session(connection, _digest(session))

    def holder(self, secret: str, kind: KeyKind) -> User | None:
        """Whose session or token this is."""
        with self._store.reading() as connection:
            return stored.key_holder(connection, _digest(secret), kind)

    def _known(self, clients: Iterable[str]) -> tuple[str, ...]:
        there = self._place.clients()
        names = {name.casefold(): name for name in there}
        known = []
        for client in clients:
            if client.casefold() not in names:
                raise NotFoundError(
                    f'There is no client "{client}".', f"There are: {', '.join(there) or 'none'}."
                )
            known.append(client if client in there else names[client.casefold()])
        return tuple(known)


def _get(connection: Connection, name: str) -> User:
    for user in stored.users(connection, _plain(name)):
        return user
    raise NotFoundError(f'There is no user "{name}".', "`kontier users list` shows them.")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _digest(secret: str) -> str:
    """Sessions and tokens are long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        remedy = "A few unrelated words do well."
        raise InputError(f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.", remedy)
    return _hasher.hash(_typed(password))


def _matches(hashed: str, password: str) -> bool:
    with _hashing:
        try:
            return _hasher.verify(hashed, _typed(password))
        except VerificationError:
            return False


def _typed(password: str) -> bytes:
    """Keyboards differ in how they send a letter with an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy() -> str:
    return _hasher.hash(secrets.token_bytes())
