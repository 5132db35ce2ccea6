"""The chart of accounts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any

import msgspec
from sqlalchemy import Connection

from kontier.books.changes import Change, RowsUndo, undo_rows
from kontier.books.paging import page_slice
from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.profile_inference import load_profile
from kontier.charts.client import ClientChart
from kontier.domain.accounts import Account, ClassifiedAccount, current_account
from kontier.domain.charts import AccountKind
from kontier.domain.knowledge import ExpertRule
from kontier.domain.names import comparable_text, comparable_words
from kontier.domain.problems import ConflictError, InputError, NotFoundError
from kontier.domain.review import Action
from kontier.i18n.messages import Message
from kontier.store import accounts, knowledge, references
from kontier.store.database import Store


class Accounts:
    """The chart of accounts. An account in use is never deleted: it is closed, and may have a successor.

    Every change is a step on the trail, which `review.undo` takes back.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    def list(self, *, include_closed: bool = True) -> Sequence[Account]:
        """The chart, by number."""
        with self._store.reading() as connection:
            return [
                account
                for account in accounts.chart(connection).values()
                if include_closed or not account.closed
            ]

    def get(self, number: str) -> Account:
        """One account."""
        with self._store.reading() as connection:
            return _get_account(connection, number)

    def search(self, text: str, limit: int | None = 20, *, include_closed: bool = False) -> Sequence[Account]:
        """Accounts by number, name or handbook text, the closest first. Closed ones are not offered."""
        search_words, ranked = comparable_words(text), []
        for account in self.list(include_closed=include_closed):
            number, name = comparable_text(account.number), comparable_text(account.name)
            title = f"{number} {name}"
            full_text = f"{title} {comparable_text(account.description)}"
            if all(word in full_text for word in search_words):
                needs_handbook = not all(word in title for word in search_words)
                prefix_misses = (
                    not field.startswith("".join(search_words))
                    for field in (number, number.lstrip("0"), name)
                )
                ranked.append(((account.number != text.strip(), *prefix_misses, needs_handbook), account))
        return [account for _, account in sorted(ranked, key=lambda pair: pair[0])][page_slice(0, limit)]

    def classify(self, listed: Iterable[Account]) -> Sequence[ClassifiedAccount]:
        """These accounts, each with its kind, what tells that kind, and its rules for VAT."""
        with self._store.reading() as connection:
            chart = load_chart(connection, load_profile(connection))
        return [_classified(account, chart) for account in listed]

    def line_counts(self) -> Mapping[str, int]:
        """How many lines each account has."""
        with self._store.reading() as connection:
            return accounts.line_counts(connection)

    def add(self, number: str, name: str = "", description: str = "", *, user: str = "") -> Account:
        """Add an account. With a handbook `description`, it can be suggested before its first posting."""
        with self._store.writing() as connection:
            change = Change(connection, Action.ACCOUNT)
            account = Account(_require_unused_number(connection, number), name.strip(), description.strip())
            accounts.add(connection, [account])
            what = Message("account.added", account=f"{account.number} {account.name}".strip())
            change.record(what, user, note=_NewNumber(account.number))
            return account

    def rename(self, number: str, name: str, *, user: str = "") -> Account:
        """Give an account another name."""
        what = Message("account.renamed", account=number, name=name.strip())
        return self._set(number, what, user, name=name.strip())

    def describe(self, number: str, description: str, *, user: str = "") -> Account:
        """Set an account's handbook text."""
        what = Message("account.described", account=number)
        return self._set(number, what, user, description=description.strip())

    def set_kind(self, number: str, kind: AccountKind | None, *, user: str = "") -> Account:
        """Say what an account is for. None leaves that to the standard chart, its name and its use."""
        if kind is not None and kind not in tuple(AccountKind):
            raise InputError("account.unknown_kind", kind=kind, kinds=[known.value for known in AccountKind])
        kind = kind and AccountKind(kind)
        what = Message("account.kind_set" if kind else "account.kind_reset", account=number, kind=kind)
        return self._set(number, what, user, kind=kind)

    def set_deductible(self, number: str, share: Decimal | None, *, user: str = "") -> Account:
        """Set the share of VAT, from 0 to 1, that purchases on an account deduct.

        None leaves it to the history and the client's profile.
        """
        if share is not None and not (share.is_finite() and 0 <= share <= 1):
            raise InputError("account.not_a_share")
        what = Message(
            "account.share_reset" if share is None else "account.share_set",
            account=number,
            percent=share and share * 100,
        )
        return self._set(number, what, user, deductible=share)

    def rules(self, number: str) -> Sequence[ExpertRule]:
        """The expert rules that book to an account, and that closing it switches off."""
        with self._store.reading() as connection:
            return [rule for rule in knowledge.expert_rules(connection) if number.strip() in rule.accounts]

    def close(self, number: str, successor: str = "", *, user: str = "") -> Account:
        """Stop suggesting an account, and switch its rules off. Its successor inherits what was learned."""
        with self._store.writing() as connection:
            change = Change(connection, Action.ACCOUNT)
            account = replace(_get_account(connection, number), closed=True, successor=successor.strip())
            if account.successor:
                _get_account(connection, account.successor)
                if not current_account(
                    account.number, accounts.chart(connection) | {account.number: account}
                ):
                    raise InputError("account.no_open_successor", account=account.successor)
            accounts.change(connection, [account])
            what = Message(
                "account.was_succeeded" if account.successor else "account.was_closed",
                account=account.number,
                successor=account.successor,
            )
            waiting = accounts.waiting_line_count(connection, account.number)
            change.record(what, user, [Message("account.lines_waiting", count=waiting)] if waiting else [])
            return account

    def reopen(self, number: str, *, user: str = "") -> Account:
        """Open a closed account again, which switches its rules on."""
        return self._set(
            number, Message("account.reopened", account=number), user, closed=False, successor=""
        )

    def renumber(self, number: str, new_number: str, *, user: str = "") -> Account:
        """Move an account with its lines, postings and rules to a new number.

        The old number stays as a closed account, so that files which still use it lead to the new one.
        Exported lines keep it, as the ledger got them.
        """
        with self._store.writing() as connection:
            old, change = _get_account(connection, number), Change(connection, Action.ACCOUNT)
            new = replace(old, number=_require_unused_number(connection, new_number))
            accounts.add(connection, [new])
            references.rename(connection, "account", {old.number: new.number})
            accounts.change(connection, [replace(old, closed=True, successor=new.number)])
            note = _NewNumber(new.number, old.number, references.account_uses(connection, new.number))
            change.record(Message("account.renumbered", old=old.number, new=new.number), user, note=note)
            return new

    def _set(self, number: str, what: Message, user: str, **values: Any) -> Account:
        with self._store.writing() as connection:
            account = replace(_get_account(connection, number), **values)
            change = Change(connection, Action.ACCOUNT)
            accounts.change(connection, [account])
            change.record(what, user)
            return account


