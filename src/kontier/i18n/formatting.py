"""How numbers, money and dates are written in a language and region."""

from __future__ import annotations

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from kontier.i18n.languages import HOME_REGIONS, Language

if TYPE_CHECKING:
    from babel import Locale

_CENT = Decimal("0.01")
_MOST_DIGITS = 6


class LocaleFormats:
    """Formats values with Babel's locale data.

    English without a region has Python's own separators and ISO dates, and so starts without loading Babel.
    """

    def __init__(self, language: Language | str = Language.EN, region: str = "") -> None:
        self.language = Language(language)
        self.region = region
        self._neutral = self.language is Language.EN and not region

    @cached_property
    def locale(self) -> Locale:
        """Babel's data for this language and region."""
        from babel import Locale

        return Locale(self.language.value, self.region or HOME_REGIONS[self.language])

    @cached_property
    def decimal_mark(self) -> str:
        """The character before the cents."""
        return self._separators[ord(".")]

    @cached_property
    def date_pattern(self) -> str:
        """The order and separators of a date in digits, such as dd.MM.y."""
        if self._neutral:
            return "y-MM-dd"
        short = self.locale.date_formats["short"].pattern
        return re.sub("y+", "y", re.sub("d+", "dd", re.sub("M+", "MM", short)))

    def number(self, value: float | Decimal | None, digits: int | None = None) -> str:
        """A number with separators: with exactly this many decimals, or else without trailing zeros."""
        if value is None:
            return ""
        if digits is None:
            return self.number_as(value, f",.{_MOST_DIGITS}f").rstrip("0").rstrip(self.decimal_mark)
        return self.number_as(value, f",.{digits}f")

    def number_as(self, value: float | Decimal, spec: str) -> str:
        """A number in one of Python's format specifications, with the local separators."""
        return format(value, spec).translate(self._separators)

    def money(self, amount: Decimal | int | None, currency: str = "") -> str:
        """An amount to the cent, with its currency if that is known."""
        if amount is None:
            return ""
        rounded = Decimal(amount).quantize(_CENT, ROUND_HALF_UP) + 0  # adding turns -0.00 into 0.00
        if not currency:
            return self.number(rounded, 2)
        from babel.numbers import format_currency

        return format_currency(rounded, currency, locale=self.locale, currency_digits=False)

    def percent(self, share: float | Decimal | None, digits: int = 0) -> str:
        """A share of 1 as a percentage."""
        return "" if share is None else self.number(share * 100, digits) + self._percent_sign

    def confidence(self, probability: float) -> str:
        """A probability, which is never rounded to certainty or to nothing."""
        return f"<{self.percent(0.01)}" if probability < 0.01 else self.percent(min(probability, 0.99))

    def date(self, day: datetime.date | None, pattern: str = "") -> str:
        """A day in digits, or in one of Babel's patterns such as "medium"."""
        if day is None:
            return ""
        if self._neutral and not pattern:
            return day.isoformat()
        from babel.dates import format_date

        return format_date(day, pattern or self.date_pattern, self.locale)

    def month(self, day: datetime.date) -> str:
        """A month by its name, with its year."""
        return self.date(day, "MMM y")

    def moment(self, at: datetime.datetime) -> str:
        """A day and time by this machine's clock."""
        from babel.dates import format_time

        here = at.astimezone()
        return f"{self.date(here.date())} {format_time(here.time(), 'short', locale=self.locale)}"

    @cached_property
    def _separators(self) -> dict[int, str]:
        if self._neutral:
            return {ord(","): ",", ord("."): "."}
        from babel.numbers import get_decimal_symbol, get_group_symbol

        return {ord(","): get_group_symbol(self.locale), ord("."): get_decimal_symbol(self.locale)}

    @cached_property
    def _percent_sign(self) -> str:
        return "%" if self._neutral else self.locale.percent_formats[None].suffix[0]
