"""Rows as DATEV keeps them: one gross amount between an account and a contra account."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache

from kontier.domain.invoices import Party
from kontier.domain.journal import Posting
from kontier.domain.money import cents
from kontier.domain.problems import InputError, Problem
from kontier.formats.datev import tax
from kontier.formats.tables.account_kinds import AccountKind, kind_in_skr, likely_skr
from kontier.formats.tables.documents import parties
from kontier.formats.tables.table import Table
from kontier.formats.tables.transactions import Transaction, posting_roles

_NET_HEADING = re.compile(r"netto|\bnet\b|excl", re.IGNORECASE)
_TAXED_FIRST = (
    AccountKind.COST,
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
        self._keys = list(map(tax.without_reversal, table.texts("tax_key")))
        self.chart = chart or likely_skr(self._purchase_accounts(), account_length)
        self._written_net = bool(_NET_HEADING.search(table.heading("amount")))
        used = {account for pair in self._pairs for account in pair}
        self._kinds = {account: kind_in_skr(account, self.chart, account_length) for account in used}
        self._automatic = {
            account: tax.treatment_of_account(account, self.chart, account_length) for account in used
        }

    def transactions(
        self, amounts: Sequence[Decimal], dates: Sequence[datetime.date | None]
    ) -> Iterator[Transaction]:
        """One transaction per row. `amounts` are debit positive for the account in the first column."""
        table = self._table
        self._report_unknown_keys()
        texts = map(table.texts, ("invoice_id", "description", "booking_area", "cost_centre"))
        rows = zip(
            self._pairs,
            self._keys,
            dates,
            parties(table),
            self._in_ledger_currency(amounts),
            *texts,
            strict=True,
        )
        for row, (pair, key, date, party, money, number, text, area, centre) in zip(
            table.row_numbers, rows, strict=True
        ):
            amount, foreign, currency = money
            kinds = self._kinds[pair[0]], self._kinds[pair[1]]
            taxed = _taxed_side(kinds)
            postings = []
            for side, role in enumerate(posting_roles(kinds, (amount, -amount))):
                sign, leg_key = 1 - 2 * side, key if side == taxed else ""
                net, gross = self._net_and_gross(pair[side], sign * amount, key, side == taxed, date)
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
                    )
                )
            yield Transaction(number, date, self._supplier(party, pair), postings, kinds)

    def _net_and_gross(
        self, account: str, amount: Decimal, key: str, taxed: bool, date: datetime.date | None
    ) -> tuple[Decimal, Decimal | None]:
        """The amount that stays on the account, and the gross amount if the row is or may be taxed."""
        if key == tax.NO_TAX_KEY or self._written_net:
            return amount, None
        treatment = tax.treatment_of_key(key) if key and taxed else self._automatic[account]
        if treatment is None:
            return amount, amount if key and taxed else None
        return (amount, None) if treatment is tax.UNTAXED else (treatment.on(date).cost(amount), amount)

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

    def _report_unknown_keys(self) -> None:
        for key in dict.fromkeys(self._keys):
            if key and not tax.treatment_of_key(key):
                self._table.warnings.append(
                    Problem(
                        "datev.unknown_tax_key",
                        location=self._table.place(self._keys.index(key)),
                        key=key[:10],
                    )
                )


@lru_cache(maxsize=4096)
def _with_creditor(party: Party, creditor: str) -> Party:
    return replace(party, creditor=creditor)


@cache
def _taxed_side(kinds: tuple[AccountKind, AccountKind]) -> int:
    """Which account a tax key belongs to, 0 or 1: the cost, or the contra account if both are costs."""
    return next((side for kind in _TAXED_FIRST for side in (1, 0) if kinds[side] is kind), 1)
