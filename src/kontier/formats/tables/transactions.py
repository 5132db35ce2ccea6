"""Balanced transactions: the role of each of their legs, and the documents that they make up."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from kontier.domain.accounts import Account
from kontier.domain.charts import AccountKind
from kontier.domain.invoices import Party
from kontier.domain.journal import JournalEntry, Posting, PostingRole

_COUNTER_KINDS = {
    AccountKind.CREDITOR,
    AccountKind.DEBTOR,
    AccountKind.BANK,
    AccountKind.PRIVATE,
    AccountKind.REVENUE,
    AccountKind.OPENING,
}


@dataclass(frozen=True, slots=True)
class Transaction:
    """Postings that balance each other, with the broad kind of each one's account."""

    number: str
    date: datetime.date | None
    supplier: Party
    postings: Sequence[Posting]
    kinds: tuple[AccountKind, ...]

    @property
    def expenses(self) -> list[Posting]:
        return [posting for posting in self.postings if posting.role is PostingRole.EXPENSE]


def posting_roles(kinds: Sequence[AccountKind], amounts: Sequence[Decimal]) -> tuple[PostingRole, ...]:
    """What each leg of a transaction books."""
    pays = any(
        kind is AccountKind.CREDITOR and amount > 0 for kind, amount in zip(kinds, amounts, strict=True)
    )
    return _roles_for_kinds(tuple(kinds), pays)


def group_into_entries(transactions: Iterable[Transaction]) -> tuple[JournalEntry, ...]:
    """One entry per document. An invoice takes its reversals and transfers along; payments stand apart."""
    purchases: list[Transaction] = []
    others: list[Transaction] = []
    for transaction in transactions:
        (purchases if transaction.expenses else others).append(transaction)
    invoices = _group_purchases(purchases)
    by_account = defaultdict(list)
    for invoice in invoices:
        for account in invoice.accounts if invoice.parts[0].number else ():
            by_account[invoice.parts[0].number, account].append(invoice)
    other_entries = defaultdict(list)
    for transaction in others:
        if _COUNTER_KINDS.isdisjoint(transaction.kinds) and (
            source := _invoice_of_transfer(transaction, by_account)
        ):
            source.parts.append(_as_expense(transaction))
        else:
            other_entries[transaction.number, transaction.supplier, transaction.date].append(transaction)
    journal = map(_merge_into_entry, (*(invoice.parts for invoice in invoices), *other_entries.values()))
    return tuple(sorted(journal, key=lambda entry: entry.postings[0].row))


def ledger_accounts(journal: Sequence[JournalEntry], length: int) -> tuple[Account, ...]:
    """The accounts for the chart: no supplier's own, and none of DATEV's that is longer than `length`."""
    postings = [posting for entry in journal for posting in entry.postings]
    costs = {posting.account for posting in postings if posting.role is PostingRole.EXPENSE}
    creditors = {entry.supplier.creditor for entry in journal}
    return tuple(
        Account(number)
        for number in dict.fromkeys(posting.account for posting in postings)
        if number in costs or not (number in creditors or 0 < length < len(number))
    )


@dataclass(slots=True)
class _InvoiceGroup:
    """The transactions of one invoice, its expense accounts, and whether a later one corrected it."""

    parts: list[Transaction] = field(default_factory=list)
    accounts: set[str] = field(default_factory=set)
    corrected: bool = False

    def recurs_in(self, later: Transaction) -> bool:
        """Whether the same costs come again under this number, as rent does, and correct nothing."""
        if later.date == self.parts[0].date or self.corrected:
            return False
        return all(posting.amount > 0 and posting.account in self.accounts for posting in later.expenses)


def _group_purchases(purchases: Iterable[Transaction]) -> list[_InvoiceGroup]:
    """The purchases grouped by invoice."""
    invoices = []
    latest: dict[tuple[object, ...], _InvoiceGroup] = {}
    for purchase in purchases:
        invoice = latest.get(identity := _invoice_key(purchase))
        if invoice is None or invoice.recurs_in(purchase):
            invoice = latest[identity] = _InvoiceGroup()
            invoices.append(invoice)
        invoice.parts.append(purchase)
        invoice.accounts.update(posting.account for posting in purchase.expenses)
        invoice.corrected |= purchase.date != invoice.parts[0].date
    return invoices


