"""Which tax treatments an invoice line allows, from what it prints and where its parties are."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from kontier.domain.charts import Chart
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice, InvoiceLine, LineKind
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import EU_COUNTRIES, ReverseChargeCase, TaxKind, TaxTreatment, country_of_vat_id

_Case = ReverseChargeCase
_FOREIGN_CASES = (_Case.EU_SERVICE, _Case.FOREIGN_SUPPLIER, _Case.FOREIGN_ENERGY)
_DOMESTIC_CASES = tuple(case for case in _Case if case not in _FOREIGN_CASES)
_NATURA_CASES = {
    "N6.1": _Case.SCRAP,
    "N6.2": _Case.GOLD,
    "N6.3": _Case.CONSTRUCTION,
    "N6.4": _Case.REAL_ESTATE,
    "N6.5": _Case.ELECTRONICS,
    "N6.6": _Case.COMPUTERS,
    "N6.7": _Case.CONSTRUCTION,
    "N6.8": _Case.ENERGY,
}
# By the numbers of section 13b (2) UStG, or by the law's own word for the case.
_CASE_NUMBERS = {
    "2": _Case.COLLATERAL,
    "3": _Case.REAL_ESTATE,
    "4": _Case.CONSTRUCTION,
    "5": _Case.ENERGY,
    "6": _Case.EMISSIONS,
    "7": _Case.SCRAP,
    "8": _Case.CLEANING,
    "9": _Case.GOLD,
    "11": _Case.METALS,
    "12": _Case.TELECOMS,
}
_CASE_WORDS = {"bauleistung": _Case.CONSTRUCTION, "gebäudereinigung": _Case.CLEANING}
_SECTION_13B = re.compile(
    r"13\s?b\s{0,3}(?:abs\w{0,3}\.?\s{0,3}2|\(2\))[^§]{0,15}?n(?:r\.?|ummer)\s{0,3}(\d+)"
)
_REVERSE_CHARGE_WORDS = re.compile(
    r"reverse[ -]?charge|steuerschuldnerschaft des leistungsempf|§\s?13\s?b"
    r"|inversione contabile|autoliquidation"
)
_OUTSIDE_SCOPE = ("O", "N1", "N2")
_NO_SUPPLY = (LineKind.STAMP_DUTY, LineKind.OTHER_TAX)
# The buyer's own documents print the VAT that the buyer owes. TD28 reports VAT that was paid to the supplier.
_SELF_ASSESSING_TYPES = ("TD20", "TD21", "TD22", "TD23")
_EU_GOODS_TYPE = "TD18"
_BREXIT = datetime.date(2021, 1, 1)

EXEMPT = TaxTreatment(TaxKind.EXEMPT)
OUTSIDE_SCOPE = TaxTreatment(TaxKind.OUTSIDE_SCOPE)


@dataclass(frozen=True, slots=True)
class Possibilities:
    """The treatments that a line allows, the likeliest first.

    With `obvious`, the first is taken where the history is silent; otherwise a person is asked. There are
    none where the line prints no rate.
    """

    treatments: tuple[TaxTreatment, ...] = ()
    obvious: bool = True


def prints_self_assessed_vat(invoice: Invoice) -> bool:
    """Whether a document's VAT is that which the buyer owes, and not the supplier's charge."""
    details = invoice.details
    return details.kind is DocumentKind.COMPLEMENT or details.type_code in _SELF_ASSESSING_TYPES


class TaxSituation:
    """The two parties' countries and the invoice's wording, which all its lines share."""

    def __init__(self, invoice: Invoice, client: ClientProfile, chart: Chart) -> None:
        details, supplier, recipient = invoice.details, invoice.supplier, invoice.recipient
        self._invoice = invoice
        self._registered_in = country_of_vat_id(details.seller_vat_id or supplier.vat_id)
        self._seller = details.seller_country or supplier.country or self._registered_in
        self._home = client.country or (recipient and recipient.country) or self._seller
        self._rates = chart.vat_rates(invoice.date)
        self._abroad = self._seller not in ("", self._home)
        before_brexit = invoice.date is not None and invoice.date < _BREXIT
        members = EU_COUNTRIES | {"GB"} if before_brexit else EU_COUNTRIES
        self._within_eu = self._abroad and {self._seller, self._home} <= members
        self.needs_case = self._home == "DE"

    def possibilities(self, line: InvoiceLine, rate: Decimal | None) -> Possibilities:
        """What a line allows that carries this printed rate."""
        if rate is None:
            return Possibilities()
        if rate and prints_self_assessed_vat(self._invoice):
            return Possibilities((self.complement_treatment(self._invoice, rate),))
        if rate:
            return self._with_vat(rate)
        if line.kind in _NO_SUPPLY or prints_self_assessed_vat(self._invoice):
            return Possibilities((OUTSIDE_SCOPE, EXEMPT))
        return self._without_vat(line.details.vat_category.upper())

    def complement_treatment(self, complement: Invoice, rate: Decimal) -> TaxTreatment:
        """The treatment that one of the buyer's own documents declares at a rate."""
        if complement.details.type_code == _EU_GOODS_TYPE:
            return TaxTreatment(TaxKind.EU_ACQUISITION, rate)
        return TaxTreatment(TaxKind.REVERSE_CHARGE, rate)

    def usual_case(self) -> ReverseChargeCase | None:
        """The case of a reverse charge, as far as the supplier's country or the invoice's wording tells."""
        wording = self._wording
        if self._abroad:  # work on a building is taxed where that stands, and not as a service from the EU
            return (
                _Case.EU_SERVICE
                if self._within_eu and "bauleistung" not in wording
                else _Case.FOREIGN_SUPPLIER
            )
        named = {_CASE_NUMBERS.get(number) for number in _SECTION_13B.findall(wording)}
        named = named or {case for word, case in _CASE_WORDS.items() if word in wording}
        return named.pop() if len(named) == 1 else None

    def reverse_charges(self, first: ReverseChargeCase | None = None) -> tuple[TaxTreatment, ...]:
        """A reverse charge at the standard rate for each case that this supplier can have."""
        cases: Iterable[ReverseChargeCase | None] = _FOREIGN_CASES if self._abroad else _DOMESTIC_CASES
        if self._abroad and not self._within_eu:
            cases = (_Case.FOREIGN_SUPPLIER, _Case.FOREIGN_ENERGY)
        if not self._seller:
            cases = _Case
        if first or not self.needs_case:
            cases = (first, *cases)
        return tuple(self._self_assessed(TaxKind.REVERSE_CHARGE, case) for case in dict.fromkeys(cases))

    def _with_vat(self, rate: Decimal) -> Possibilities:
        domestic, foreign = TaxTreatment(TaxKind.DOMESTIC, rate), TaxTreatment(TaxKind.FOREIGN_VAT, rate)
        is_local_rate = rate in self._rates or not self._rates
        if self._invoice.details.type_code == "TD28" or (self._seller and not self._abroad):
            return Possibilities((domestic, foreign) if not is_local_rate else (domestic,))
        if not self._abroad or self._registered_in == self._home:
            return Possibilities((domestic, foreign), obvious=is_local_rate)
        # A supplier abroad may charge our VAT under a registration that it does not print.
        return (
            Possibilities((foreign, domestic), obvious=False) if is_local_rate else Possibilities((foreign,))
        )

    def _without_vat(self, category: str) -> Possibilities:
        goods = (
            self._self_assessed(TaxKind.EU_ACQUISITION) if self._within_eu else TaxTreatment(TaxKind.IMPORT)
        )
        untaxed = (OUTSIDE_SCOPE, EXEMPT) if category.startswith(_OUTSIDE_SCOPE) else (EXEMPT, OUTSIDE_SCOPE)
        if category == "AE" or category.startswith("N6"):
            case = _NATURA_CASES.get(category) or self.usual_case()
            also = (goods,) if self._within_eu else ()  # many suppliers print AE for goods as well
            obvious = bool(self._rates and (case or not self.needs_case))
            charges = self.reverse_charges(case)
            is_named = (
                case is not None and case is not _Case.EU_SERVICE and (self._within_eu or not self._abroad)
            )
            return Possibilities(charges[:1] if is_named else (*charges, *also), obvious)
        if category in ("K", "N3.2"):
            acquisition = self._self_assessed(TaxKind.EU_ACQUISITION)
            # From a supplier at home or outside the EU, such goods were shipped from another member state.
            return Possibilities((acquisition,), obvious=bool(self._rates) and self._within_eu)
        if category in ("G", "N3.1") and self._abroad and not self._within_eu:
            return Possibilities((goods, *self.reverse_charges(self.usual_case())))
        if self._abroad:
            return Possibilities((*self.reverse_charges(self.usual_case()), goods, *untaxed), obvious=False)
        if category and not self._mentions_reverse_charge:
            return Possibilities(untaxed)
        # A table's row does not say why it has no VAT, and some invoices say so only in words.
        others = (*self.reverse_charges(self.usual_case()), self._self_assessed(TaxKind.EU_ACQUISITION))
        return Possibilities((*untaxed, *others), obvious=not self._mentions_reverse_charge)

    def _self_assessed(self, kind: TaxKind, case: ReverseChargeCase | None = None) -> TaxTreatment:
        return TaxTreatment(kind, self._rates[0] if self._rates else Decimal(0), case=case)

    @cached_property
    def _mentions_reverse_charge(self) -> bool:
        lines = self._invoice.lines
        if any(line.details.vat_category.upper().startswith(("AE", "N6")) for line in lines):
            return False  # the words are about those lines
        return bool(_REVERSE_CHARGE_WORDS.search(self._wording))

    @cached_property
    def _wording(self) -> str:
        details = self._invoice.details
        return " ".join((*details.exemption_reasons, *details.notes)).casefold()
