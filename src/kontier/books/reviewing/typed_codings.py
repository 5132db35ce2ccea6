"""A tax treatment as one typed word, for the command line, forms and tables.

Its kind comes first. After colons may follow, in any order, a rate (`7`), a deductible share (`40%`) and the
case of a reverse charge: `domestic:40%`, `eu-acquisition:7`, `reverse-charge:construction`. DATEV's
number of a case follows a `#`: `reverse-charge:scrap:#8`.
"""

import re
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from kontier.domain.problems import InputError
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment, check_treatment
from kontier.i18n.messages import Term

T = TypeVar("T", bound=Term)

_NUMBER = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,6})?)\s*(%?)")


def parse_treatment(text: str) -> TaxTreatment:
    """The treatment that a word stands for."""
    first, *others = (word.strip() for word in text.split(":"))
    if not (kind := _member(TaxKind, first)):
        raise InputError("review.unknown_treatment", text=text[:60], choices=list(map(_word, TaxKind)))
    treatment = TaxTreatment(kind)
    for word in others:
        if number := _NUMBER.fullmatch(word):
            value = Decimal(number[1].replace(",", "."))
            treatment = (
                replace(treatment, deductible=value / 100) if number[2] else replace(treatment, rate=value)
            )
        elif word.startswith("#"):
            treatment = replace(treatment, case_number=word[1:].strip())
        elif case := _member(ReverseChargeCase, word):
            treatment = replace(treatment, case=case)
        else:
            raise InputError(
                "review.unknown_case", text=word[:60], choices=list(map(_word, ReverseChargeCase))
            )
    check_treatment(treatment)
    return treatment


def format_treatment(treatment: TaxTreatment) -> str:
    """The word that `parse_treatment` reads as this treatment."""
    words = (
        _word(treatment.kind),
        treatment.case and _word(treatment.case),
        f"#{treatment.case_number}" if treatment.case_number else None,
        treatment.rate and f"{treatment.rate.normalize():f}",
        treatment.deductible is not None and f"{(treatment.deductible * 100).normalize():f}%",
    )
    return ":".join(word for word in words if isinstance(word, str))


def _word(term: Term) -> str:
    return term.value.lower().replace(" ", "-")


def _member(terms: type[T], text: str) -> T | None:
    word = re.sub(r"[\s_]+", "-", text.lower())
    return next((term for term in terms if _word(term) == word), None)