@dataclass(frozen=True, slots=True)
class _NewNumber:
    """An account that a step made, with the number that it replaced and a digest of its uses then."""

    number: str
    old_number: str = ""
    uses: str = ""


def undo_change(connection: Connection, data: str) -> None:
    """Take back a change of the chart. An account that it made must not have been used since."""
    new = msgspec.convert(msgspec.json.decode(data, type=RowsUndo).note, _NewNumber | None)
    if new and references.account_uses(connection, new.number) != new.uses:
        raise ConflictError("account.used_since", account=new.number)
    undo_rows(connection, data)
    if new and new.old_number:
        references.rename(connection, "account", {new.number: new.old_number})


def _classified(account: Account, chart: ClientChart) -> ClassifiedAccount:
    traits = chart.traits(account.number)
    kind, source = chart.kind(account.number)
    values = {field.name: getattr(account, field.name) for field in fields(Account)}
    return ClassifiedAccount(
        **values,
        effective_kind=kind,
        kind_source=source,
        automatic=traits.automatic,
        takes_no_vat=traits.takes_no_vat,
    )


def _get_account(connection: Connection, number: str) -> Account:
    if account := accounts.get(connection, number.strip()):
        return account
    raise NotFoundError("account.not_found", account=number)


def _require_unused_number(connection: Connection, number: str) -> str:
    if not (number := number.strip()):
        raise InputError("account.no_number")
    if accounts.get(connection, number):
        raise ConflictError("account.exists", account=number)
    return number
