"""What files add to the suppliers, the chart of accounts and the settings."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import fields, replace

from sqlalchemy import Connection

from kontier.books.master_data.supplier_directory import SupplierDirectory, is_nameless
from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.store import accounts, suppliers
from kontier.store.imports import Overwrite
from kontier.store.state import get_setting, put_setting


def load_directory(connection: Connection) -> SupplierDirectory:
    """The books' suppliers, ready to be searched and added to."""
    return SupplierDirectory(
        suppliers.parties(connection), suppliers.all_aliases(connection), suppliers.next_id(connection)
    )


class MasterData:
    """Suppliers, accounts and settings within one transaction. An undo takes the `overwrites` back."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.directory = load_directory(connection)
        self.chart = accounts.chart(connection)
        self.overwrites: list[Overwrite] = []

    def save_suppliers(self) -> None:
        """Store what the directory has learned."""
        directory, parties = self.directory, self.directory.parties
        suppliers.add(
            self._connection, [parties[each] for each in directory.added], [*directory.added.values()]
        )
        suppliers.add_aliases(self._connection, directory.aliases)
        suppliers.change(self._connection, {each: parties[each] for each, *_ in directory.completed})
        for supplier, before, after, file_id in directory.completed:
            self._note(file_id, "suppliers", str(supplier), before, after)
        for changes in (directory.added, directory.aliases, directory.completed):
            changes.clear()

    def name_creditors(self) -> bool:
        """Merge suppliers known only by a creditor number into those that now have it; say if any were."""
        by_creditor = defaultdict(list)
        for supplier, party in self.directory.parties.items():
            if party.creditor:
                by_creditor[party.creditor].append(supplier)
        pairs = [
            sorted(sharing, key=lambda each: not is_nameless(self.directory.parties[each]))
            for sharing in by_creditor.values()
            if len(sharing) == 2 and any(is_nameless(self.directory.parties[each]) for each in sharing)
        ]
        for nameless, named in pairs:
            suppliers.merge(self._connection, nameless, named)
        if pairs:
            self.directory = load_directory(self._connection)
        return bool(pairs)

    def use_accounts(self, named: Iterable[Account], used: Iterable[str], file_id: int) -> None:
        """Add the accounts that a history or journal uses, and name those that have no name."""
        wanted = {number: Account(number) for number in used if number}
        wanted |= {account.number: account for account in named}
        for number, account in wanted.items():
            if known := self.chart.get(number):
                wanted[number] = replace(known, name=known.name or account.name)
        self._save_accounts(wanted.values(), file_id)

    def load_chart(
        self, listed: Iterable[Account], columns: Collection[str], file_id: int
    ) -> tuple[int, int]:
        """Take over a chart of accounts, except where it is silent. Returns how many were new and changed."""
        wanted = {}
        for account in listed:
            known = self.chart.get(account.number, account)
            closed = account.closed or (known.closed and "closed" not in columns)
            name, description = account.name or known.name, account.description or known.description
            successor = account.successor or (known.successor if closed else "")
            wanted[account.number] = Account(account.number, name, description, closed, successor)
        counts = self._save_accounts(wanted.values(), file_id)
        self.use_accounts((), [account.successor for account in wanted.values()], file_id)
        return counts

    def put(self, key: str, value: object, file_id: int) -> None:
        """Change a setting."""
        before = get_setting(self._connection, key)
        put_setting(self._connection, key, value)
        changes = {"value": (before, get_setting(self._connection, key))}
        self.overwrites.append(Overwrite(file_id, "settings", key, changes))

    def _save_accounts(self, wanted: Collection[Account], file_id: int) -> tuple[int, int]:
        new = [each for each in wanted if each.number not in self.chart]
        changed = [each for each in wanted if self.chart.get(each.number, each) != each]
        for account in changed:
            self._note(file_id, "accounts", account.number, self.chart[account.number], account)
        accounts.add(self._connection, new, file_id)
        accounts.change(self._connection, changed)
        self.chart |= {each.number: each for each in wanted}
        return len(new), len(changed)

    def _note(
        self, file_id: int, table: str, key: str, before: Account | Party, after: Account | Party
    ) -> None:
        pairs = {
            each.name: (getattr(before, each.name), getattr(after, each.name)) for each in fields(before)
        }
        self.overwrites.append(
            Overwrite(file_id, table, key, {k: v for k, v in pairs.items() if v[0] != v[1]})
        )
