"""Reading and changing the chart of accounts."""

from collections.abc import Iterable
from operator import itemgetter

from sqlalchemy import Connection, bindparam, func, select

from kontier.domain.accounts import Account
from kontier.store import bulk
from kontier.store.tables.invoices import lines
from kontier.store.tables.ledger import accounts

_FIELDS = ("number", "name", "description", "closed", "successor")


def chart(connection: Connection) -> dict[str, Account]:
    """All accounts by number, in order. Every account that a line or posting uses is among them."""
    rows = connection.execute(select(*accounts.c[_FIELDS])).all()
    return {row[0]: Account(*row) for row in sorted(rows, key=itemgetter(0))}


def add(connection: Connection, new: Iterable[Account], file_id: int = 0) -> None:
    """Add accounts that the chart does not have."""
    new_accounts = list(new)
    bulk.insert(
        connection,
        accounts,
        {**bulk.columns_of(new_accounts, *_FIELDS), "file_id": [file_id] * len(new_accounts)},
    )


def change(connection: Connection, changed: Iterable[Account]) -> None:
    """Overwrite accounts, found by number."""
    rows = [
        {"which": account.number, **{name: getattr(account, name) for name in _FIELDS[1:]}}
        for account in changed
    ]
    if rows:
        connection.execute(accounts.update().where(accounts.c.number == bindparam("which")), rows)


def get(connection: Connection, number: str) -> Account | None:
    """The account with this number, if there is one."""
    row = connection.execute(select(*accounts.c[_FIELDS]).where(accounts.c.number == number)).first()
    return Account(*row) if row else None


def line_counts(connection: Connection) -> dict[str, int]:
    """How many lines each account has."""
    query = select(lines.c.account, func.count()).where(lines.c.account != "").group_by(lines.c.account)
    return {number: line_count for number, line_count in connection.execute(query)}  # noqa: C416 - a Result has keys()
