"""The chart of accounts."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Account:
    """A ledger account. `description` is the handbook's long text."""

    number: str
    name: str = ""
    description: str = ""
    closed: bool = False
    successor: str = ""


def current_account(number: str, chart: Mapping[str, Account]) -> str | None:
    """The open account that takes this one's postings today: itself, a successor, or none."""
    seen = set()
    while (account := chart.get(number)) and account.closed:
        if not account.successor or number in seen:
            return None
        seen.add(number)
        number = account.successor
    return number
