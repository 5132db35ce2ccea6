"""What an account's name says, in German, Italian, English, French or Spanish."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from kontier.charts.data_files import read_data
from kontier.domain.charts import AccountKind, AccountPurpose
from kontier.domain.tax import TaxKind

_RATE = re.compile(r"([0-9]{1,2}(?:[.,][0-9])?) ?%")


def broad_kind_by_name(name: str) -> AccountKind | None:
    """The kind that a name gives away, where all that purchases are booked on count as expenses."""
    kind = _first_fitting("kinds", name)
    return AccountKind(kind) if kind else None


@lru_cache(maxsize=16384)
def kind_by_name(name: str) -> AccountKind | None:
    """The kind that a name gives away."""
    kind = _first_fitting("finer_kinds", name)
    return AccountKind(kind) if kind else broad_kind_by_name(name)


@lru_cache(maxsize=16384)
def names_purpose(name: str, purpose: AccountPurpose) -> bool:
    """Whether an account of the right kind serves this purpose, to judge by its name."""
    return bool(_patterns("purposes")[purpose.value].match(_start(name)))


@lru_cache(maxsize=16384)
def names_lost_vat(name: str) -> bool:
    """Whether an account collects the VAT that is not deducted, to judge by its name."""
    return _first_fitting("marks", name) == "lost VAT"


def names_import_vat(text: str) -> bool:
    """Whether an account's name or a line's text says import VAT."""
    return bool(_patterns("customs")["import VAT"].match(_start(text)))


def names_duty(text: str) -> bool:
    """Whether an account's name or a line's text says customs duty."""
    return bool(_patterns("customs")["duty"].match(_start(text)))


def names_agents_fund(name: str) -> bool:
    """Whether an account is named after the fund of Italy's commercial agents."""
    return _first_fitting("marks", name) == "agents' fund"


def vat_by_name(name: str) -> tuple[TaxKind | None, Decimal | None]:
    """The kind of VAT and the rate to which a VAT account's name confines it."""
    kind, rate = _first_fitting("vat_kinds", name), _RATE.search(name)
    return TaxKind(kind) if kind else None, Decimal(rate[1].replace(",", ".")) if rate else None


def _first_fitting(table: str, name: str) -> str:
    start = _start(name)
    return next((value for value, pattern in _patterns(table).items() if pattern.match(start)), "")


def _start(name: str) -> str:
    """A name as the patterns see it: in lower case, without the number before it."""
    return name[:200].lower().lstrip("0123456789 .-/")


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {value: re.compile(pattern, re.VERBOSE) for value, pattern in read_data("names")[table].items()}
