"""Checking the user's corrections of the profile, and bringing them into their stored form."""

import datetime
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from kontier.charts.standard import standard_chart
from kontier.domain.accounts import Account
from kontier.domain.money import cents, is_amount
from kontier.domain.problems import InputError
from kontier.domain.profile import (
    ADVISER_NUMBERS,
    CLIENT_NUMBERS,
    DATEV_CHARTS,
    STANDARD_CHARTS,
    ClientProfile,
)
from kontier.domain.profile_findings import (
    ACCOUNT_FIELDS,
    PROFILE_FIELDS,
    FieldValue,
    ProfileCorrections,
)
from kontier.domain.tax import EU_COUNTRIES, country_of_vat_id
from kontier.formats.datev.header import ACCOUNT_LENGTHS

_NAME_LENGTH, _QUOTED_LENGTH = 200, 40
_TAX_NUMBER = re.compile(r"[A-Z0-9+*&/]{5,24}")
_YEARS = range(1990, 2101)
_RANGES = {"adviser": ADVISER_NUMBERS, "client": CLIENT_NUMBERS, "account_length": ACCOUNT_LENGTHS}
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


class CorrectionChecker:
    """Checks corrections for a client with this profile and these accounts."""

    def __init__(self, client: ClientProfile, accounts: Mapping[str, Account]) -> None:
        self._client, self._accounts = client, accounts
        self._checked: dict[str, Any] = {}

    def checked(self, corrections: ProfileCorrections) -> dict[str, Any]:
        """The fields that are set, in their stored form. One bad value refuses them all."""
        given = corrections.given()
        for name in sorted(given, key=lambda name: name not in ("country", "chart", "account_length")):
            self._checked[name] = self._check(name, given[name])
        return self._checked

    def _check(self, name: str, value: FieldValue) -> FieldValue:
        if name in _RANGES:
            return _within_range(name, _typed(name, value, int))
        if name in ACCOUNT_FIELDS:
            return self._account(_typed(name, value, str).strip())
        checks: dict[str, tuple[type, Callable[[Any], FieldValue]]] = {
            "name": (str, _name),
            "vat_id": (str, self._vat_id),
            "tax_code": (str, _tax_number),
            "country": (str, _country),
            "currency": (str, _currency),
            "chart": (str, _chart),
            "fiscal_year_start": (datetime.date, _year_start),
            "deductible": (Decimal, _share),
            "low_value_limit": (Decimal, _limit),
            "accrual_limit": (Decimal, _limit),
            "service_dates": (bool, bool),
        }
        kind, check = checks[name]
        return check(_typed(name, value, kind))

    def _vat_id(self, text: str) -> str:
        """A number without its country's letters gets those of the client's country."""
        from stdnum.eu import vat

        number, country = _tax_number(text), self._checked.get("country", self._client.country)
        if number[:1].isdecimal():
            number = {"GR": "EL"}.get(country, country) + number
        country = country_of_vat_id(number)
        if number and (not _is_country(country) or (country in EU_COUNTRIES and not vat.is_valid(number))):
            raise InputError("profile.invalid_vat_id", text=text[:_QUOTED_LENGTH])
        return number

    def _account(self, number: str) -> str:
        """An open account of the books, or one that their standard chart provides."""
        if account := self._accounts.get(number):
            if account.closed:
                raise InputError("profile.account_closed", account=number)
            return number
        ledger = self._client.ledger
        length = self._checked.get("account_length", ledger.account_length if ledger else ACCOUNT_LENGTHS[0])
        standard = standard_chart(self._checked.get("chart", self._client.chart), length)
        if not (standard and standard.is_binding and number.isdecimal() and standard.kind(number)):
            raise InputError("profile.no_such_account", account=number[:_QUOTED_LENGTH])
        return number


def _typed(name: str, value: object, kind: type) -> Any:
    """A number of another type serves as a Decimal."""
    if kind is Decimal and type(value) in (int, float):
        return Decimal(str(value))
    if type(value) is not kind:
        raise InputError("profile.wrong_type", field=PROFILE_FIELDS[name], kind=kind.__name__)
    return value


def _within_range(name: str, number: int) -> int:
    allowed = _RANGES[name]
    if number not in allowed:
        raise InputError(
            "profile.out_of_range", field=PROFILE_FIELDS[name], first=allowed[0], last=allowed[-1]
        )
    return number


def _name(text: str) -> str:
    name = " ".join(text.split())
    if not (0 < len(name) <= _NAME_LENGTH and name.isprintable()):
        raise InputError("profile.invalid_name", most=_NAME_LENGTH)
    return name


def _tax_number(text: str) -> str:
    number = re.sub(r"[\s.-]", "", text).upper()
    if text.strip() and not _TAX_NUMBER.fullmatch(number):
        raise InputError("profile.invalid_tax_number", text=text[:_QUOTED_LENGTH])
    return number


def _is_country(code: str) -> bool:
    from babel import Locale

    return code.isalpha() and code not in _NOT_COUNTRIES and code in Locale("en").territories


def _country(text: str) -> str:
    if not _is_country(code := text.strip().upper()):
        raise InputError("profile.invalid_country", text=text[:_QUOTED_LENGTH])
    return code


def _currency(text: str) -> str:
    from babel.numbers import is_currency

    if not is_currency(code := text.strip().upper()):
        raise InputError("profile.invalid_currency", text=text[:_QUOTED_LENGTH])
    return code


def _chart(text: str) -> str:
    name = "".join(text.split()).upper()
    name = "" if name == "NONE" else DATEV_CHARTS.get(name, name)
    if name and name not in STANDARD_CHARTS:
        raise InputError("profile.invalid_chart", text=text[:_QUOTED_LENGTH], charts=STANDARD_CHARTS)
    return name


def _year_start(day: datetime.date) -> datetime.date:
    if day.year not in _YEARS or (day.month, day.day) == (2, 29):
        raise InputError("profile.invalid_year_start", day=day)
    return day


def _share(share: Decimal) -> Decimal:
    if not (share.is_finite() and 0 <= share <= 1):
        raise InputError("profile.invalid_share")
    return abs(round(share, 4)).normalize()


def _limit(amount: Decimal) -> Decimal:
    if not (is_amount(amount) and amount >= 0):
        raise InputError("profile.invalid_limit")
    return cents(amount)
