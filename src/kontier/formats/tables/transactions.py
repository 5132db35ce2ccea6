"""Balanced transactions: the role of each of their legs, and the documents that they make up."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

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
    def is_purchase(self) -> bool:
        return any(posting.role is PostingRole.EXPENSE for posting in self.postings)

    @property
    def is_transfer(self) -> bool:
        """Whether it only moves an amount between ledger accounts."""
        return not self.is_purchase and _COUNTER_KINDS.isdisjoint(self.kinds)


def roles(kinds: Sequence[Kind], amounts: Sequence[Decimal]) -> tuple[PostingRole, ...]:
    """What each leg of a transaction books."""
    pays = any(kind is Kind.CREDITOR and amount > 0 for kind, amount in zip(kinds, amounts, strict=True))
    return _roles(tuple(kinds), pays)


def entries(transactions: Iterable[Transaction]) -> tuple[JournalEntry, ...]:
    """One entry per document. An invoice takes its reversals and transfers along; payments stand apart."""
    listed = list(transactions)
    groups: dict[tuple[object, ...], list[Transaction]] = defaultdict(list)
    purchases: dict[str, list[list[Transaction]]] = defaultdict(list)
    for each in listed:
        if each.is_purchase:
            group = groups[_identity(each)]
            if not group and each.number:
                purchases[each.number].append(group)
            group.append(each)
    for each in listed:
        if each.is_transfer and (invoice := _source_of(each, purchases.get(each.number, []))):
            invoice.append(_as_expense(each))
        elif not each.is_purchase:
            groups[each.number, each.supplier, each.date, "no purchase"].append(each)
    found = [
        JournalEntry(first.number, first.date, first.supplier, tuple(_postings(group)))
        for group in groups.values()
        for first in group[:1]
    ]
    return tuple(sorted(found, key=lambda entry: entry.postings[0].row))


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


def _source_of(transfer: Transaction, invoices: list[list[Transaction]]) -> list[Transaction] | None:
    """The invoice, among those with its number, from one of whose accounts the transfer moves an amount."""
    touched = {posting.account for posting in transfer.postings}
    fitting = [
        invoice
        for invoice in invoices
        if any(each.role is PostingRole.EXPENSE and each.account in touched for each in _postings(invoice))
    ]
    same_day = [invoice for invoice in fitting if invoice[0].date == transfer.date]
    return (same_day or fitting)[0] if len(same_day or fitting) == 1 else None


def _as_expense(transfer: Transaction) -> Transaction:
    postings = [
        replace(each, role=PostingRole.EXPENSE) if each.role is PostingRole.OTHER else each
        for each in transfer.postings
    ]
    return replace(transfer, postings=postings)


def _postings(group: Iterable[Transaction]) -> list[Posting]:
    return [posting for each in group for posting in each.postings]
