from decimal import Decimal

import pytest

from kontier.books.reviewing.typed_codings import format_treatment, parse_treatment
from kontier.domain.problems import InputError
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment
from kontier.i18n.localizer import Localizer
from kontier.wording.treatments import describe_treatment


@pytest.mark.parametrize(
    ("typed", "treatment", "german"),
    [
        ("Exempt", TaxTreatment(TaxKind.EXEMPT), "steuerfrei"),
        (
            "domestic: 40 %",
            TaxTreatment(TaxKind.DOMESTIC, deductible=Decimal("0.4")),
            "Inland, zu 40\xa0% abziehbar",
        ),
        (
            "EU acquisition:5,5",
            TaxTreatment(TaxKind.EU_ACQUISITION, Decimal("5.5")),
            "innergemeinschaftlicher Erwerb 5,5\xa0%",
        ),
        (
            "reverse_charge:0%:construction",
            TaxTreatment(TaxKind.REVERSE_CHARGE, deductible=Decimal(0), case=ReverseChargeCase.CONSTRUCTION),
            "Steuerschuldumkehr (Bauleistung), nicht abziehbar",
        ),
    ],
)
def test_a_treatment_is_read_written_and_worded(typed, treatment, german):
    assert parse_treatment(typed) == parse_treatment(format_treatment(treatment)) == treatment
    assert describe_treatment(treatment, Localizer("de")) == german


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("", "review.unknown_treatment"),
        ("reverse-charge:roofing", "review.unknown_case"),
        ("domestic:140%", "review.treatment_out_of_range"),
        ("exempt:19", "review.treatment_mismatched"),
        ("domestic:scrap", "review.treatment_mismatched"),
    ],
)
def test_nonsense_is_refused(typed, code):
    with pytest.raises(InputError) as refusal:
        parse_treatment(typed)
    assert refusal.value.problem.code == code
