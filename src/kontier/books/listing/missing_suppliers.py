"""Finding the suppliers that bill every month and are missing in one.

The shorter a supplier's unbroken run of months, the more alike its invoices must be to count as monthly.
"""

import datetime
from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from itertools import takewhile
from statistics import median_low

from sqlalchemy import Connection

from kontier.domain.document_list import MissingSupplier
from kontier.domain.months import Month
from kontier.domain.stored import StoredInvoice
from kontier.store import billing, invoices

_SHORT_RUN, _MEDIUM_RUN, _LONG_RUN = 3, 6, 12
_SHORT_RUN_DAYS, _MEDIUM_RUN_DAYS = 5, 10  # how far apart the days of the month may lie
_ALIKE_RATIO = Decimal("1.25")  # of the largest monthly sum to the smallest
_FREQUENT = 3  # days with an invoice in a month
_SLIP_DAYS = 7  # how far an invoice may stray into the month before or after
_GRACE = datetime.timedelta(days=5)  # for the post


class BillingPattern:
    """A supplier's billing days around a month. `run` has those of the months before, latest first."""

    def __init__(self, dates: Collection[datetime.date], month: Month) -> None:
        self._month = month
        self._days: dict[Month, list[int]] = defaultdict(list)
        for date in sorted(dates):
            self._days[Month.of(date)].append(date.day)
        self.run = list(takewhile(bool, (self._days[month - back] for back in range(1, _LONG_RUN + 1))))

    def has_gap(self, today: datetime.date) -> bool:
        """Whether the month lacks an invoice that is due, and that was not dated a little early or late."""
        if self._days[self._month] or len(self.run) < _SHORT_RUN:
            return False
        usual_day = min(max(days[0] for days in self.run), self._month.last_day.day)
        if today <= self._month.first_day.replace(day=usual_day) + _GRACE:
            return False
        usual_count = median_low(map(len, self.run))
        before, after = self.run[0], self._days[self._month + 1]
        came_early = len(before) > usual_count and before[-1] > (self._month - 1).last_day.day - _SLIP_DAYS
        came_late = len(after) > usual_count and after[0] <= _SLIP_DAYS
        return not (came_early or came_late)

    def is_monthly(self, recent_totals: Sequence[Decimal]) -> bool:
        """Whether the run is long or even enough. `recent_totals` are those of the last three months."""
        are_alike = 0 < max(recent_totals) <= min(recent_totals) * _ALIKE_RATIO
        if len(self.run) >= _LONG_RUN and (are_alike or min(map(len, self.run)) >= _FREQUENT):
            return True
        if len(self.run) >= _MEDIUM_RUN and self._spread(_MEDIUM_RUN) <= _MEDIUM_RUN_DAYS:
            return True
        return are_alike and self._spread(_SHORT_RUN) <= _SHORT_RUN_DAYS

    def _spread(self, months: int) -> int:
        first_days = [days[0] for days in self.run[:months]]
        return max(first_days) - min(first_days)


def missing_suppliers(connection: Connection, month: Month, today: datetime.date) -> list[MissingSupplier]:
    """The monthly suppliers without an invoice in this month, by name."""
    dates = billing.days_by_supplier(connection, (month - _LONG_RUN).first_day, (month + 1).last_day)
    patterns = {key: BillingPattern(days, month) for key, days in dates.items() if len(days) >= _SHORT_RUN}
    with_gap = {key: pattern for key, pattern in patterns.items() if pattern.has_gap(today)}
    ids = billing.invoice_ids(connection, with_gap, (month - _SHORT_RUN).first_day, (month - 1).last_day)
    recent: dict[int, list[StoredInvoice]] = defaultdict(list)
    for stored in invoices.by_ids(connection, ids):
        recent[stored.supplier_id].append(stored)
    missing = [
        _missing(len(pattern.run), recent[key])
        for key, pattern in with_gap.items()
        if pattern.is_monthly(_totals_by_month(recent[key]))
    ]
    return sorted(missing, key=lambda supplier: supplier.supplier.casefold())


def _totals_by_month(recent: Sequence[StoredInvoice]) -> list[Decimal]:
    totals: dict[Month, Decimal] = defaultdict(Decimal)
    for stored in recent:
        totals[Month.of(_date(stored))] += stored.net
    return list(totals.values())


def _missing(months: int, recent: Sequence[StoredInvoice]) -> MissingSupplier:
    last = max(recent, key=lambda stored: (_date(stored), stored.id))
    return MissingSupplier(last.invoice.supplier.name, months, _date(last), last.net, last.invoice.currency)


def _date(stored: StoredInvoice) -> datetime.date:
    return stored.invoice.date or datetime.date.min
