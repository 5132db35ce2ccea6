"""Which of the books' accounts may be suggested for a purchase, and which serve a special kind of one."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from kontier.domain.accounts import Account
from kontier.domain.charts import AccountKind, Chart
from kontier.store.advised_documents import training_counts

_NOT_FOR_PURCHASES = (
    AccountKind.BANK,
    AccountKind.CREDITOR,
    AccountKind.DEBTOR,
    AccountKind.REVENUE,
    AccountKind.VAT,
    AccountKind.OPENING,
)
_SPECIAL = (AccountKind.ASSET, AccountKind.LOW_VALUE_ASSET, AccountKind.ADVANCE)


class PurchaseAccounts:
    """The open accounts by kind. `uses` counts the booked lines of those that are no expense accounts."""

    def __init__(self, connection: Connection, accounts: Mapping[str, Account], chart: Chart) -> None:
        self.accounts, self.chart = accounts, chart
        self._by_kind = defaultdict(list)
        for number, account in accounts.items():
            if not account.closed:
                self._by_kind[chart.traits(number).kind].append(number)
        self.uses = training_counts(connection, self.of_kind(*_NOT_FOR_PURCHASES, *_SPECIAL))
        self.lost_vat = [number for number in accounts if chart.traits(number).holds_lost_vat]
        on_lines = training_counts(connection, self.lost_vat, stand_ins=False)
        self._only_for_vat_rows = {number for number in self.lost_vat if not on_lines[number]}

    def of_kind(self, *kinds: AccountKind) -> list[str]:
        """The open accounts of these kinds."""
        return [number for kind in kinds for number in self._by_kind.get(kind, ())]

    def suggestible(self) -> dict[str, Account]:
        """The chart without the bank, revenue and similar accounts on which no purchase is booked.

        An account on which only the journal books undeducted VAT counts as closed: its rows are no purchases.
        """
        unused = {number for number in self.of_kind(*_NOT_FOR_PURCHASES) if not self.uses[number]}
        unused -= {account.successor for account in self.accounts.values() if account.closed}
        return {
            number: replace(account, closed=True, successor="")
            if number in self._only_for_vat_rows
            else account
            for number, account in self.accounts.items()
            if number not in unused
        }
