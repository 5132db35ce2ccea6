"""Reading and changing the chart of accounts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Text, bindparam, func, select, type_coerce

from kontier.domain.accounts import Account
from kontier.domain.charts import AccountKind
from kontier.domain.journal import PostingRole
from kontier.store.tables.invoices import IS_RECEIVED, invoices, lines, parts
from kontier.store.tables.journal import COUNTS, entries, postings
from kontier.store.tables.ledger import accounts

_FIELDS = ("number", "name", "description", "closed", "successor", "kind", "deductible")
_ALL = select(*accounts.c[_FIELDS])


def chart(connection: Connection) -> dict[str, Account]:
    """All accounts by number, in order. Every account that a line or posting uses is among them."""
    return {row[0]: _account(row) for row in sorted(connection.execute(_ALL).all(), key=itemgetter(0))}


def add(connection: Connection, new: Iterable[Account], file_id: int = 0) -> None:
    """Add accounts that the chart does not have."""
    if rows := [{**_values(account), "number": account.number, "file_id": file_id} for account in new]:
        connection.execute(accounts.insert(), rows)


def change(connection: Connection, changed: Iterable[Account]) -> None:
    """Overwrite accounts, found by number."""
    if rows := [{**_values(account), "which": account.number} for account in changed]:
        connection.execute(accounts.update().where(accounts.c.number == bindparam("which")), rows)


def get(connection: Connection, number: str) -> Account | None:
    """The account with this number, if there is one."""
    row = connection.execute(_ALL.where(accounts.c.number == number)).first()
    return _account(row) if row else None


def line_counts(connection: Connection) -> dict[str, int]:
    """How many lines each account has, wholly or in part."""
    other_parts = select(parts.c.line_id, parts.c.account).join_from(parts, lines)
    other_parts = other_parts.where(parts.c.account != lines.c.account).distinct()
    booked = select(lines.c.id, lines.c.account).union_all(other_parts).subquery()
    query = select(booked.c.account, func.count()).where(booked.c.account != "").group_by(booked.c.account)
    return {number: line_count for number, line_count in connection.execute(query)}  # noqa: C416 - a Result has keys()


def waiting_line_count(connection: Connection, number: str = "") -> int:
    """How many received lines have not reached the ledger: all, or those that are booked to an account."""
    in_journal = select(entries.c.id).where(entries.c.invoice_id == invoices.c.id).exists()
    query = select(func.count()).select_from(lines.join(invoices))
    if number:
        in_part = lines.c.id.in_(select(parts.c.line_id).where(parts.c.account == number))
        query = query.where((lines.c.account == number) | in_part)
    return connection.scalar(query.where(IS_RECEIVED, lines.c.batch == 0, ~in_journal)) or 0


def used_by_history(connection: Connection) -> frozenset[str]:
    """The accounts that hold a line which came from a history or a journal."""
    booked = select(lines.c.id).join(invoices).where(lines.c.account == accounts.c.number, ~IS_RECEIVED)
    return frozenset(connection.scalars(select(accounts.c.number).where(booked.exists())))


def posting_counts(connection: Connection) -> dict[str, dict[tuple[PostingRole, bool], int]]:
    """How many of the journal's postings each account has, by role and by whether they are debits."""
    is_credit = type_coerce(postings.c.amount, Text).startswith("-").label("is_credit")
    sides = (
        select(postings.c.account, postings.c.role, is_credit)
        .where(postings.c.entry_id.not_in(select(entries.c.id).where(~COUNTS)))
        .subquery()
    )
    counts: dict[str, dict[tuple[PostingRole, bool], int]] = defaultdict(dict)
    for account, role, credit, count in connection.execute(select(sides, func.count()).group_by(*sides.c)):
        counts[account][PostingRole(role), not credit] = count
    return dict(counts)


def _account(row: Sequence[Any]) -> Account:
    number, name, description, closed, successor, kind, deductible = row
    return Account(
        number, name, description, closed, successor, AccountKind(kind) if kind else None, deductible
    )


def _values(account: Account) -> dict[str, object]:
    values = {name: getattr(account, name) for name in _FIELDS[1:]}
    return values | {"kind": account.kind.value if account.kind else ""}
