"""The tables and queries for named users, which are kept beside the clients' books.

Passwords are stored as hashes, and sessions and API tokens (together: credentials) as digests. An attempt is
a sign-in that has failed or is under way. It counts against subjects: a name, an address, or both together.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Column, ColumnElement, Connection, MetaData, Table, Text, func, or_, select, true

from kontier.domain.users import Credential, CredentialKind, User
from kontier.store.engines import Database, transaction
from kontier.store.tables.schema import UtcDateTime, flag, now, text

_metadata = MetaData()
_users = Table("users", _metadata, Column("name", Text, primary_key=True), text("password"), flag("admin"))
_grants = Table(
    "grants", _metadata, Column("user", Text, primary_key=True), Column("client", Text, primary_key=True)
)
_credentials = Table(
    "keys",
    _metadata,
    Column("digest", Text, primary_key=True),
    text("user", index=True),
    text("kind"),
    text("label"),
    Column("created", UtcDateTime, nullable=False),
    Column("expires", UtcDateTime),
)
_attempts = Table(
    "attempts", _metadata, text("subject", index=True), Column("at", UtcDateTime, nullable=False)
)


class UserStore:
    """Transactions on the users' tables. The first writing transaction creates the tables."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def exists(self) -> bool:
        """Whether the tables have been created."""
        if not self._database.can_connect():
            return False
        with self.reading() as connection:
            return bool(self._database.tables(connection))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with transaction(self._database, write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        is_new, committed = not self.exists(), False
        self._database.prepare_creation()
        try:
            with transaction(self._database, write=True) as connection:
                if is_new and not self._database.tables(connection):
                    self._database.claim(connection)
                    _metadata.create_all(connection, checkfirst=False)
                yield connection
            committed = True
        finally:
            self._database.settle(committed=committed)


def find_users(connection: Connection, name: str | None = None) -> list[User]:
    """All users in order of name, or only the user with this name."""
    joined = _users.outerjoin(_grants, _grants.c.user == _users.c.name)
    query = select(_users.c.name, _users.c.admin, _grants.c.client).select_from(joined)
    clients = defaultdict(list)
    for user, admin, client in connection.execute(
        query.where(true() if name is None else _users.c.name == name)
    ):
        clients[user, admin].append(client)
    return [
        User(user, admin, tuple(sorted(filter(None, granted))))
        for (user, admin), granted in sorted(clients.items())
    ]


def add_user(connection: Connection, name: str, password_hash: str) -> None:
    """Add a user without any rights."""
    connection.execute(_users.insert().values(name=name, password=password_hash))


def remove_user(connection: Connection, name: str) -> None:
    """Remove a user with all rights, sessions and tokens."""
    set_rights(connection, User(name))
    connection.execute(_credentials.delete().where(_credentials.c.user == name))
    connection.execute(_users.delete().where(_users.c.name == name))


def set_rights(connection: Connection, user: User) -> None:
    """Replace a user's rights."""
    connection.execute(_users.update().where(_users.c.name == user.name).values(admin=user.admin))
    connection.execute(_grants.delete().where(_grants.c.user == user.name))
    for client in set(user.clients):
        connection.execute(_grants.insert().values(user=user.name, client=client))


def password_hash(connection: Connection, name: str) -> str | None:
    """The hash of a user's password, if there is such a user."""
    hashed: str | None = connection.scalar(select(_users.c.password).where(_users.c.name == name))
    return hashed


def set_password_hash(connection: Connection, name: str, hashed: str) -> None:
    """Replace a user's password hash, and end the user's sessions."""
    connection.execute(_users.update().where(_users.c.name == name).values(password=hashed))
    connection.execute(
        _credentials.delete().where(
            _credentials.c.user == name, _credentials.c.kind == CredentialKind.SESSION
        )
    )


def add_credential(connection: Connection, digest: str, credential: Credential) -> None:
    """Store a new session or token, and delete all that have expired."""
    connection.execute(_credentials.delete().where(~_is_unexpired()))
    values = {name: getattr(credential, name) for name in credential.__slots__}
    connection.execute(_credentials.insert().values(digest=digest, **values))


def credential_owner(connection: Connection, digest: str, kind: CredentialKind) -> User | None:
    """The user whose session or token has this digest, unless it has expired."""
    name = connection.scalar(
        select(_credentials.c.user).where(
            _credentials.c.digest == digest, _credentials.c.kind == kind, _is_unexpired()
        )
    )
    return next(iter(find_users(connection, name)), None) if name else None


def valid_tokens(connection: Connection) -> list[Credential]:
    """The API tokens that have not expired."""
    query = (
        select(_credentials)
        .where(_credentials.c.kind == CredentialKind.TOKEN, _is_unexpired())
        .order_by(_credentials.c.user, _credentials.c.label)
    )
    return [
        Credential(row.user, CredentialKind.TOKEN, row.label, row.created, row.expires)
        for row in connection.execute(query)
    ]


def remove_session(connection: Connection, digest: str) -> None:
    """End one session."""
    connection.execute(
        _credentials.delete().where(
            _credentials.c.digest == digest, _credentials.c.kind == CredentialKind.SESSION
        )
    )


def remove_token(connection: Connection, name: str, label: str) -> bool:
    """Withdraw an API token, and say whether there was one."""
    conditions = (
        _credentials.c.user == name,
        _credentials.c.label == label,
        _credentials.c.kind == CredentialKind.TOKEN,
    )
    return bool(connection.execute(_credentials.delete().where(*conditions)).rowcount)


def count_attempts(connection: Connection, subject: str, since: datetime.datetime) -> int:
    """How many sign-ins have failed or are under way for this subject."""
    conditions = _attempts.c.subject == subject, _attempts.c.at >= since
    return connection.scalar(select(func.count()).where(*conditions)) or 0


def record_attempt(connection: Connection, subjects: Iterable[str], at: datetime.datetime) -> None:
    """Count a sign-in against each subject."""
    connection.execute(_attempts.insert(), [{"subject": subject, "at": at} for subject in subjects])


def remove_old_attempts(connection: Connection, *, before: datetime.datetime) -> None:
    """Delete the attempts made before a moment."""
    connection.execute(_attempts.delete().where(_attempts.c.at < before))


def remove_attempts(connection: Connection, prefix: str, at: datetime.datetime | None = None) -> None:
    """Delete the attempts whose subject starts with `prefix`, and any made exactly `at` the given moment."""
    conditions = _attempts.c.subject.startswith(prefix, autoescape=True) | (_attempts.c.at == at)
    connection.execute(_attempts.delete().where(conditions))


def _is_unexpired() -> ColumnElement[bool]:
    return or_(_credentials.c.expires.is_(None), _credentials.c.expires > now())
