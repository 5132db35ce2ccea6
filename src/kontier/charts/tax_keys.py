"""DATEV's tax keys, and its numbers for the cases of a reverse charge."""

import datetime
from dataclasses import replace
from functools import cache

from kontier.charts.data_files import parse_treatment, read_data
from kontier.charts.law import with_german_rate_of
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

NO_TAX_KEY = "40"
"""Switches an automatic account's VAT off."""


def purchase_treatment(key: str, day: datetime.date | None, case: str = "") -> TaxTreatment | None:
    """What a key for purchases means on that day, with the number of its case; None if it is unknown."""
    treatment = _keys("purchases").get(without_reversal(key))
    if treatment and treatment.kind is TaxKind.REVERSE_CHARGE and not treatment.case:
        number = case.lstrip("0")
        treatment = replace(
            treatment, case=_cases().get(number), case_number="" if number in _cases() else number
        )
    return treatment and with_german_rate_of(day, treatment)


def sales_treatment(key: str, day: datetime.date | None) -> TaxTreatment | None:
    """What a key for sales means on that day; None if it is unknown."""
    treatment = _keys("sales").get(without_reversal(key))
    return treatment and with_german_rate_of(day, treatment)


def is_sales_key(key: str) -> bool:
    """Whether the key is one for sales."""
    return without_reversal(key) in _keys("sales")


def purchase_key(treatment: TaxTreatment, day: datetime.date | None) -> str | None:
    """The key that books this treatment on an account without automatic VAT, if there is one."""
    keys = _keys("purchases").items()
    return next((key for key, booked in keys if books_as(with_german_rate_of(day, booked), treatment)), None)


def books_as(booked: TaxTreatment, wanted: TaxTreatment) -> bool:
    """Whether what a key or an account books is the wanted treatment. A case that either leaves open fits."""
    return (
        (booked.kind, booked.rate) == (wanted.kind, wanted.rate)
        and (booked.deductible == 0) == (wanted.deductible == 0)
        and (booked.case is wanted.case or not (booked.case and (wanted.case or wanted.case_number)))
    )


def case_number(case: ReverseChargeCase | None) -> str:
    """The number of a reverse charge's case in the column "Sachverhalt L+L", or "" if none is known."""
    return next((number for number, known in _cases().items() if known is case), "")


def without_reversal(key: str) -> str:
    """The key that a reversal's two-digit key stands for."""
    key = key.lstrip("0")
    first = read_data("datev_keys")["reversals"].get(key[0]) if len(key) == 2 else None
    return key if first is None else f"{first}{key[1]}".lstrip("0")


@cache
def _keys(table: str) -> dict[str, TaxTreatment]:
    return {key: parse_treatment(row) for key, row in read_data("datev_keys")[table].items()}


@cache
def _cases() -> dict[str, ReverseChargeCase]:
    return {number: ReverseChargeCase(case) for number, case in read_data("datev_keys")["cases"].items()}
