"""What files add to the suppliers, the chart of accounts and the settings."""

from collections.abc import Collection, Iterable
from dataclasses import fields, replace

from sqlalchemy import Connection

from kontier.books.changes import RuleState
from kontier.books.importing.account_zeros import padded_accounts
from kontier.books.master_data.joining import Joining
from kontier.books.master_data.supplier_names import load_directory
from kontier.books.matching.regrouping import regroup_suppliers
from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.problems import Problem
from kontier.store import accounts, suppliers
from kontier.store.imports import Overwrite
from kontier.store.state import get_setting, put_setting


class MasterData:
    """Changes suppliers, accounts and settings in one transaction, noting `overwrites` for an undo.

    `joins` says which suppliers were joined or parted, and which rules a chart switched off or on, each with
    the id of the file that caused it.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.directory = load_directory(connection)
        self.chart = accounts.chart(connection)
        self.overwrites: list[Overwrite] = []
        self.joins: list[tuple[int, Problem]] = []
        self._touched: dict[int, int] = {}

    def save_suppliers(self) -> None:
        """Store the suppliers, aliases and identifiers that were added to the directory."""
        directory, parties = self.directory, self.directory.parties
        suppliers.add(
            self._connection,
            [parties[supplier_id] for supplier_id in directory.added],
            [*directory.added.values()],
        )
        suppliers.add_aliases(self._connection, directory.aliases)
        suppliers.change(
            self._connection, {supplier_id: parties[supplier_id] for supplier_id, *_ in directory.completed}
        )
        for supplier, before, after, file_id in directory.completed:
            self._record_overwrite(file_id, "suppliers", str(supplier), before, after)
        self._touched |= directory.added
        self._touched |= {change[0]: change[-1] for change in directory.completed}
        for changes in (directory.added, directory.aliases, directory.completed):
            changes.clear()

    def join_creditors(self) -> None:
        """Join the saved suppliers to their creditors where that is plain, and regroup their records."""
        joining = Joining(self._connection, self._touched)
        joining.run(self.directory.parties)
        self._touched.clear()
        self.joins += joining.notes
        if joining.changed:
            self.directory = load_directory(self._connection)
            regroup_suppliers(self._connection, joining.changed)

    def use_accounts(self, named: Iterable[Account], used: Iterable[str], file_id: int) -> None:
        """Add the accounts that a history or journal uses, and name those that have no name."""
        updated = {number: Account(number) for number in used if number}
        updated |= {account.number: account for account in named}
        for number, account in updated.items():
            if known := self.chart.get(number):
                updated[number] = replace(known, name=known.name or account.name)
        self._save_accounts(updated.values(), file_id)

    def load_chart(
        self, listed: Iterable[Account], columns: Collection[str], file_id: int
    ) -> tuple[int, int]:
        """Apply a chart of accounts, and return how many accounts were new and how many changed.

        What the file leaves blank keeps its stored value, and so do a kind and a deductible share.
        """
        updated = {}
        for account in listed:
            known = self.chart.get(account.number, account)
            closed = account.closed or (known.closed and "closed" not in columns)
            name, description = account.name or known.name, account.description or known.description
            successor = account.successor or (known.successor if closed else "")
            updated[account.number] = replace(
                known, name=name, description=description, closed=closed, successor=successor
            )
        rules = RuleState(self._connection)
        counts = self._save_accounts(updated.values(), file_id)
        # An earlier history may have lost its accounts' leading zeros.
        for short, number in padded_accounts(self.chart, updated).items():
            if not self.chart[short].closed and self.chart[short].name in ("", updated[number].name):
                self._save_accounts([replace(self.chart[short], closed=True, successor=number)], file_id)
        effects = rules.effects_since(self._connection)
        self.joins += [(file_id, Problem("change.effect", what=effect)) for effect in effects]
        self.use_accounts((), [account.successor for account in updated.values()], file_id)
        return counts

    def change_setting(self, key: str, value: object, file_id: int) -> None:
        """Change a setting."""
        before = get_setting(self._connection, key)
        put_setting(self._connection, key, value)
        changes = {"value": (before, get_setting(self._connection, key))}
        self.overwrites.append(Overwrite(file_id, "settings", key, changes))

    def _save_accounts(self, updated: Collection[Account], file_id: int) -> tuple[int, int]:
        new = [account for account in updated if account.number not in self.chart]
        changed = [account for account in updated if self.chart.get(account.number, account) != account]
        for account in changed:
            self._record_overwrite(file_id, "accounts", account.number, self.chart[account.number], account)
        accounts.add(self._connection, new, file_id)
        accounts.change(self._connection, changed)
        self.chart |= {account.number: account for account in updated}
        return len(new), len(changed)

    def _record_overwrite(
        self, file_id: int, table: str, key: str, before: Account | Party, after: Account | Party
    ) -> None:
        pairs = {
            field.name: (getattr(before, field.name), getattr(after, field.name)) for field in fields(before)
        }
        self.overwrites.append(
            Overwrite(
                file_id, table, key, {name: (old, new) for name, (old, new) in pairs.items() if old != new}
            )
        )
