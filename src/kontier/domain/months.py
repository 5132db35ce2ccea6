"""A calendar month."""

import calendar
import datetime
import re
from dataclasses import dataclass
from typing import Self

from kontier.domain.problems import InputError

_WRITTEN = re.compile(r"((?:19|2[0-9])[0-9]{2})-(0?[1-9]|1[0-2])")


@dataclass(frozen=True, slots=True, order=True)
class Month:
    """A month, written like 2025-03. Adding a number gives a later one."""

    year: int
    number: int

    @classmethod
    def of(cls, day: datetime.date) -> Self:
        """The month that a day lies in."""
        return cls(day.year, day.month)

    @classmethod
    def parse(cls, text: str) -> Self:
        """The month that is written like 2025-03."""
        if not (match := _WRITTEN.fullmatch(text.strip())):
            raise InputError("document_list.not_a_month", text=text[:60])
        return cls(int(match[1]), int(match[2]))

    @property
    def first_day(self) -> datetime.date:
        return datetime.date(self.year, self.number, 1)

    @property
    def last_day(self) -> datetime.date:
        return datetime.date(self.year, self.number, calendar.monthrange(self.year, self.number)[1])

    def __add__(self, months: int) -> Self:
        years, index = divmod(self.number - 1 + months, 12)
        return type(self)(self.year + years, index + 1)

    def __sub__(self, months: int) -> Self:
        return self + -months

    def __str__(self) -> str:
        return f"{self.year:04}-{self.number:02}"
