"""Parsing amounts as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from kontier.domain.files import DecimalMark
from kontier.formats.limits import AMOUNT_DIGITS
from kontier.formats.tables.delimited import NumericCell

AmountReadings = dict[DecimalMark, Decimal]
"""What a cell would mean under each decimal mark that it allows."""

_PLAIN = re.compile(rf"-?[0-9]{{1,{AMOUNT_DIGITS}}}[.,][0-9]{{1,2}}")
_SCIENTIFIC = re.compile(r"[-+]?[0-9](?:[.,][0-9]{1,20})?[eE](?:-[0-9]{1,2}|\+?(?:0?[0-9]|1[0-4]))")
_CURRENCY = re.compile(
    r"(?:US|CA|C|A)?\$|[€£¥¤₹%]|(?<![A-Z])(?:EUROS?|EUR|USD|GBP|CHF|CAD|AUD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON"
    r"|JPY|CNY|S?FR\.?|KR\.?)(?![A-Z])"
)
_SPACING = re.compile(r"[\s'’`\u200b\u200e\u200f]+")
_DASHES = str.maketrans("−–—‐‑", "-----")
_SIGNED = re.compile(r"(?P<before>[-+(]?)(?P<digits>[0-9.,]{1,40})(?P<after>[-+)]|CR|DR|[SHDCA]|)")
_NEGATIVE = {("-", ""), ("(", ")"), ("", "-"), ("", "CR"), ("", "H"), ("", "C"), ("", "A")}
_POSITIVE = {("", ""), ("+", ""), ("", "+"), ("", "DR"), ("", "S"), ("", "D")}
_WHOLE = (
    r"[0-9]{{0,15}}|[1-9][0-9]{{0,2}}(?:{0}[0-9]{{3}}){{1,4}}"
    r"|[1-9][0-9]?(?:{0}[0-9]{{2}}){{1,5}}{0}[0-9]{{3}}"  # 12,34,567 in India
)
_SPELLINGS = {
    DecimalMark.POINT: re.compile(rf"({_WHOLE.format(',')})(?:\.([0-9]*))?"),
    DecimalMark.COMMA: re.compile(rf"({_WHOLE.format('[.]')})(?:,([0-9]*))?"),
}
_MAX_DECIMALS = 9


def readings(cell: str) -> AmountReadings:
    """The cell's possible values; none if it is not an amount."""
    if type(cell) is not NumericCell and _PLAIN.fullmatch(cell):
        return {DecimalMark.COMMA if "," in cell else DecimalMark.POINT: Decimal(cell.replace(",", "."))}
    by_mark = {
        mark: value for mark, value in _parse_formatted(cell).items() if value.adjusted() < AMOUNT_DIGITS
    }
    if type(cell) is NumericCell and by_mark:
        return dict.fromkeys(DecimalMark, by_mark[DecimalMark.POINT])
    return by_mark


def required_marks(cells: Iterable[AmountReadings]) -> set[DecimalMark]:
    """The decimal marks of the cells that are an amount under only one mark."""
    return {next(iter(cell)) for cell in cells if len(cell) == 1}


def _parse_formatted(cell: str) -> AmountReadings:
    """The readings of a cell that may hold a currency, thousands marks or a bookkeeper's sign."""
    text = _SPACING.sub("", _CURRENCY.sub("", unicodedata.normalize("NFKC", cell).upper())).translate(_DASHES)
    if text in ("-", "--"):  # the accounting format's zero
        return dict.fromkeys(DecimalMark, Decimal(0))
    if _SCIENTIFIC.fullmatch(text):
        return dict.fromkeys(DecimalMark, Decimal(f"{Decimal(text.replace(',', '.')):f}"))
    match = _SIGNED.fullmatch(re.sub(r"(?<=[0-9][.,])--?$", "00", text))
    if not match or (sign := match.group("before", "after")) not in _NEGATIVE | _POSITIVE:
        return {}
    by_mark = {}
    for mark, spelling in _SPELLINGS.items():
        if (parts := spelling.fullmatch(match["digits"])) and any(parts.groups()):
            value = _decimal_from_parts(re.sub("[.,]", "", parts[1]), parts[2] or "")
            by_mark[mark] = -value if sign in _NEGATIVE else value
    return by_mark


def _decimal_from_parts(whole: str, fraction: str) -> Decimal:
    value = Decimal(f"{whole or 0}.{fraction}")
    if len(fraction) <= _MAX_DECIMALS:
        return value
    return Decimal(f"{round(value, _MAX_DECIMALS).normalize():f}")  # 0.30000000000000004 was a float
