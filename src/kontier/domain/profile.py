"""The client: who it is, and how its purchases are posted."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from kontier.domain.charts import AccountPurpose
from kontier.domain.journal import LedgerSettings

STANDARD_CHARTS = ("SKR03", "SKR04", "PCG", "IT")
DATEV_CHARTS = {"03": "SKR03", "04": "SKR04"}
"""The standard charts by their code in a DATEV file."""
ADVISER_NUMBERS = range(1001, 10**7)
CLIENT_NUMBERS = range(1, 10**5)


@dataclass(frozen=True, slots=True)
class ClientProfile:
    """What is known of the client. A blank text is unknown.

    Attributes:
        name: The company's name.
        vat_id: Its VAT number, with the country's letters.
        tax_code: Its other tax number, such as the codice fiscale.
        identity_unclear: Whether the invoices name several recipients, of whom none is plainly the client.
        country: Where it files its VAT return, as two capital letters.
        currency: The ledger's currency.
        chart: The standard chart that it follows: SKR03, SKR04, PCG or IT.
        deductible: The share of input VAT that it may deduct, from 0 to 1. None where the books cast doubt.
        fiscal_year_start: The first day of any of its fiscal years.
        ledger: Its settings in DATEV, if it has any.
        service_dates: Whether DATEV gets the date of service, which moves the tax period.
        accounts: Accounts that the user chose for the other side of entries.
        low_value_limit: The user's own limit for low-value assets, in place of the law's.
        accrual_limit: The user's own limit from which an accrual is proposed.
    """

    name: str = ""
    vat_id: str = ""
    tax_code: str = ""
    identity_unclear: bool = False
    country: str = ""
    currency: str = ""
    chart: str = ""
    deductible: Decimal | None = Decimal(1)
    fiscal_year_start: datetime.date = datetime.date(2000, 1, 1)
    ledger: LedgerSettings | None = None
    service_dates: bool = False
    accounts: Mapping[AccountPurpose, str] = field(default_factory=dict)
    low_value_limit: Decimal | None = None
    accrual_limit: Decimal | None = None
