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
from kontier.domain.users import Credential, CredentialKind, User
from kontier.store import users as user_tables
from kontier.store.client_registry import ClientRegistry
from kontier.store.tables.schema import now
from kontier.store.users import UserStore

MIN_PASSWORD_LENGTH = 12
MAX_PASSWORD_LENGTH = 256
SESSION_LIFETIME = datetime.timedelta(hours=12)
THROTTLE_WINDOW = datetime.timedelta(minutes=15)
# Generous per name, so that someone at one address cannot lock a colleague out.
FAILURES_PER_NAME_AND_ADDRESS, FAILURES_PER_NAME, FAILURES_PER_ADDRESS = 5, 50, 100

_VALID_NAME = re.compile(r"\w[\w.@ -]{0,63}")
_hasher = PasswordHasher()
_hashing_slots = threading.Semaphore(2)  # each hash takes 64 MB


class SignInError(KontierError):
    """The name or the password is wrong."""


class ThrottledError(KontierError):
    """Too many sign-ins have failed."""


class Users:
    """Manages the users of one folder or database. A change holds at once, on every server."""

    def __init__(self, registry: ClientRegistry) -> None:
        self._registry, self._store = registry, UserStore(registry.users_database)

    def list(self) -> Sequence[User]:
        """All users, in order of name."""
        if not self._store.exists():
            return []
        with self._store.reading() as connection:
            return user_tables.find_users(connection)

    def add(self, name: str, password: str, *, admin: bool = False, clients: Iterable[str] = ()) -> User:
        """Add a user. Letter case does not count in names."""
        if not _VALID_NAME.fullmatch(name := _normalize_name(name)):
            raise InputError("user.invalid_name")
        user, hashed = User(name, admin, self._resolve_client_names(clients)), _hash_new_password(password)
        with self._store.writing() as connection:
            if user_tables.find_users(connection, name):
                raise ConflictError("user.name_taken", name=name)
            user_tables.add_user(connection, name, hashed)
            user_tables.set_rights(connection, user)
        return user

    def remove(self, name: str) -> None:
        """Remove a user, whose sessions and tokens end at once. The trail keeps the name."""
        with self._store.writing() as connection:
            user_tables.remove_user(connection, _get_user(connection, name).name)

    def set_password(self, name: str, password: str) -> None:
        """Replace a password. This ends the user's sessions and lifts a block after failed sign-ins."""
        hashed = _hash_new_password(password)
        with self._store.writing() as connection:
            name = _get_user(connection, name).name
            user_tables.set_password_hash(connection, name, hashed)
            user_tables.remove_attempts(connection, _digest(name))

    def grant(self, name: str, clients: Iterable[str] = (), *, admin: bool = False) -> User:
        """Let a user work on these clients too, or as an `admin` on all."""
        client_names = self._resolve_client_names(clients)
        with self._store.writing() as connection:
            user = _get_user(connection, name)
            user_tables.set_rights(
                connection, User(user.name, user.admin or admin, user.clients + client_names)
            )
            return _get_user(connection, name)

    def revoke(self, name: str, clients: Iterable[str] = (), *, admin: bool = False) -> User:
        """Take these clients from a user, or the rights of an `admin`."""
        with self._store.writing() as connection:
            user = _get_user(connection, name)
            user = replace(user, admin=user.admin and not admin)
            for client in clients:
                if user.admin:
                    raise InputError("user.admin_has_all_clients", name=user.name)
                folded = (self._registry.find(client) or client).casefold()
                remaining = tuple(granted for granted in user.clients if granted.casefold() != folded)
                if remaining == user.clients:
                    raise NotFoundError("user.client_not_granted", name=user.name, client=client)
                user = replace(user, clients=remaining)
            user_tables.set_rights(connection, user)
            return user

    def revoke_from_all(self, client: str) -> None:
        """Take a client from every user, so that no right passes to the next client with its name."""
        for user in self.list():
            if client in user.clients:
                with self._store.writing() as connection:
                    current = _get_user(connection, user.name)
                    remaining = tuple(granted for granted in current.clients if granted != client)
                    user_tables.set_rights(connection, replace(current, clients=remaining))

    def add_token(self, name: str, label: str, days: int | None = None) -> str:
        """Create an API token with the user's rights. Only its hash is kept, so it cannot be shown again."""
        token = "kontier_" + secrets.token_urlsafe(32)
        expires = now() + datetime.timedelta(days) if days else None
        with self._store.writing() as connection:
            name = _get_user(connection, name).name
            if any(
                (existing.user, existing.label) == (name, label)
                for existing in user_tables.valid_tokens(connection)
            ):
                raise ConflictError("user.token_label_taken", name=name, label=label)
            user_tables.add_credential(
                connection, _digest(token), Credential(name, CredentialKind.TOKEN, label, now(), expires)
            )
        return token

    def tokens(self) -> Sequence[Credential]:
        """The API tokens that have not expired."""
        if not self._store.exists():
            return []
        with self._store.reading() as connection:
            return user_tables.valid_tokens(connection)

    def remove_token(self, name: str, label: str) -> None:
        """Withdraw an API token."""
        with self._store.writing() as connection:
            if not user_tables.remove_token(connection, _get_user(connection, name).name, label):
                raise NotFoundError("user.token_not_found", name=name, label=label)

    def sign_in(self, name: str, password: str, address: str) -> str:
        """Check a password, start a session and return its secret. `address` is the sender's IP address.

        An unknown name takes as long as a wrong password and fails alike, so that names cannot be guessed.
        """
        name, moment = _normalize_name(name), now()
        # The name is hashed, since people type their password into its field by mistake.
        name_at_address = f"{_digest(name)} at {address}"
        limits = {
            name_at_address: FAILURES_PER_NAME_AND_ADDRESS,
            _digest(name): FAILURES_PER_NAME,
            f"from {address}": FAILURES_PER_ADDRESS,
        }
        with self._store.writing() as connection:
            since = moment - THROTTLE_WINDOW
            if any(
                user_tables.count_attempts(connection, subject, since) >= limit
                for subject, limit in limits.items()
            ):
                raise ThrottledError("user.too_many_sign_ins", minutes=THROTTLE_WINDOW.seconds // 60)
            user_tables.remove_old_attempts(connection, before=since)
            # Counted before the slow check, so that guesses sent at once cannot slip through.
            user_tables.record_attempt(connection, limits, moment)
            hashed = user_tables.password_hash(connection, name) if _VALID_NAME.fullmatch(name) else None
        if _verify_password(hashed or _decoy_hash(), password):
            with self._store.writing() as connection:
                if hashed and user_tables.password_hash(connection, name) == hashed:
                    session = secrets.token_urlsafe(32)
                    credential = Credential(
                        name, CredentialKind.SESSION, "", moment, moment + SESSION_LIFETIME
                    )
                    user_tables.add_credential(connection, _digest(session), credential)
                    user_tables.remove_attempts(connection, name_at_address, moment)
                    return session
        raise SignInError("user.wrong_name_or_password")

    def sign_out(self, session: str) -> None:
        """End a session."""
        with self._store.writing() as connection:
            user_tables.remove_session(connection, _digest(session))

    def authenticate(self, secret: str, kind: CredentialKind) -> User | None:
        """The user whose valid session or token this is, if any."""
        with self._store.reading() as connection:
            return user_tables.credential_owner(connection, _digest(secret), kind)

    def _resolve_client_names(self, clients: Iterable[str]) -> tuple[str, ...]:
        """The names of the clients with these names or titles."""
        resolved = []
        for client in clients:
            if name := self._registry.find(client):
                resolved.append(name)
            elif existing := self._registry.clients():
                raise NotFoundError("user.unknown_client", client=client, clients=existing)
            else:
                raise NotFoundError("user.no_clients_to_grant", client=client)
        return tuple(resolved)


def _get_user(connection: Connection, name: str) -> User:
    for user in user_tables.find_users(connection, _normalize_name(name)):
        return user
    raise NotFoundError("user.not_found", name=name)


def _normalize_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _digest(secret: str) -> str:
    """The SHA-256 of a secret. Sessions and tokens are long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _hash_new_password(password: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(
            "user.invalid_password_length", minimum=MIN_PASSWORD_LENGTH, maximum=MAX_PASSWORD_LENGTH
        )
    return _hasher.hash(_password_bytes(password))


def _verify_password(hashed: str, password: str) -> bool:
    with _hashing_slots:
        try:
            return _hasher.verify(hashed, _password_bytes(password))
        except VerificationError:
            return False


def _password_bytes(password: str) -> bytes:
    """The password in a normal form, since keyboards differ in how they send a letter with an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy_hash() -> str:
    """A hash that no password matches. Checking it makes an unknown name take as long as a known one."""
    return _hasher.hash(secrets.token_bytes())
