"""Dates as people and spreadsheets write them."""

import datetime
import re
from collections.abc import Collection

from kontier.domain.files import DateOrder
from kontier.formats.tables.headings import plain

Readings = dict[DateOrder, datetime.date]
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


def readings(cell: str) -> Readings:
    """The cell's possible dates; none if it is not a date."""
    text = _TIME.sub("", cell.strip().lstrip("'")[:80])
    if match := _NUMERIC.fullmatch(text):
        return _numeric(*match.groups())
    if match := _SERIAL.fullmatch(text):
        return _settled(_SERIAL_ZERO + datetime.timedelta(int(match[1])))
    if re.fullmatch("[0-9]{8}", text := text.removesuffix(".0")):
        year_first = text[:2] in ("19", "20") and _settled(_date(text[:4], text[4:6], text[6:]))
        return year_first or _numeric(text[:2], "", text[2:4], text[4:])
    return _settled(_worded(text))


def orders_allowed(cells: Collection[Readings]) -> list[DateOrder]:
    """The orders under which every cell is a date."""
    return [order for order in DateOrder if all(order in cell for cell in cells)]


def is_dotted(cell: str) -> bool:
    """Whether the date has points between its numbers, as only those write who put the day first."""
    return cell.count(".") > 1


def _numeric(first: str, separator: str, second: str, third: str) -> Readings:
    if len(first) == 4:
        return _settled(_date(first, second, third))
    found = {DateOrder.DMY: _date(third, second, first), DateOrder.MDY: _date(third, first, second)}
    if separator == "-" or not any(found.values()):
        found[DateOrder.YMD] = _date(first, second, third)
    return {order: date for order, date in found.items() if date}


def _worded(text: str) -> datetime.date | None:
    numbers = re.findall("[0-9]+", text)
    words = [plain(word) for word in re.findall(r"[^\W\d_]+", text)]
    months = [_MONTH_BY_NAME[word] for word in words if word in _MONTH_BY_NAME]
    if len(numbers) != 2 or not months:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _date(year, str(months[-1]), day)  # "mar." before the month is a Tuesday


def _date(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) == 2:
        year = ("20" if int(year) < _CENTURY_TURN else "19") + year
    try:
        return datetime.date(int(year), int(month), int(day)) if int(year) in _YEARS else None
    except (ValueError, OverflowError):
        return None


def _settled(date: datetime.date | None) -> Readings:
    return dict.fromkeys(DateOrder, date) if date else {}
