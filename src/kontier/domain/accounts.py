"""The chart of accounts."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.charts import AccountKind
from kontier.domain.tax import TaxTreatment
from kontier.i18n.messages import Term


class KindSource(Term):
    """What tells an account's kind."""

    USER = "set by hand"
    CHART = "from the standard chart"
    NAME = "inferred from the name"
    USE = "inferred from the postings"
    DEFAULT = "assumed"


@dataclass(frozen=True, slots=True)
class Account:
    """A ledger account. `description` is the handbook's long text.

    `kind` and the `deductible` share of its VAT are set only where a person has corrected the chart.
    """

    number: str
    name: str = ""
    description: str = ""
    closed: bool = False
    successor: str = ""
    kind: AccountKind | None = None
    deductible: Decimal | None = None


@dataclass(frozen=True, slots=True)
class ClassifiedAccount(Account):
    """An account with what holds for it today, whether or not a person has corrected it.

    `automatic` is the VAT that the ledger works out on it without a tax key. One that `takes_no_vat` refuses
    every key.
    """

    effective_kind: AccountKind = AccountKind.EXPENSE
    kind_source: KindSource = KindSource.DEFAULT
    automatic: TaxTreatment | None = None
    takes_no_vat: bool = False


def current_account(number: str, chart: Mapping[str, Account]) -> str | None:
    """The open account that takes an account's postings today: itself, its last successor, or None."""
    visited = set()
    while (account := chart.get(number)) and account.closed:
        if not account.successor or number in visited:
            return None
        visited.add(number)
        number = account.successor
    return number
