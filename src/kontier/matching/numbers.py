"""Comparing invoice numbers, which ledgers clean and cut, spreadsheets mangle, and people mistype."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from kontier.domain.journal import LEDGER_NUMBER_LENGTH, ROUNDED_NUMBER, cleaned_number

_SEPARATORS = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")
_SPREADSHEET_DIGITS = 15
_MONTHS = (
    "jan gen|feb|mar mrz mär|apr|may mai mag|jun giu|jul lug|aug ago|sep set|oct okt ott|nov|dec dez dic"
)
_MONTH_BY_NAME = {name: month for month, names in enumerate(_MONTHS.split("|"), 1) for name in names.split()}
_AS_DATE = re.compile(r"([^\W\d]{3})[ ./-]*(\d{2})|(\d{2})[ ./-]*([^\W\d]{3})")
_PRONE = re.compile(
    rf"\d{{12,}}|\d{{1,4}}[./-]\d{{1,4}}|{ROUNDED_NUMBER.pattern}|{_AS_DATE.pattern}", re.IGNORECASE
)
_SHORTEST_PART = 4


@lru_cache(maxsize=1 << 16)
def bare_number(number: str) -> str:
    """A number in one letter case, without separators, accents and leading zeros."""
    if not (number.isascii() and number.isalnum()):
        number = _SEPARATORS.sub("", unicodedata.normalize("NFKD", number))
    return number.casefold().lstrip("0") or number[:1]


def number_keys(number: str) -> tuple[str, ...]:
    """The bare forms in which a number may stand in a ledger: whole, or cut at either end."""
    if len(number) <= LEDGER_NUMBER_LENGTH:
        return (bare,) if (bare := bare_number(number)) else ()
    cleaned = cleaned_number(number)
    forms = (number, cleaned[:LEDGER_NUMBER_LENGTH], cleaned[-LEDGER_NUMBER_LENGTH:])
    return tuple(filter(None, dict.fromkeys(map(bare_number, forms))))


def same_number(one: str, other: str) -> bool:
    """Whether two numbers are one, as a ledger may have cleaned or cut it. Blanks are no numbers."""
    shorter, longer = sorted((one, other), key=len)
    return bare_number(shorter) in number_keys(longer)


def looks_mangled(written: str) -> bool:
    """Whether a number has one of the forms that `is_mangled` knows."""
    is_rounded = written.isdecimal() and len(written) > _SPREADSHEET_DIGITS and written.endswith("0")
    return is_rounded or bool(ROUNDED_NUMBER.fullmatch(written) or _AS_DATE.fullmatch(written))


def digit_groups(number: str) -> list[str]:
    """A number's runs of digits, without leading zeros."""
    return [digits.lstrip("0") for digits in _DIGITS.findall(number)]


def may_be_mangled(number: str) -> bool:
    """Whether a spreadsheet would mangle a number, or may have done so."""
    return bool(_PRONE.fullmatch(number))


def is_mangled(written: str, number: str) -> bool:
    """Whether a spreadsheet may have made `written` of a number, by taking it for an amount or a date."""
    if number.isdecimal() and (match := ROUNDED_NUMBER.fullmatch(written)):
        digits = match[1] + (match[2] or "")
        unit = 10 ** max(int(match[3]) + 1 - len(digits), 0)
        return bool(2 * abs(int(digits) * unit - int(number[:40])) <= unit)
    if number.isdecimal() and len(number) > _SPREADSHEET_DIGITS:
        return written == number[:_SPREADSHEET_DIGITS].ljust(len(number), "0")
    match = _AS_DATE.fullmatch(written.casefold())
    if not match or not (month := _MONTH_BY_NAME.get(match[1] or match[4])):
        return False
    return sorted(int(part[-2:]) for part in _DIGITS.findall(number)) == sorted(
        (month, int(match[2] or match[3]))
    )


def is_near(one: str, other: str) -> bool:
    """Whether one number may be the other, mistyped in one place, or without its start or end."""
    shorter, longer = sorted((bare_number(one)[:80], bare_number(other)[:80]), key=len)
    if len(shorter) < _SHORTEST_PART:
        return is_mangled(one, other) or is_mangled(other, one)
    equal = sum(block.size for block in SequenceMatcher(None, shorter, longer).get_matching_blocks())
    return shorter in longer or len(longer) - equal <= 1 or is_mangled(one, other) or is_mangled(other, one)
