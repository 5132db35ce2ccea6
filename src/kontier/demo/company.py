"""The synthetic company: its chart of accounts, its suppliers, and how it books what they sell."""

import csv
import datetime
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files

import msgspec
from stdnum.iso7064 import mod_11_10

from kontier.domain.accounts import Account
from kontier.domain.invoices import Party
from kontier.domain.journal import LedgerSettings

LEDGER = LedgerSettings(adviser=1001, client=1, fiscal_year_start=datetime.date(2025, 1, 1), chart="03")
COST_CENTRES = {"Produktion": "100", "Verwaltung": "200", "Vertrieb": "300", "Entwicklung": "400"}
FREIGHT_ACCOUNT = "3800"
DISCOUNT_ACCOUNT = "3770"
BANK_ACCOUNT = "1200"

_FIRST_CREDITOR = 70001


class ItemTerms(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is special about an item. `data/trades.toml` explains the fields."""

    vat: int = 19
    most: int = 1
    areas: dict[str, str] = {}
    since: tuple[datetime.date, str] | None = None
    only: str = ""


class PurchasedItem(msgspec.Struct, frozen=True, array_like=True):
    """Something that the company buys."""

    text: str
    lowest: int
    highest: int
    account: str
    weight: float
    terms: ItemTerms = ItemTerms()


class Trade(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A line of business: its suppliers, what they sell, and how many invoices they send a month."""

    suppliers: list[str]
    areas: list[str]
    items: list[PurchasedItem]
    monthly: int = 0
    lines: int = 1
    freight: bool = False
    payment: str = "transfer"


@dataclass(frozen=True, slots=True)
class DemoSupplier:
    """A supplier, what it sells, and its share of its trade's invoices."""

    party: Party
    trade: Trade
    items: list[PurchasedItem]
    share: float


@dataclass(frozen=True, slots=True)
class Company:
    """The company's master data: its chart of accounts, when accounts closed, and its suppliers."""

    chart: Mapping[str, Account]
    closed_on: Mapping[str, datetime.date]
    suppliers: list[DemoSupplier]

    def supplier_named(self, first_word: str) -> Party:
        """The first supplier whose name begins with a word."""
        return next(known.party for known in self.suppliers if known.party.name.split()[0] == first_word)

    def account(self, item: PurchasedItem, area: str, day: datetime.date) -> str:
        """The account for the item on that day, or "" once that has closed without a successor."""
        since = item.terms.since
        number = since[1] if since and day >= since[0] else item.terms.areas.get(area, item.account)
        return (
            self.chart[number].successor if self.closed_on.get(number, datetime.date.max) <= day else number
        )


def load_company() -> Company:
    """Load the company from the package's data files."""
    data = files("kontier.demo") / "data"
    rows = list(csv.DictReader((data / "accounts.csv").read_text("utf-8").splitlines(), delimiter=";"))
    trades = msgspec.toml.decode((data / "trades.toml").read_bytes(), type=dict[str, list[Trade]])["trade"]
    chart = [
        Account(row["account"], row["name"], row["description"], bool(row["closed_on"]), row["successor"])
        for row in rows
    ]
    return Company(
        {account.number: account for account in chart},
        {row["account"]: datetime.date.fromisoformat(row["closed_on"]) for row in rows if row["closed_on"]},
        list(_suppliers(trades)),
    )


def recipient(area: str) -> Party:
    """The part of the company that an invoice is addressed to."""
    return Party(f"Musterwerk {area}", OWN_PARTY.vat_id)


def invent_party(name: str, serial: int, creditor: str = "") -> Party:
    """A party whose numbers have valid check digits, but lie outside the ranges that are in use."""
    account, vat_number = f"{serial:018}", f"999{serial:05}"
    check_digits = 98 - int(f"{account}131400") % 97  # ISO 13616; 1314 spells DE
    vat_id = f"DE{vat_number}{mod_11_10.calc_check_digit(vat_number)}"
    return Party(name, vat_id, iban=f"DE{check_digits:02}{account}", creditor=creditor)


OWN_PARTY = invent_party("Musterwerk GmbH", 10)


def _suppliers(trades: list[Trade]) -> Iterator[DemoSupplier]:
    creditor = _FIRST_CREDITOR
    for trade in trades:
        common_items = [item for item in trade.items if not item.terms.only]
        exclusive_items = [
            [item for item in trade.items if item.terms.only == name.split()[0]] for name in trade.suppliers
        ]
        weights = [
            sum(item.weight for item in items or common_items) / (1 if items else rank)
            for rank, items in enumerate(exclusive_items, 1)
        ]
        for name, items, weight in zip(trade.suppliers, exclusive_items, weights, strict=True):
            party = invent_party(name, creditor, str(creditor))
            yield DemoSupplier(party, trade, items or common_items, weight / sum(weights))
            creditor += 1
