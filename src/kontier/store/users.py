"""A firm's named users. They are kept beside the clients' books, and no secret is kept in the clear."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Column, ColumnElement, Connection, MetaData, Table, Text, func, or_, select, true

from kontier.store.engines import Database, transaction
from kontier.store.tables.schema import Moment, flag, now, text

_metadata = MetaData()
_users = Table("users", _metadata, Column("name", Text, primary_key=True), text("password"), flag("admin"))
_grants = Table(
    "grants", _metadata, Column("user", Text, primary_key=True), Column("client", Text, primary_key=True)
)
_keys = Table(
    "keys",
    _metadata,
    Column("digest", Text, primary_key=True),
    text("user", index=True),
    text("kind"),
    text("label"),
    Column("created", Moment, nullable=False),
    Column("expires", Moment),
)
_attempts = Table("attempts", _metadata, text("subject", index=True), Column("at", Moment, nullable=False))


class KeyKind(StrEnum):
    """What a secret opens: a browser's session, or the API."""

    SESSION = "session"
    TOKEN = "token"


@dataclass(frozen=True, slots=True)
class User:
    """A named user. An `admin` works on every client and may create more."""

    name: str
    admin: bool = False
    clients: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Key:
    """What is known of a session or an API token, apart from its secret."""

    user: str
    kind: KeyKind
    label: str
    created: datetime.datetime
    expires: datetime.datetime | None


class UserStore:
    """The users' tables, which the first writing transaction makes."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def exists(self) -> bool:
        if not self._database.is_there():
            return False
        with self.reading() as connection:
            return bool(self._database.tables(connection))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with transaction(self._database, write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        new, committed = not self.exists(), False
        self._database.make_room()
        try:
            with transaction(self._database, write=True) as connection:
                if new and not self._database.tables(connection):
                    self._database.claim(connection)
                    _metadata.create_all(connection, checkfirst=False)
                yield connection
            committed = True
        finally:
            self._database.settle(committed=committed)


def users(connection: Connection, name: str | None = None) -> list[User]:
    """Everyone by name, or the one with this name."""
    joined = _users.outerjoin(_grants, _grants.c.user == _users.c.name)
    query = select(_users.c.name, _users.c.admin, _grants.c.client).select_from(joined)
    clients = defaultdict(list)
    for user, admin, client in connection.execute(
        query.where(true() if name is None else _users.c.name == name)
    ):
        clients[user, admin].append(client)
    return [User(*key, tuple(sorted(filter(None, found)))) for key, found in sorted(clients.items())]


def add(connection: Connection, name: str, password_hash: str) -> None:
    """Add a user without any rights."""
    connection.execute(_users.insert().values(name=name, password=password_hash))


def remove(connection: Connection, name: str) -> None:
    """Remove a user with all rights, sessions and tokens."""
    set_rights(connection, User(name))
    connection.execute(_keys.delete().where(_keys.c.user == name))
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
    """Replace the hash, and end the user's sessions."""
    connection.execute(_users.update().where(_users.c.name == name).values(password=hashed))
    connection.execute(_keys.delete().where(_keys.c.user == name, _keys.c.kind == KeyKind.SESSION))


def add_key(connection: Connection, digest: str, key: Key) -> None:
    """Keep a new session or token, and forget those that have run out."""
    connection.execute(_keys.delete().where(~_valid()))
    values = {name: getattr(key, name) for name in key.__slots__}
    connection.execute(_keys.insert().values(digest=digest, **values))


def key_holder(connection: Connection, digest: str, kind: KeyKind) -> User | None:
    """Whose session or token this is, unless it has run out."""
    name = connection.scalar(
        select(_keys.c.user).where(_keys.c.digest == digest, _keys.c.kind == kind, _valid())
    )
    return next(iter(users(connection, name)), None) if name else None


def tokens(connection: Connection) -> list[Key]:
    """The API tokens in force."""
    query = select(_keys).where(_keys.c.kind == KeyKind.TOKEN, _valid()).order_by(_keys.c.user, _keys.c.label)
    return [
        Key(row.user, KeyKind.TOKEN, row.label, row.created, row.expires) for row in connection.execute(query)
    ]


def remove_session(connection: Connection, digest: str) -> None:
    """End one session."""
    connection.execute(_keys.delete().where(_keys.c.digest == digest, _keys.c.kind == KeyKind.SESSION))


def remove_token(connection: Connection, name: str, label: str) -> bool:
    """Withdraw an API token, and say whether there was one."""
    chosen = _keys.c.user == name, _keys.c.label == label, _keys.c.kind == KeyKind.TOKEN
    return bool(connection.execute(_keys.delete().where(*chosen)).rowcount)


def attempts(connection: Connection, subject: str, since: datetime.datetime) -> int:
    """How many sign-ins have failed or are under way for this subject."""
    chosen = _attempts.c.subject == subject, _attempts.c.at >= since
    return connection.scalar(select(func.count()).where(*chosen)) or 0


def note_attempt(connection: Connection, subjects: Iterable[str], at: datetime.datetime) -> None:
    """Count a sign-in against each subject."""
    connection.execute(_attempts.insert(), [{"subject": subject, "at": at} for subject in subjects])


def forget_attempts(connection: Connection, *, before: datetime.datetime) -> None:
    """Forget old attempts."""
    connection.execute(_attempts.delete().where(_attempts.c.at < before))


def forgive(connection: Connection, prefix: str, at: datetime.datetime | None = None) -> None:
    """Forget the attempts of the subjects that start so, and the one attempt made `at` that moment."""
    chosen = _attempts.c.subject.startswith(prefix, autoescape=True) | (_attempts.c.at == at)
    connection.execute(_attempts.delete().where(chosen))


def _valid() -> ColumnElement[bool]:
    return or_(_keys.c.expires.is_(None), _keys.c.expires > now())
