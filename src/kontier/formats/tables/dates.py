"""Parsing dates as people and spreadsheets write them."""

import datetime
import re
from collections.abc import Collection

from kontier.domain.files import DateOrder
from kontier.formats.tables.headings import normalise

DateReadings = dict[DateOrder, datetime.date]
"""What a cell would mean under each order that it allows."""

_TIME = re.compile(
    r"(?:[T\s]|,\s*)\s*[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?\s*(?:[AP]\.?M\.?|UHR)?"
    r"\s*(?:Z|UTC|GMT|[-+][0-9]{2}:?[0-9]{2})?$",
    re.IGNORECASE,
)
_NUMERIC = re.compile(r"([0-9]{1,4})\s*([-./ ])\s*([0-9]{1,2})\s*[-./ ]\s*([0-9]{1,4})\.?")
_SERIAL = re.compile(r"([2-7][0-9]{4})(?:[.,][0-9]+)?")
_SERIAL_ZERO = datetime.date(1899, 12, 30)
_MONTHS = (
    "january januar janner gennaio enero janvier",
    "february februar febbraio febrero fevrier",
    "march marz mrz marzo mars",
    "april aprile abril avril",
    "may mai maggio mayo",
    "june juni giugno junio juin",
    "july juli luglio julio juillet",
    "august agosto aout",
    "september settembre septiembre septembre",
    "october oktober ottobre octubre octobre",
    "november novembre noviembre",
    "december dezember dicembre diciembre decembre",
)
_MONTH_BY_NAME = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
    if name[:length] != "jui"
}
_YEARS = range(1000, 10_000)
_CENTURY_TURN = 70


def readings(cell: str) -> DateReadings:
    """The cell's possible dates; none if it is not a date."""
    text = _TIME.sub("", cell.strip().lstrip("'")[:80])
    if match := _NUMERIC.fullmatch(text):
        return _parse_numeric(*match.groups())
    if match := _SERIAL.fullmatch(text):
        return _in_every_order(_SERIAL_ZERO + datetime.timedelta(int(match[1])))
    if re.fullmatch("[0-9]{8}", text := text.removesuffix(".0")):
        year_first = text[:2] in ("19", "20") and _in_every_order(_valid_date(text[:4], text[4:6], text[6:]))
        return year_first or _parse_numeric(text[:2], "", text[2:4], text[4:])
    return _in_every_order(_parse_with_month_name(text))


def orders_allowed(cells: Collection[DateReadings]) -> list[DateOrder]:
    """The orders under which every cell is a date."""
    return [order for order in DateOrder if all(order in cell for cell in cells)]


def is_dotted(cell: str) -> bool:
    """Whether the date has points between its numbers, which implies that the day comes first."""
    return cell.count(".") > 1


def is_day_first_heading(heading: str) -> bool:
    """Whether a date's heading is Italian or Spanish, in which the day always comes first."""
    return normalise(heading).startswith(("data", "fecha", "scadenza"))


def _parse_numeric(first: str, separator: str, second: str, third: str) -> DateReadings:
    if len(first) == 4:
        return _in_every_order(_valid_date(first, second, third))
    by_order = {
        DateOrder.DMY: _valid_date(third, second, first),
        DateOrder.MDY: _valid_date(third, first, second),
    }
    if separator == "-" or not any(by_order.values()):
        by_order[DateOrder.YMD] = _valid_date(first, second, third)
    return {order: date for order, date in by_order.items() if date}


def _parse_with_month_name(text: str) -> datetime.date | None:
    numbers = re.findall("[0-9]+", text)
    words = [normalise(word) for word in re.findall(r"[^\W\d_]+", text)]
    months = [_MONTH_BY_NAME[word] for word in words if word in _MONTH_BY_NAME]
    if len(numbers) != 2 or not months:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _valid_date(year, str(months[-1]), day)  # "mar." before the month is a Tuesday


def _valid_date(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) == 2:
        year = ("20" if int(year) < _CENTURY_TURN else "19") + year
    try:
        return datetime.date(int(year), int(month), int(day)) if int(year) in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _in_every_order(date: datetime.date | None) -> DateReadings:
    """The readings of a date that does not depend on the order of day and month."""
    return dict.fromkeys(DateOrder, date) if date else {}
