"""Balanced transactions: the role of each of their legs, and the documents that they make up."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.journal import JournalEntry, Posting, PostingRole
from kontier.formats.tables.kinds import Kind

_COUNTER_KINDS = {Kind.CREDITOR, Kind.DEBTOR, Kind.MONEY, Kind.PRIVATE, Kind.REVENUE, Kind.OPENING}


@dataclass(frozen=True, slots=True)
class Transaction:
    """Postings that balance each other, with the kind of each one's account."""

    number: str
    date: datetime.date | None
    supplier: Party
    postings: Sequence[Posting]
    kinds: tuple[Kind, ...]

    @property
    def expenses(self) -> list[Posting]:
        return [posting for posting in self.postings if posting.role is PostingRole.EXPENSE]


def roles(kinds: Sequence[Kind], amounts: Sequence[Decimal]) -> tuple[PostingRole, ...]:
    """What each leg of a transaction books."""
    pays = any(kind is Kind.CREDITOR and amount > 0 for kind, amount in zip(kinds, amounts, strict=True))
    return _roles(tuple(kinds), pays)


def entries(transactions: Iterable[Transaction]) -> tuple[JournalEntry, ...]:
    """One entry per document. An invoice takes its reversals and transfers along; payments stand apart."""
    purchases: list[Transaction] = []
    others: list[Transaction] = []
    for each in transactions:
        (purchases if each.expenses else others).append(each)
    invoices = _invoices(purchases)
    by_account = defaultdict(list)
    for invoice in invoices:
        for account in invoice.accounts if invoice.parts[0].number else ():
            by_account[invoice.parts[0].number, account].append(invoice)
    rest = defaultdict(list)
    for each in others:
        if _COUNTER_KINDS.isdisjoint(each.kinds) and (source := _source_of(each, by_account)):
            source.parts.append(_as_expense(each))
        else:
            rest[each.number, each.supplier, each.date].append(each)
    found = map(_entry, (*(invoice.parts for invoice in invoices), *rest.values()))
    return tuple(sorted(found, key=lambda entry: entry.postings[0].row))


def ledger_accounts(found: Sequence[JournalEntry], length: int) -> tuple[Account, ...]:
    """The accounts for the chart: no supplier's own, and none of DATEV's that is longer than `length`."""
    postings = [posting for entry in found for posting in entry.postings]
    costs = {each.account for each in postings if each.role is PostingRole.EXPENSE}
    creditors = {entry.supplier.creditor for entry in found}
    return tuple(
        Account(number)
        for number in dict.fromkeys(each.account for each in postings)
        if number in costs or not (number in creditors or 0 < length < len(number))
    )


@dataclass(slots=True)
class _Invoice:
    parts: list[Transaction] = field(default_factory=list)
    accounts: set[str] = field(default_factory=set)
    corrected: bool = False

    def recurs_in(self, later: Transaction) -> bool:
        """Whether the same costs come again under this number, as rent does, and correct nothing."""
        if later.date == self.parts[0].date or self.corrected:
            return False
        return all(each.amount > 0 and each.account in self.accounts for each in later.expenses)


def _invoices(purchases: Iterable[Transaction]) -> list[_Invoice]:
    found = []
    latest: dict[tuple[object, ...], _Invoice] = {}
    for each in purchases:
        invoice = latest.get(identity := _identity(each))
        if invoice is None or invoice.recurs_in(each):
            invoice = latest[identity] = _Invoice()
            found.append(invoice)
        invoice.parts.append(each)
        invoice.accounts.update(posting.account for posting in each.expenses)
        invoice.corrected |= each.date != invoice.parts[0].date
    return found


@lru_cache(maxsize=1024)
def _roles(kinds: tuple[Kind, ...], creditor_debited: bool) -> tuple[PostingRole, ...]:
    present = set(kinds)
    if Kind.OPENING in present:
        return (PostingRole.OPENING,) * len(kinds)
    by_kind = {Kind.VAT: PostingRole.VAT, Kind.MONEY: PostingRole.PAYMENT}
    settles = bool(present & {Kind.MONEY, Kind.SETTLEMENT}) or (creditor_debited and Kind.PRIVATE in present)
    if Kind.CREDITOR in present and settles and not (Kind.COST in present and not creditor_debited):
        return tuple(by_kind.get(kind, PostingRole.PAYMENT) for kind in kinds)
    if Kind.CREDITOR in present:
        by_kind |= {Kind.CREDITOR: PostingRole.PAYABLE}
        booked_on = {Kind.COST} if Kind.COST in present else {Kind.OTHER, Kind.PRIVATE}
        by_kind |= dict.fromkeys(booked_on, PostingRole.EXPENSE)
    elif present & {Kind.DEBTOR, Kind.REVENUE}:
        by_kind |= {Kind.DEBTOR: PostingRole.PAYMENT} if Kind.MONEY in present else {}
    elif present & {Kind.MONEY, Kind.PRIVATE, Kind.VAT}:
        by_kind |= {Kind.COST: PostingRole.EXPENSE}
    return tuple(by_kind.get(kind, PostingRole.OTHER) for kind in kinds)


def _identity(purchase: Transaction) -> tuple[object, ...]:
    """A supplier's number names an invoice for a year; a cash book's may come again next month."""
    who = purchase.supplier.creditor or purchase.supplier.name.casefold()
    if purchase.number and who:
        return purchase.number, who, purchase.date and purchase.date.year
    if purchase.number:
        return purchase.number, purchase.date
    return "", who, purchase.date, purchase.postings[0].text


def _source_of(
    transfer: Transaction, by_account: Mapping[tuple[str, str], list[_Invoice]]
) -> _Invoice | None:
    """The one invoice with the transfer's number from whose account it moves an amount."""
    listed = (by_account.get((transfer.number, posting.account), ()) for posting in transfer.postings)
    fitting = list({id(invoice): invoice for invoices in listed for invoice in invoices}.values())
    likeliest = [invoice for invoice in fitting if invoice.parts[0].date == transfer.date] or fitting
    return likeliest[0] if len(likeliest) == 1 else None


def _as_expense(transfer: Transaction) -> Transaction:
    postings = [
        replace(each, role=PostingRole.EXPENSE) if each.role is PostingRole.OTHER else each
        for each in transfer.postings
    ]
    return replace(transfer, postings=postings)


def _entry(parts: Sequence[Transaction]) -> JournalEntry:
    postings = tuple(posting for each in parts for posting in each.postings)
    return JournalEntry(parts[0].number, parts[0].date, parts[0].supplier, postings)
