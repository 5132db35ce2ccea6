"""Periods of service, and fiscal years."""

import datetime
from dataclasses import dataclass

ONE_DAY = datetime.timedelta(1)
_LONGEST_YEARS, _LAST_YEAR = 30, 2200


@dataclass(frozen=True, slots=True)
class ServicePeriod:
    """The days on which something was supplied, both ends included."""

    start: datetime.date
    end: datetime.date

    @property
    def is_usable(self) -> bool:
        """Whether it runs forwards and ends. Some invoices print the year 9999 for "until further notice"."""
        return self.start <= self.end and self.end.year <= min(self.start.year + _LONGEST_YEARS, _LAST_YEAR)


def fiscal_year_start(day: datetime.date, any_start: datetime.date, years_later: int = 0) -> datetime.date:
    """The first day of the fiscal year that holds a day, or of a later one. `any_start` begins some year."""
    year = day.year - ((day.month, day.day) < (any_start.month, any_start.day)) + years_later
    return datetime.date(year, any_start.month, 1) + datetime.timedelta(any_start.day - 1)
