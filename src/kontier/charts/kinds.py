"""The kinds of one client's accounts: by a person's word, a standard chart, their names or their use."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from kontier.charts.names import kind_by_name
from kontier.charts.standard import PURCHASE_KINDS, StandardChart
from kontier.domain.accounts import Account, KindSource
from kontier.domain.charts import AccountKind
from kontier.domain.journal import PostingRole

PostingCounts = Mapping[str, Mapping[tuple[PostingRole, bool], int]]

_KIND_BY_ROLE = {
    PostingRole.EXPENSE: AccountKind.EXPENSE,
    PostingRole.VAT: AccountKind.VAT,
    PostingRole.PAYABLE: AccountKind.CREDITOR,
    PostingRole.PAYMENT: AccountKind.BANK,
}
# Purchases may be booked on these too, so finding some there does not refute the name.
_MAY_HOLD_PURCHASES = PURCHASE_KINDS | {AccountKind.VAT, AccountKind.PRIVATE, AccountKind.SETTLEMENT}


@dataclass(frozen=True, slots=True)
class AccountUse:
    """How the books use their accounts.

    Attributes:
        postings: How many of the journal's postings each account has, by role and by whether they are debits.
        purchases: The accounts that the history books purchases on.
    """

    postings: PostingCounts = field(default_factory=dict)
    purchases: Collection[str] = ()

    def count(self, account: str, role: PostingRole, *, debit: bool) -> int:
        """How often the journal debits or credits an account in this role."""
        return self.postings.get(account, {}).get((role, debit), 0)

    def kind(self, account: str) -> AccountKind | None:
        """The kind that an account's use suggests."""
        if account in self.purchases:
            return AccountKind.EXPENSE
        roles = {role for role, _ in self.postings.get(account, ())}
        return next((kind for role, kind in _KIND_BY_ROLE.items() if role in roles), None)


def classify(
    account: Account, standard: StandardChart | None, use: AccountUse
) -> tuple[AccountKind, KindSource]:
    """An account's kind, and what tells it."""
    if account.kind:
        return account.kind, KindSource.USER
    by_number = standard.kind(account.number) if standard else None
    by_name = kind_by_name(account.name or account.number)
    if standard and standard.is_binding and by_number:
        if by_name is AccountKind.LOW_VALUE_ASSET and by_number in (AccountKind.EXPENSE, AccountKind.ASSET):
            return by_name, KindSource.NAME
        return by_number, KindSource.CHART
    by_use = use.kind(account.number)
    for kind, source in ((by_name, KindSource.NAME), (by_number, KindSource.CHART)):
        if kind and (kind in _MAY_HOLD_PURCHASES or by_use is not AccountKind.EXPENSE):
            return kind, source
    return (by_use, KindSource.USE) if by_use else (AccountKind.EXPENSE, KindSource.DEFAULT)
