"""Each country's VAT rates and limits over time."""

import datetime
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from kontier.charts.data_files import read_data
from kontier.domain.charts import LegalLimits
from kontier.domain.tax import TaxTreatment

_USUAL_GERMAN_RATES = (Decimal(19), Decimal(7))


@lru_cache(maxsize=4096)
def vat_rates(country: str, day: datetime.date | None) -> tuple[Decimal, ...]:
    """A country's VAT rates on that day, the standard one first. Without a day, the latest."""
    return tuple(map(Decimal, _in_force("vat_rates", country, day) or ()))


@lru_cache(maxsize=4096)
def legal_limits(country: str, currency: str, day: datetime.date | None) -> LegalLimits:
    """A country's limits on that day. The law's are in euros, and do not apply to a ledger in other money."""
    in_euros = currency in ("", "EUR")
    low_value = _in_force("low_value", country, day) if in_euros else None
    accrual = _in_force("accrual", country, day) if in_euros else None
    usual = read_data("law")["usual_accrual"]
    return LegalLimits(
        low_value and Decimal(low_value),
        Decimal(accrual or usual.get(currency, usual["other"])),
        bool(_in_force("low_value_is_net", country, day)),
    )


def with_german_rate_of(day: datetime.date | None, treatment: TaxTreatment) -> TaxTreatment:
    """A treatment at 19 or 7 per cent as DATEV applies it on that day: at 16 or 5 in late 2020."""
    if not (day and day.year == 2020 and treatment.rate in _USUAL_GERMAN_RATES):
        return treatment
    return replace(treatment, rate=vat_rates("DE", day)[_USUAL_GERMAN_RATES.index(treatment.rate)])


def _in_force(table: str, country: str, day: datetime.date | None) -> Any:
    """A country's value on that day, or None before the first that is known."""
    by_start = read_data("law")[table].get(country, {})
    started = [start for start in by_start if day is None or start <= day.isoformat()]
    return by_start[max(started)] if started else None