@lru_cache(maxsize=1024)
def _roles_for_kinds(kinds: tuple[AccountKind, ...], creditor_debited: bool) -> tuple[PostingRole, ...]:
    """The role of each leg, from the kinds of account that meet in the transaction."""
    kinds_present = set(kinds)
    if AccountKind.OPENING in kinds_present:
        return (PostingRole.OPENING,) * len(kinds)
    by_kind = {AccountKind.VAT: PostingRole.VAT, AccountKind.BANK: PostingRole.PAYMENT}
    settles = bool(kinds_present & {AccountKind.BANK, AccountKind.SETTLEMENT}) or (
        creditor_debited and AccountKind.PRIVATE in kinds_present
    )
    if (
        AccountKind.CREDITOR in kinds_present
        and settles
        and not (AccountKind.EXPENSE in kinds_present and not creditor_debited)
    ):
        return tuple(by_kind.get(kind, PostingRole.PAYMENT) for kind in kinds)
    if AccountKind.CREDITOR in kinds_present:
        by_kind |= {AccountKind.CREDITOR: PostingRole.PAYABLE}
        booked_on = (
            {AccountKind.EXPENSE}
            if AccountKind.EXPENSE in kinds_present
            else {AccountKind.OTHER, AccountKind.PRIVATE}
        )
        by_kind |= dict.fromkeys(booked_on, PostingRole.EXPENSE)
    elif kinds_present & {AccountKind.DEBTOR, AccountKind.REVENUE}:
        by_kind |= {AccountKind.DEBTOR: PostingRole.PAYMENT} if AccountKind.BANK in kinds_present else {}
    elif kinds_present & {AccountKind.BANK, AccountKind.PRIVATE, AccountKind.VAT}:
        by_kind |= {AccountKind.EXPENSE: PostingRole.EXPENSE}
    return tuple(by_kind.get(kind, PostingRole.OTHER) for kind in kinds)


def _invoice_key(purchase: Transaction) -> tuple[object, ...]:
    """What the transactions of one invoice share.

    A supplier's number names an invoice for a year, but a cash book's may come again next month. So may a
    long one that a spreadsheet has rounded.
    """
    supplier = purchase.supplier.creditor or purchase.supplier.name.casefold()
    if purchase.number and supplier:
        is_rounded = "E+" in purchase.number
        return (
            purchase.number,
            supplier,
            purchase.date if is_rounded else purchase.date and purchase.date.year,
        )
    if purchase.number:
        return purchase.number, purchase.date
    return "", supplier, purchase.date, purchase.postings[0].text


def _invoice_of_transfer(
    transfer: Transaction, by_account: Mapping[tuple[str, str], list[_InvoiceGroup]]
) -> _InvoiceGroup | None:
    """The one invoice with the transfer's number from whose account it moves an amount."""
    listed = (by_account.get((transfer.number, posting.account), ()) for posting in transfer.postings)
    fitting = list({id(invoice): invoice for invoices in listed for invoice in invoices}.values())
    likeliest = [invoice for invoice in fitting if invoice.parts[0].date == transfer.date] or fitting
    return likeliest[0] if len(likeliest) == 1 else None


def _as_expense(transfer: Transaction) -> Transaction:
    """A transfer between accounts, with its legs counted as expenses of the invoice that it corrects."""
    postings = [
        replace(posting, role=PostingRole.EXPENSE) if posting.role is PostingRole.OTHER else posting
        for posting in transfer.postings
    ]
    return replace(transfer, postings=postings)


def _merge_into_entry(parts: Sequence[Transaction]) -> JournalEntry:
    postings = tuple(posting for part in parts for posting in part.postings)
    return JournalEntry(parts[0].number, parts[0].date, parts[0].supplier, postings)
