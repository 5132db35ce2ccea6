"""Giving account numbers back the leading zeros that a spreadsheet has dropped."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from kontier.domain.files import Contents


def padded_accounts(numbers: Collection[str], chart: Collection[str]) -> dict[str, str]:
    """For those of these numbers that the chart has only with leading zeros, that one account."""
    padded = [number for number in chart if number.startswith("0") and number.isdecimal()]
    counts = Counter(number.lstrip("0") for number in padded)
    by_short = {number.lstrip("0"): number for number in padded if counts[number.lstrip("0")] == 1}
    return {number: by_short[number] for number in numbers if number in by_short and number not in chart}


def with_zeros(contents: Contents, chart: Collection[str]) -> Contents:
    """A history or journal with the chart's accounts, if none of its own has kept a leading zero."""
    numbers = [account.number for account in contents.accounts]
    full = {} if any(number.startswith("0") for number in numbers) else padded_accounts(numbers, chart)
    if not full:
        return contents
    invoices = (
        replace(
            invoice,
            lines=tuple(
                replace(line, account=full.get(line.account, line.account)) for line in invoice.lines
            ),
        )
        for invoice in contents.invoices
    )
    entries = (
        replace(
            entry,
            postings=tuple(
                replace(row, account=full.get(row.account, row.account)) for row in entry.postings
            ),
        )
        for entry in contents.entries
    )
    accounts = (
        replace(account, number=full.get(account.number, account.number)) for account in contents.accounts
    )
    return replace(contents, invoices=tuple(invoices), entries=tuple(entries), accounts=tuple(accounts))
