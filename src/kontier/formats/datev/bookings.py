"""Rows as DATEV keeps them: one gross amount between an account and a contra account."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache

from kontier.charts import tax_keys
from kontier.charts.standard import datev_chart, likely_skr
from kontier.domain.charts import AccountKind
from kontier.domain.invoices import Party
from kontier.domain.journal import Posting
from kontier.domain.money import cents, net_of_gross
from kontier.domain.problems import InputError, Problem
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.formats.tables.documents import parties
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, posting_roles

_NET_HEADING = re.compile(r"netto|\bnet\b|excl", re.IGNORECASE)
_TAXED_FIRST = (
    AccountKind.EXPENSE,
    AccountKind.SETTLEMENT,
    AccountKind.REVENUE,
    AccountKind.PRIVATE,
    AccountKind.OTHER,
)


class BookingRows:
    """Turns a table of DATEV rows into transactions. `chart` is "03" or "04", or else inferred."""

    def __init__(self, table: Table, account_length: int, chart: str = "", currency: str = "EUR") -> None:
        self._table, self._length, self._currency = table, account_length, currency
        self._pairs = list(
            zip(self._padded_accounts("account"), self._padded_accounts("contra_account"), strict=True)
        )
        keys = {key: tax_keys.without_reversal(key) for key in set(table.texts("tax_key"))}
        self._keys = list(map(keys.__getitem__, table.texts("tax_key")))
        self.chart = chart or likely_skr(self._purchase_accounts(), account_length)
        self._written_net = bool(_NET_HEADING.search(table.heading("amount")))
        used = {account for pair in self._pairs for account in pair}
        self._chart = datev_chart(self.chart, account_length)
        self._kinds = {account: self._chart.broad_kind(account) for account in used}
        self._automatic = {account for account in used if self._chart.automatic(account, None)}

    def transactions(
        self, amounts: Sequence[Decimal], dates: Sequence[datetime.date | None]
    ) -> Iterator[Transaction]:
        """One transaction per row. `amounts` are debit positive for the account in the first column."""
        table, rates = self._table, self._table.amounts("tax_rate")
        self._report_unknown_keys(rates)
        texts = map(table.texts, ("invoice_id", "description", "booking_area", "cost_centre", "tax_case"))
        rows = zip(
            self._pairs,
            self._keys,
            dates,
            parties(table),
            self._in_ledger_currency(amounts),
            rates,
            *texts,
            strict=True,
        )
        for row, (pair, key, date, party, money, rate, number, text, area, centre, case) in zip(
            table.row_numbers, rows, strict=True
        ):
            amount, foreign, currency = money
            kinds = self._kinds[pair[0]], self._kinds[pair[1]]
            taxed = _taxed_side(kinds)
            postings = []
            for side, role in enumerate(posting_roles(kinds, (amount, -amount))):
                sign, leg_key = 1 - 2 * side, key if side == taxed else ""
                effective_key = key if key == tax_keys.NO_TAX_KEY else leg_key
                net, gross = self._net_and_gross(pair[side], sign * amount, effective_key, date, rate)
                signed_foreign = foreign and sign * foreign
                postings.append(
                    Posting(
                        pair[side],
                        net,
                        role,
                        text,
                        area,
                        leg_key,
                        centre,
                        gross,
                        signed_foreign,
                        currency,
                        row,
                        case if side == taxed else "",
                    )
                )
            yield Transaction(number, date, self._supplier(party, pair), postings, kinds)

    def _net_and_gross(
        self, account: str, amount: Decimal, key: str, date: datetime.date | None, rate: Decimal | None
    ) -> tuple[Decimal, Decimal | None]:
        """The amount that stays on the account, and the gross amount if the row is or may be taxed."""
        if self._written_net or not (key or account in self._automatic):
            return amount, None
        treatment = _treatment_of_key(key, date, rate) if key else self._chart.automatic(account, date)
        if treatment is None:
            return amount, amount
        if treatment.charged_rate:
            return net_of_gross(amount, treatment.rate), amount
        if treatment.deductible == 0:
            return cents(amount * (100 + treatment.rate) / 100), amount
        return amount, None

    def _supplier(self, party: Party, pair: tuple[str, str]) -> Party:
        """The row's supplier, with its creditor number if one of the two accounts is a creditor's."""
        creditors = [
            account
            for account in pair
            if len(account) > self._length and self._kinds[account] is AccountKind.CREDITOR
        ]
        return _with_creditor(party, creditors[0]) if creditors else party

    def _padded_accounts(self, name: str) -> list[str]:
        """The field's accounts, with the leading zeros that DATEV leaves out."""
        texts = self._table.texts(name)
        padded = {}
        for text in dict.fromkeys(texts):
            digits = text.lstrip("0")
            if not (digits.isascii() and digits.isdecimal() and len(digits) <= self._length + 1):
                index = texts.index(text)
                raise InputError(
                    "datev.not_an_account",
                    location=self._table.place(index, name),
                    cell=self._table.describe_cell(index, name),
                    length=self._length,
                )
            padded[text] = digits.zfill(self._length)
        return list(map(padded.__getitem__, texts))

    def _purchase_accounts(self) -> Iterator[str]:
        """The accounts of rows that have an input VAT key or a creditor."""
        for pair, key in zip(self._pairs, self._keys, strict=True):
            if key in ("8", "9") or any(
                len(account) > self._length and account[0] in "789" for account in pair
            ):
                yield from pair

    def _in_ledger_currency(
        self, amounts: Sequence[Decimal]
    ) -> Iterator[tuple[Decimal, Decimal | None, str]]:
        """Each amount in the ledger's currency, and as written with its currency if that is another."""
        table = self._table
        rows = zip(
            amounts, table.texts("currency"), table.amounts("base_amount"), table.amounts("rate"), strict=True
        )
        for index, (amount, currency, base, rate) in enumerate(rows):
            if currency.upper() in ("", "€", self._currency):
                yield amount, None, ""
            elif base:
                yield base.copy_sign(amount), amount, currency.upper()
            elif rate:
                yield cents(amount / rate), amount, currency.upper()
            else:
                table.warnings.append(
                    Problem("datev.no_exchange_rate", location=table.place(index), currency=currency[:3])
                )
                yield amount, amount, currency.upper()

    def _report_unknown_keys(self, rates: Sequence[Decimal | None]) -> None:
        first_rows: dict[str, int] = {}
        for index, (key, rate) in enumerate(zip(self._keys, rates, strict=True)):
            if key and not _treatment_of_key(key, None, rate):
                first_rows.setdefault(key, index)
        self._table.warnings.extend(
            Problem("datev.unknown_tax_key", location=self._table.place(index), key=key[:10])
            for key, index in first_rows.items()
        )


@lru_cache(maxsize=16384)
def _treatment_of_key(key: str, date: datetime.date | None, rate: Decimal | None) -> TaxTreatment | None:
    """What a key does on that day, if that is known. One that names no rate takes the row's."""
    treatment = tax_keys.purchase_treatment(key, date) or tax_keys.sales_treatment(key, date)
    if treatment and treatment.kind is TaxKind.DOMESTIC and not treatment.rate:
        return replace(treatment, rate=rate) if rate is not None and 0 <= rate < 100 else None
    return treatment


@lru_cache(maxsize=4096)
def _with_creditor(party: Party, creditor: str) -> Party:
    return replace(party, creditor=creditor)


@cache
def _taxed_side(kinds: tuple[AccountKind, AccountKind]) -> int:
    """Which account a tax key belongs to, 0 or 1: the cost, or the contra account if both are costs."""
    return next((side for kind in _TAXED_FIRST for side in (1, 0) if kinds[side] is kind), 1)
