"""Invoice lines, the unit of suggesting, deciding and learning, and bookings of them."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from kontier.domain.coding import Coding


class Origin(StrEnum):
    """Where a line's account came from.

    `history`: imported already booked. `journal`: a journal entry has it. `decision`: a person chose it.
    `certain` and `likely`: reconciliation inferred it.
    """

    HISTORY = "history"
    JOURNAL = "journal"
    DECISION = "decision"
    CERTAIN = "certain"
    LIKELY = "likely"


@dataclass(frozen=True, slots=True)
class Line:
    """An invoice line, booked if it has an `account` and open otherwise.

    `id` is 0 for a line that is not stored. Lines of one invoice share an `invoice_id`, and 0 stands for
    an invoice of its own. `invoice` is the printed number, and `position` counts from 1. `revision` is
    the books' revision when the line last changed.
    """

    supplier: str = ""
    description: str = ""
    amount: Decimal | None = None
    area: str = ""
    date: datetime.date | None = None
    account: str = ""
    tax_key: str = ""
    cost_centre: str = ""
    vat_rate: Decimal | None = None
    article: str = ""
    quantity: Decimal | None = None
    payment_method: str = ""
    account_hint: str = ""
    invoice: str = ""
    position: int = 1
    id: int = 0
    invoice_id: int = 0
    origin: Origin | None = None
    revision: int = 0
    currency: str = ""


@dataclass(frozen=True, slots=True)
class Booking:
    """An account for a stored line; an empty one opens the line again.

    A tax key or cost centre of None stays as it is. A line booked `once` is not learned from.
    `coding` has the parts of a line that needs more than these fields. None keeps the stored parts as long as
    the account stays.
    """

    line_id: int
    account: str
    origin: Origin | None = None
    tax_key: str | None = None
    cost_centre: str | None = None
    once: bool = False
    coding: Coding | None = None
