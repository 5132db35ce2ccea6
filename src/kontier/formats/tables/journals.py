"""A journal in a table: totals per invoice and account, or every side of every transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.journal import JournalEntry, PostingRole
from kontier.domain.problems import InputError
from kontier.formats.tables import double_entry
from kontier.formats.tables.account_classification import classify_accounts, skr_account_length
from kontier.formats.tables.documents import group_by_document, parties
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, group_into_entries, posting_roles

_ZERO = Decimal(0)


def read_totals(table: Table, amounts: Sequence[Decimal | None]) -> tuple[JournalEntry, ...]:
    """One entry per invoice, with every row as it stands."""
    _require_accounts(table)
    postings = double_entry.plain_postings(table, _blanks_as_zero(amounts))
    return tuple(
        JournalEntry(group.number, group.date, group.supplier, tuple(postings[row] for row in group.rows))
        for group in group_by_document(table.texts("invoice_id"), table.dates("date"), parties(table))
    )


def read_full_journal(table: Table, amounts: Sequence[Decimal | None]) -> tuple[JournalEntry, ...] | None:
    """The entries with a role on every posting, or None if the table shows only one side of them."""
    filled_amounts = _blanks_as_zero(amounts)
    if (
        filled_amounts
        and any(filled_amounts)
        and all(table.texts("contra_account"))
        and all(table.texts("account"))
    ):
        journal = _read_contra_rows(table, filled_amounts)
        if not table.has("side", "debit") and _mostly_reversed(journal):
            return _read_contra_rows(table, [-amount for amount in filled_amounts])
        return journal
    runs = double_entry.balanced_runs(table, filled_amounts)
    if runs is None:
        return None
    _require_accounts(table)
    return group_into_entries(double_entry.transactions_from_runs(table, filled_amounts, runs))


def _read_contra_rows(table: Table, amounts: Sequence[Decimal]) -> tuple[JournalEntry, ...]:
    """The entries of a table whose rows name both an account and a contra account."""
    if length := skr_account_length(table):
        from kontier.formats.datev.bookings import BookingRows

        return group_into_entries(BookingRows(table, length).transactions(amounts, table.dates("date")))
    return group_into_entries(_contra_transactions(table, amounts))


def _contra_transactions(table: Table, amounts: Sequence[Decimal]) -> Iterator[Transaction]:
    """One transaction of two legs for each row, with no VAT taken out."""
    postings = double_entry.plain_postings(table, amounts)
    pairs = [
        (posting, replace(posting, account=contra, amount=-posting.amount, tax_key="", foreign_amount=None))
        for posting, contra in zip(postings, table.texts("contra_account"), strict=True)
    ]
    kinds = classify_accounts(table, [[(leg.account, leg.amount) for leg in pair] for pair in pairs])
    rows = zip(table.texts("invoice_id"), table.dates("date"), parties(table), pairs, strict=True)
    for number, date, supplier, pair in rows:
        leg_kinds = tuple(kinds[leg.account] for leg in pair)
        leg_roles = posting_roles(leg_kinds, [leg.amount for leg in pair])
        with_roles = [replace(leg, role=role) for leg, role in zip(pair, leg_roles, strict=True)]
        yield Transaction(number, date, supplier, with_roles, leg_kinds)


def _mostly_reversed(journal: Sequence[JournalEntry]) -> bool:
    """Whether most costs came out negative, which shows that the first account is the credited one."""
    costs = [
        posting.amount
        for entry in journal
        for posting in entry.postings
        if posting.role is PostingRole.EXPENSE
    ]
    return sum(amount < 0 for amount in costs) > len(costs) / 2


def _blanks_as_zero(amounts: Sequence[Decimal | None]) -> list[Decimal]:
    return [_ZERO if amount is None else amount for amount in amounts]


def _require_accounts(table: Table) -> None:
    if not all(accounts := table.texts("account")):
        raise InputError(
            "table.journal_row_without_account", location=table.place(accounts.index(""), "account")
        )
