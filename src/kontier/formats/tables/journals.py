"""A journal in a table: totals per invoice and account, or every side of every transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.journal import JournalEntry, PostingRole
from kontier.domain.problems import InputError
from kontier.formats.datev.bookings import Bookings
from kontier.formats.tables import double_entry
from kontier.formats.tables.documents import documents, parties
from kontier.formats.tables.numbering import account_kinds, skr_account_length
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, entries, roles

_ZERO = Decimal(0)


def read_totals(table: Table, amounts: Sequence[Decimal | None]) -> tuple[JournalEntry, ...]:
    """One entry per invoice, with every row as it stands."""
    _require_accounts(table)
    postings = double_entry.plain_postings(table, _numbers(amounts))
    return tuple(
        JournalEntry(each.number, each.date, each.supplier, tuple(postings[row] for row in each.rows))
        for each in documents(table.texts("invoice_id"), table.dates("date"), parties(table))
    )


def read_full_journal(table: Table, amounts: Sequence[Decimal | None]) -> tuple[JournalEntry, ...] | None:
    """The entries with a role on every posting, or None if the table shows only one side of them."""
    numbers = _numbers(amounts)
    if numbers and any(numbers) and all(table.texts("contra_account")) and all(table.texts("account")):
        found = _paired(table, numbers)
        if not table.has("side", "debit") and _mostly_reversed(found):
            return _paired(table, [-amount for amount in numbers])
        return found
    runs = double_entry.balanced_runs(table, numbers)
    if runs is None:
        return None
    _require_accounts(table)
    return entries(double_entry.transactions(table, numbers, runs))


def _paired(table: Table, amounts: Sequence[Decimal]) -> tuple[JournalEntry, ...]:
    """Rows that name both accounts."""
    if length := skr_account_length(table):
        return entries(Bookings(table, length).transactions(amounts, table.dates("date")))
    return entries(_untaxed_pairs(table, amounts))


def _untaxed_pairs(table: Table, amounts: Sequence[Decimal]) -> Iterator[Transaction]:
    postings = double_entry.plain_postings(table, amounts)
    pairs = [
        (posting, replace(posting, account=contra, amount=-posting.amount, tax_key="", foreign_amount=None))
        for posting, contra in zip(postings, table.texts("contra_account"), strict=True)
    ]
    kinds = account_kinds(table, [[(each.account, each.amount) for each in pair] for pair in pairs])
    rows = zip(table.texts("invoice_id"), table.dates("date"), parties(table), pairs, strict=True)
    for number, date, supplier, pair in rows:
        legs = tuple(kinds[each.account] for each in pair)
        booked = roles(legs, [each.amount for each in pair])
        with_roles = [replace(each, role=role) for each, role in zip(pair, booked, strict=True)]
        yield Transaction(number, date, supplier, with_roles, legs)


def _mostly_reversed(found: Sequence[JournalEntry]) -> bool:
    """Without a column for the side, the first account may be the credited one."""
    costs = [each.amount for entry in found for each in entry.postings if each.role is PostingRole.EXPENSE]
    return sum(amount < 0 for amount in costs) > len(costs) / 2


def _numbers(amounts: Sequence[Decimal | None]) -> list[Decimal]:
    return [_ZERO if amount is None else amount for amount in amounts]


def _require_accounts(table: Table) -> None:
    if not all(accounts := table.texts("account")):
        raise InputError(
            "table.journal_row_without_account", location=table.place(accounts.index(""), "account")
        )
