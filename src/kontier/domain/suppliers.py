"""Suppliers as the books know them."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.invoices import Party


@dataclass(frozen=True, slots=True)
class Supplier:
    """A supplier. Its name is distinct within the books, and `spellings` are its other names."""

    id: int
    party: Party
    spellings: tuple[str, ...] = ()
    invoices: int = 0
    last_date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class SupplierMerge:
    """A supplier as it was before a `step` merged it into another. `at_import` if no person did that."""

    step: int
    supplier_id: int
    party: Party
    at_import: bool


@dataclass(frozen=True, slots=True)
class AccountUse:
    """How much of a supplier's business went to one account in one currency, and when."""

    account: str
    name: str
    lines: int
    amount: Decimal
    first_date: datetime.date | None
    last_date: datetime.date | None
    currency: str = ""
