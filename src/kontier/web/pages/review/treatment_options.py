"""The options for choosing a tax treatment, apart from its rate and deductible share."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment

_EVERY_KIND = (
    *(TaxTreatment(kind) for kind in TaxKind if kind is not TaxKind.REVERSE_CHARGE),
    *(TaxTreatment(TaxKind.REVERSE_CHARGE, case=case) for case in ReverseChargeCase),
)


def as_option(treatment: TaxTreatment) -> TaxTreatment:
    """A treatment without what the fields beside the select say."""
    return replace(
        treatment, rate=Decimal(0) if treatment.is_self_assessed else treatment.rate, deductible=None
    )


def treatment_options(
    allowed: Iterable[TaxTreatment | None],
) -> tuple[list[TaxTreatment], list[TaxTreatment]]:
    """The options for these treatments, and those for every other kind and case."""
    first = list(dict.fromkeys(as_option(treatment) for treatment in allowed if treatment))
    known = {(option.kind, option.case) for option in first}
    return first, [option for option in _EVERY_KIND if (option.kind, option.case) not in known]
