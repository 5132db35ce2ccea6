"""Parses an amount or a date that a person typed, by the same rules as the cells of an imported table."""

import re
from datetime import date
from decimal import Decimal

from kontier.domain.files import DateOrder, DecimalMark
from kontier.formats.tables import amounts, dates

_DATE_WITH_SHORT_YEAR = re.compile(r"\d\d?\D+\d\d?\D+\d\d?")


def parse_amount(text: str, decimal_mark: DecimalMark) -> Decimal | None:
    """The amount, or None if the text is none. `decimal_mark` decides only doubtful cases, such as 1.234."""
    readings = amounts.readings(text.strip())
    return readings.get(decimal_mark, next(iter(readings.values()), None))


def parse_date(text: str, date_order: DateOrder) -> date | None:
    """The date, or None if the text is none. `date_order` decides only doubtful cases, such as 1/3/2025."""
    text = text.strip()
    readings = dict(dates.readings(text))
    if _DATE_WITH_SHORT_YEAR.fullmatch(text) and date_order is not DateOrder.YMD:
        readings.pop(DateOrder.YMD, None)  # 32.3.25 is a slip, and not a day in 2032
    preferred_order = DateOrder.DMY if dates.is_dotted(text) else date_order
    return readings.get(preferred_order, next(iter(readings.values()), None))


def parse_unambiguous_amount(text: str) -> Decimal | None:
    """The amount, or None if the text is none or its value depends on the decimal mark."""
    values = set(amounts.readings(text.strip()).values())
    return values.pop() if len(values) == 1 else None


def parse_unambiguous_date(text: str) -> date | None:
    """The date, or None if the text is none or its value depends on the order. Dots mean day first."""
    readings = dates.readings(text)
    if dates.is_dotted(text) and DateOrder.DMY in readings:
        return readings[DateOrder.DMY]
    values = set(readings.values())
    return values.pop() if len(values) == 1 else None
