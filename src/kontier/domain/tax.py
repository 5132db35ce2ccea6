"""How the VAT of an amount is treated, in terms that belong to no ledger."""

import re
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.problems import InputError
from kontier.i18n.messages import Term

EU_COUNTRIES = frozenset(
    "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK".split()  # noqa: SIM905
)


class TaxKind(Term):
    """Who owes the VAT of a purchase, if anyone does."""

    DOMESTIC = "domestic"
    EXEMPT = "exempt"
    REVERSE_CHARGE = "reverse charge"
    EU_ACQUISITION = "EU acquisition"
    IMPORT = "import"
    FOREIGN_VAT = "foreign VAT"
    OUTSIDE_SCOPE = "outside scope"


class ReverseChargeCase(Term):
    """Why the buyer owes the VAT. In Germany these are the cases of section 13b UStG."""

    EU_SERVICE = "service from the EU"
    FOREIGN_SUPPLIER = "supplier abroad"
    CONSTRUCTION = "construction"
    CLEANING = "building cleaning"
    SCRAP = "scrap"
    METALS = "metals"
    GOLD = "gold"
    ELECTRONICS = "phones and chips"
    COMPUTERS = "tablets and consoles"
    ENERGY = "gas and electricity"
    FOREIGN_ENERGY = "energy from abroad"
    EMISSIONS = "emission allowances"
    REAL_ESTATE = "real estate"
    COLLATERAL = "collateral"
    TELECOMS = "telecommunications"


@dataclass(frozen=True, slots=True)
class TaxTreatment:
    """A kind of VAT at a rate in per cent.

    `deductible` is the share of that VAT which the client reclaims, from 0 to 1. None leaves it to the
    account and the client's profile. `case` belongs to a reverse charge, and `case_number` is the ledger's
    number for one that the chart has none for.
    """

    kind: TaxKind
    rate: Decimal = Decimal(0)
    deductible: Decimal | None = None
    case: ReverseChargeCase | None = None
    case_number: str = ""

    def deducting(self, share: Decimal | None) -> "TaxTreatment":
        """The same treatment with another deductible share."""
        return TaxTreatment(self.kind, self.rate, share, self.case, self.case_number)

    @property
    def is_self_assessed(self) -> bool:
        """Whether the buyer owes the VAT to the tax office."""
        return self.kind in (TaxKind.REVERSE_CHARGE, TaxKind.EU_ACQUISITION)

    @property
    def is_declared(self) -> bool:
        """Whether the VAT belongs in the client's own return, where it may be deducted."""
        return self.kind is TaxKind.DOMESTIC or self.is_self_assessed

    @property
    def charged_rate(self) -> Decimal:
        """The rate that the supplier's invoice shows."""
        return self.rate if self.kind in (TaxKind.DOMESTIC, TaxKind.FOREIGN_VAT) else Decimal(0)


@dataclass(frozen=True, slots=True)
class Precedent:
    """How earlier purchases on an account were taxed, by a person's word or in the ledger.

    A `treatment` of None is a ledger's posting without VAT whose invoice is unknown: it may have been exempt,
    or its VAT may not have been deducted. `tax_key` is the one that the ledger used.
    """

    account: str
    treatment: TaxTreatment | None
    same_supplier: bool = True
    tax_key: str = ""


def country_of_vat_id(vat_id: str) -> str:
    """The country that a VAT number starts with, or "" if it names none."""
    prefix = vat_id[:2].upper()
    if not (len(vat_id) > 2 and prefix.isascii() and prefix.isalpha()) or prefix == "EU":
        return ""
    return {"EL": "GR", "XI": "GB"}.get(prefix, prefix)


def check_treatment(treatment: TaxTreatment) -> None:
    """Refuse a treatment whose rate, share or case makes no sense."""
    rate, share = treatment.rate, treatment.deductible
    if not (rate.is_finite() and 0 <= rate < 100) or not (
        share is None or (share.is_finite() and 0 <= share <= 1)
    ):
        raise InputError("review.treatment_out_of_range")
    has_vat = treatment.is_declared or treatment.kind is TaxKind.FOREIGN_VAT
    if (
        (rate and not has_vat)
        or (share and not treatment.is_declared)
        or ((treatment.case or treatment.case_number) and treatment.kind is not TaxKind.REVERSE_CHARGE)
        or not re.fullmatch("([1-9][0-9]{0,2})?", treatment.case_number)
    ):
        raise InputError("review.treatment_mismatched", kind=treatment.kind)
