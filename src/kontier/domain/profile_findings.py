"""The fields of the client's profile: what the books conclude for each, and what the user has corrected."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.charts import AccountPurpose
from kontier.domain.profile import ClientProfile
from kontier.i18n.messages import Message, Term

LEDGER_FIELDS = ("adviser", "client", "account_length")
"""The fields that only DATEV has."""
ACCOUNT_FIELDS = {f"{purpose.name.lower()}_account": purpose for purpose in AccountPurpose}
"""The fields that name an account, with its purpose."""

FieldValue = str | bool | int | Decimal | datetime.date | None


class ProfileLabel(Term):
    """What people call each field. The members are named like the fields, and stand in the order shown."""

    NAME = "Name"
    VAT_ID = "VAT number"
    TAX_CODE = "Tax code"
    COUNTRY = "Country"
    CURRENCY = "Currency"
    CHART = "Chart of accounts"
    FISCAL_YEAR_START = "Start of the fiscal year"
    DEDUCTIBLE = "Deductible input VAT"
    LOW_VALUE_LIMIT = "Limit for low-value assets"
    ACCRUAL_LIMIT = "Limit for accruals"
    ADVISER = "Adviser number"
    CLIENT = "Client number"
    ACCOUNT_LENGTH = "Account length"
    SERVICE_DATES = "Export the date of service"
    INPUT_VAT_ACCOUNT = "Account for input VAT"
    ASSET_VAT_ACCOUNT = "Account for input VAT on fixed assets"
    OUTPUT_VAT_ACCOUNT = "Account for output VAT"
    WITHHOLDING_ACCOUNT = "Account for withholding"
    CONTRIBUTION_ACCOUNT = "Account for withheld contributions"
    PAYABLE_ACCOUNT = "Account for payables"
    PREPAID_ACCOUNT = "Account for prepaid expenses"
    CASH_ACCOUNT = "Account for cash"
    CARD_ACCOUNT = "Account for cards"


PROFILE_FIELDS = {label.name.lower(): label for label in ProfileLabel}


@dataclass(frozen=True, slots=True)
class Conclusion:
    """A value, and what it was concluded from."""

    value: FieldValue
    basis: Message


@dataclass(frozen=True, slots=True)
class ProfileCorrections:
    """What the user sets in the profile. None leaves a field alone.

    A blank `vat_id`, `tax_code` or `chart` says that the client has none. `deductible` runs from 0 to 1.
    `adviser`, `client`, `account_length` and `service_dates` are for DATEV.
    """

    name: str | None = None
    vat_id: str | None = None
    tax_code: str | None = None
    country: str | None = None
    currency: str | None = None
    chart: str | None = None
    fiscal_year_start: datetime.date | None = None
    deductible: Decimal | None = None
    low_value_limit: Decimal | None = None
    accrual_limit: Decimal | None = None
    adviser: int | None = None
    client: int | None = None
    account_length: int | None = None
    service_dates: bool | None = None
    input_vat_account: str | None = None
    asset_vat_account: str | None = None
    output_vat_account: str | None = None
    withholding_account: str | None = None
    contribution_account: str | None = None
    payable_account: str | None = None
    prepaid_account: str | None = None
    cash_account: str | None = None
    card_account: str | None = None

    def given(self) -> dict[str, FieldValue]:
        """The fields that are set, by name."""
        return {name: value for name in PROFILE_FIELDS if (value := getattr(self, name)) is not None}


@dataclass(frozen=True, slots=True)
class ProfileFinding:
    """One field of the profile.

    Attributes:
        field: Its name in `ProfileCorrections`.
        label: What people call it.
        value: The value in force. None is unknown.
        basis: Where that value comes from.
        corrected: Whether the user has set it.
        needs_answer: Whether posting needs the field, and the books do not tell it.
    """

    field: str
    label: ProfileLabel
    value: FieldValue
    basis: Message
    corrected: bool = False
    needs_answer: bool = False


@dataclass(frozen=True, slots=True)
class ProfileReport:
    """The profile, and a finding for each of its fields."""

    profile: ClientProfile
    findings: tuple[ProfileFinding, ...]

    @property
    def unanswered(self) -> list[ProfileFinding]:
        """The findings that wait for the user."""
        return [finding for finding in self.findings if finding.needs_answer]
