"""The options for choosing a tax treatment, and reading the choice with the fields beside it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from kontier.books.reviewing.typed_codings import parse_treatment
from kontier.domain.problems import InputError
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment
from kontier.web.pages.localizer import PageLocalizer

TREATMENT_FIELDS = ("treatment", "rate", "deductible", "case_number")
_EVERY_KIND = (
    *(TaxTreatment(kind) for kind in TaxKind if kind is not TaxKind.REVERSE_CHARGE),
    *(TaxTreatment(TaxKind.REVERSE_CHARGE, case=case) for case in ReverseChargeCase),
)


def as_option(treatment: TaxTreatment) -> TaxTreatment:
    """A treatment without what the fields beside the select say."""
    rate = Decimal(0) if treatment.is_self_assessed else treatment.rate
    return TaxTreatment(treatment.kind, rate, case=treatment.case)


def treatment_options(
    allowed: Iterable[TaxTreatment | None],
) -> tuple[list[TaxTreatment], list[TaxTreatment]]:
    """The options for these treatments, and those for every other kind and case."""
    first = list(dict.fromkeys(as_option(treatment) for treatment in allowed if treatment))
    known = {(option.kind, option.case) for option in first}
    return first, [option for option in _EVERY_KIND if (option.kind, option.case) not in known]


def read_treatment(fields: Mapping[str, str], local: PageLocalizer) -> TaxTreatment | None:
    """The treatment in the `TREATMENT_FIELDS`. A rate or case number counts only where the kind takes one."""
    word, rate, deductible, case_number = (fields.get(name, "").strip() for name in TREATMENT_FIELDS)
    percentage = local.read_amount(deductible)
    if not word:
        if percentage is not None:
            raise InputError("form.share_without_treatment")
        return None
    treatment = parse_treatment(word)
    if treatment.is_self_assessed:
        treatment = replace(treatment, rate=local.read_amount(rate) or treatment.rate)
    if case_number and treatment.kind is TaxKind.REVERSE_CHARGE:
        treatment = replace(treatment, case_number=_read_case_number(case_number))
    return treatment if percentage is None else treatment.deducting(percentage / 100)


def _read_case_number(text: str) -> str:
    if not re.fullmatch("0*[1-9][0-9]{0,2}", text):
        raise InputError("form.not_a_case_number", text=text[:20])
    return text.lstrip("0")
