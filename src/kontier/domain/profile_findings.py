"""The fields of the client's profile: what the books conclude for each, and what the user has corrected."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from kontier.domain.charts import AccountPurpose
from kontier.domain.profile import ClientProfile
from kontier.i18n.messages import Message

STANDARD_CHARTS = ("SKR03", "SKR04", "PCG", "IT")
LEDGER_FIELDS = ("adviser", "client", "account_length")
"""The fields that only DATEV has."""

FieldValue = str | int | bool | Decimal | datetime.date | None


@dataclass(frozen=True, slots=True)
class Conclusion:
    """A value, and what it was concluded from."""

    value: FieldValue
    basis: Message


@dataclass(frozen=True, slots=True)
class ProfileCorrections:
    """What the user has set. None leaves a field to the books. The fields are those of `ClientProfile`.

    DATEV's numbers are kept with the ledger's settings, and their copies here only show who set them.
    """

    name: str | None = None
    vat_id: str | None = None
    tax_code: str | None = None
    country: str | None = None
    currency: str | None = None
    chart: str | None = None
    deductible: Decimal | None = None
    fiscal_year_start: datetime.date | None = None
    adviser: int | None = None
    client: int | None = None
    account_length: int | None = None
    service_dates: bool | None = None
    low_value_limit: Decimal | None = None
    accrual_limit: Decimal | None = None
    accounts: Mapping[AccountPurpose, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ProfileFinding:
    """One field of the profile.

    Attributes:
        field: Its name, as `books.client.correct` takes it.
        value: The value in force. A blank text or None is unknown.
        basis: Where that value comes from.
        corrected: Whether the user has set it.
        needs_answer: Whether posting needs the field, and the books do not tell it.
    """

    field: str
    value: FieldValue
    basis: Message
    corrected: bool = False
    needs_answer: bool = False


@dataclass(frozen=True, slots=True)
class ProfileReport:
    """The profile, and a finding for each of its fields."""

    profile: ClientProfile
    findings: tuple[ProfileFinding, ...]
