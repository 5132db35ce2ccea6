"""Routes for the client's profile."""

import datetime
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from kontier.domain.profile import ClientProfile
from kontier.domain.profile_findings import FieldValue, ProfileCorrections, ProfileReport
from kontier.i18n.localizer import active_localizer
from kontier.web.api.values import Amount, RequestBody, ShortText, WholeNumber
from kontier.web.dependencies import CurrentBooks, UserName

router = APIRouter()


class CorrectionsBody(RequestBody):
    """The fields to set. One that is left out or null stays as it is."""

    name: ShortText | None = None
    vat_id: ShortText | None = None
    tax_code: ShortText | None = None
    country: ShortText | None = None
    currency: ShortText | None = None
    chart: ShortText | None = None
    """SKR03, SKR04, PCG, IT, or blank for none."""
    fiscal_year_start: datetime.date | None = None
    deductible: Amount | None = None
    """The share of input VAT that the client may deduct, from 0 to 1."""
    low_value_limit: Amount | None = None
    accrual_limit: Amount | None = None
    adviser: WholeNumber | None = None
    client: WholeNumber | None = None
    account_length: WholeNumber | None = None
    service_dates: bool | None = None
    input_vat_account: ShortText | None = None
    asset_vat_account: ShortText | None = None
    output_vat_account: ShortText | None = None
    withholding_account: ShortText | None = None
    contribution_account: ShortText | None = None
    payable_account: ShortText | None = None
    prepaid_account: ShortText | None = None
    cash_account: ShortText | None = None
    card_account: ShortText | None = None


class ResetBody(RequestBody):
    """The fields whose corrections to take back."""

    fields: Annotated[list[ShortText], Field(min_length=1, max_length=100)]


@dataclass(frozen=True, slots=True)
class WordedFinding:
    """One field's value, null if unknown. Where it comes from is coded in `basis`, worded in `reason`."""

    field: str
    label: str
    value: FieldValue
    basis: str
    reason: str
    corrected: bool
    needs_answer: bool


@dataclass(frozen=True, slots=True)
class WordedProfile:
    """The profile that documents are posted with, and a finding for each of its fields."""

    profile: ClientProfile
    findings: tuple[WordedFinding, ...]


@router.get("/profile")
def get_profile(books: CurrentBooks) -> WordedProfile:
    """The client's profile, and what each field was concluded from."""
    return _worded(books.client.report())


@router.patch("/profile")
def correct_profile(books: CurrentBooks, user: UserName, body: CorrectionsBody) -> WordedProfile:
    """Correct fields of the profile. One bad value refuses them all."""
    return _worded(books.client.correct(ProfileCorrections(**body.model_dump()), user=user))


@router.post("/profile/reset")
def reset_profile(books: CurrentBooks, user: UserName, body: ResetBody) -> WordedProfile:
    """Take corrections back, so that the books decide these fields again."""
    return _worded(books.client.reset(*body.fields, user=user))


def _worded(report: ProfileReport) -> WordedProfile:
    findings = (
        WordedFinding(
            finding.field,
            active_localizer().term(finding.label),
            finding.value,
            finding.basis.code,
            str(finding.basis),
            finding.corrected,
            finding.needs_answer,
        )
        for finding in report.findings
    )
    return WordedProfile(report.profile, tuple(findings))
