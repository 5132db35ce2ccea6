"""The standard charts: what an account's number says."""

import datetime
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from kontier.charts.data_files import parse_treatment, read_data
from kontier.charts.law import with_german_rate_of
from kontier.domain.charts import AccountKind, AccountPurpose, AccountTraits
from kontier.domain.profile import STANDARD_CHARTS
from kontier.domain.tax import TaxTreatment

PURCHASE_KINDS = frozenset(
    {
        AccountKind.EXPENSE,
        AccountKind.ASSET,
        AccountKind.LOW_VALUE_ASSET,
        AccountKind.ADVANCE,
        AccountKind.PREPAID,
    }
)
"""The kinds of account that purchases are meant to be booked on."""


class StandardChart:
    """A chart whose accounts are told by the start of their numbers.

    Attributes:
        country: Whose law it follows.
        is_binding: Whether a number says more than a name does.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.country: str = data["country"]
        self.is_binding: bool = data["numbering"] != "free"
        self._purposes = data.get("purposes", ())
        self._kinds = [(AccountKind(kind), accounts) for kind, accounts in data["kinds"].items()]

    def kind(self, account: str) -> AccountKind | None:
        """An account's kind, or None if its number is none of the chart's."""
        fitting = (kind for kind, prefixes in self._kinds if account.startswith(tuple(prefixes.split())))
        return next(fitting, AccountKind.OTHER if self.is_binding and account[:1].isdecimal() else None)

    def broad_kind(self, account: str) -> AccountKind:
        """An account's kind, where all that purchases are booked on count as expenses."""
        kind = self.kind(account) or AccountKind.OTHER
        return AccountKind.EXPENSE if kind in PURCHASE_KINDS else kind

    def account_for(self, purpose: AccountPurpose, treatment: TaxTreatment | None) -> str:
        """The start of the number of the account for a purpose, or "" if the chart names none."""
        for row in self._purposes:
            conditions = row.keys() - {"purpose", "account"}
            if row["purpose"] == purpose and all(
                getattr(treatment, name, None) == row[name] for name in conditions
            ):
                return str(row["account"])
        return ""


class DatevChart(StandardChart):
    """One of DATEV's charts, with ledger accounts of a given length. Personal accounts are longer."""

    def __init__(self, data: Mapping[str, Any], length: int) -> None:
        super().__init__(data)
        self.length = length
        self._kind_of = {
            number: kind for kind, spans in reversed(self._kinds) for number in _numbers_in(spans)
        }
        self._no_vat, self._sales_only, self._automatic_sales, self._no_deduction = (
            frozenset(_numbers_in(data.get(name, "")))
            for name in ("no_vat", "sales_only", "automatic_sales", "no_deduction")
        )
        self._automatic = {
            number: (parse_treatment(row), row.get("fixed_rate", False))
            for row in data.get("automatic", ())
            for number in _numbers_in(row["accounts"])
        }

    def kind(self, account: str) -> AccountKind | None:
        """An account's kind, or None if it is no number."""
        if account.isdecimal() and len(account) > self.length:
            return AccountKind.CREDITOR if account[0] in "789" else AccountKind.DEBTOR
        number = self._number(account)
        return None if number is None else self._kind_of.get(number, AccountKind.OTHER)

    def account_for(self, purpose: AccountPurpose, treatment: TaxTreatment | None) -> str:
        """The account for a purpose, or "" if the chart names none."""
        account = super().account_for(purpose, treatment)
        return account and account.ljust(self.length, "0")

    def traits(self, account: str, day: datetime.date | None) -> AccountTraits:
        """An account's kind, and its rules for the VAT of purchases on that day."""
        number = self._number(account)
        return AccountTraits(
            self.kind(account) or AccountKind.EXPENSE,
            self.automatic(account, day),
            number in self._no_vat,
            Decimal(0) if number in self._no_deduction else None,
        )

    def automatic(self, account: str, day: datetime.date | None) -> TaxTreatment | None:
        """The VAT of purchases that is worked out on an account without a key."""
        treatment, is_fixed = self._automatic.get(self._number(account) or 0, (None, True))
        return treatment if is_fixed or not treatment else with_german_rate_of(day, treatment)

    def is_for_sales(self, account: str) -> bool:
        """Whether an account refuses the keys for purchases, since it takes only the VAT of sales."""
        return self._number(account) in self._sales_only or self.is_automatic_for_sales(account)

    def is_automatic_for_sales(self, account: str) -> bool:
        """Whether the VAT of sales is worked out on an account without a key."""
        return self._number(account) in self._automatic_sales

    def _number(self, account: str) -> int | None:
        """A ledger account's number in the chart: its first four digits."""
        return int(account[:4]) if account.isdecimal() and len(account) <= self.length else None


@cache
def standard_chart(name: str, length: int = 4) -> StandardChart | None:
    """The standard chart of this name, if there is one. `length` is that of DATEV's ledger accounts."""
    if name not in STANDARD_CHARTS:
        return None
    data = read_data(name.lower())
    return DatevChart(data, length) if data["numbering"] == "DATEV" else StandardChart(data)


@cache
def datev_chart(code: str, length: int) -> DatevChart:
    """The chart that a DATEV file names as "03" or "04". For any other, what most of its charts share."""
    chart = standard_chart(f"SKR{code}", length)
    return chart if isinstance(chart, DatevChart) else DatevChart(read_data("datev"), length)


def french_chart() -> StandardChart:
    """The plan comptable général."""
    return StandardChart(read_data("pcg"))


def likely_skr(purchase_accounts: Iterable[str], length: int) -> str:
    """The code of the chart in which most of these accounts are costs, or "" if they do not tell."""
    classes = Counter(account.zfill(length)[0] for account in purchase_accounts if len(account) <= length)
    skr03_lead = classes["3"] + classes["4"] - classes["5"] - classes["6"]
    return "03" if skr03_lead > 0 else "04" if skr03_lead < 0 else ""


def _numbers_in(spans: str) -> Iterator[int]:
    """The numbers in a text such as "3400-3409 3418"."""
    for span in spans.split():
        yield from range(int(span[:4]), int(span[-4:]) + 1)
