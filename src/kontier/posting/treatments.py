"""Choosing a part's tax treatment among the possible ones, and its deductible share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, AccountTraits, Chart
from kontier.domain.coding import Part
from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.problems import Problem
from kontier.domain.profile import ClientProfile
from kontier.domain.tax import ReverseChargeCase, TaxKind, TaxTreatment
from kontier.posting.deduction import Stated, deductible_share
from kontier.posting.implied_rates import ImpliedRates
from kontier.posting.ledger_items import declared_vat
from kontier.posting.possible_treatments import EXEMPT, Possibilities, TaxSituation, prints_self_assessed_vat

_NONE = Decimal(0)


@dataclass(frozen=True, slots=True)
class TreatmentChoice:
    """A part's treatment, which is None where nothing tells its VAT, and any doubt about it.

    `tax_key` is one to pass on in place of the chart's usual one.
    """

    treatment: TaxTreatment | None
    flag: Flag | None = None
    tax_key: str = ""


class TreatmentChooser:
    """Chooses for the lines of one document: as a person or the file said, else by the account or history.

    `complement` is the buyer's own VAT complement to the invoice. `default_rate` is for lines of which
    nothing else tells the VAT.
    """

    def __init__(
        self,
        document: Document,
        client: ClientProfile,
        chart: Chart,
        complement: Invoice | None = None,
        default_rate: Decimal | None = None,
    ) -> None:
        self._document, self._client, self._chart = document, client, chart
        self._day = document.invoice.date
        self._situation = TaxSituation(document.invoice, client, chart)
        self._implied = ImpliedRates(document, client, chart, default_rate)
        self._supplier_precedents = [
            precedent for precedent in document.precedents if precedent.same_supplier
        ]
        rates = sorted({total.rate for total in complement.taxes if total.rate}) if complement else []
        declared = [self._situation.complement_treatment(complement, rate) for rate in rates if complement]
        self._complemented = declared or ([EXEMPT] if complement else [])

    def choose(self, line: InvoiceLine, rate: Decimal | None, part: Part, position: int) -> TreatmentChoice:
        """The treatment for one part of the line at this position, which prints this rate."""
        traits = self._chart.traits(part.account, self._day)
        key = line.tax_key if part.tax_key is None else part.tax_key
        by_key = self._chart.treatment_of(key, self._day) if key else None
        stated = part.treatment or by_key
        if rate is None and line.details.includes_vat:
            if (rate := self._implied.in_gross(stated, traits, part.account)) is None:
                problem = Problem("flag.vat_in_gross", line=position)
                return TreatmentChoice(None, Flag(problem, treatments=_one_per_rate(self.offered(line))), key)
        elif rate is None:
            rate = self._implied.on_net(stated, traits, part.account)
        possible = self._situation.possibilities(line, rate)
        is_declared = prints_self_assessed_vat(self._document.invoice)
        if self._complemented and not rate and any(option.is_self_assessed for option in possible.treatments):
            possible = Possibilities(tuple(self._complemented), obvious=len(self._complemented) == 1)
            is_declared = possible.obvious
        if rate is None:
            return TreatmentChoice(None, self._unclear_key(key, None, position), key)
        if stated:
            choice = self._as_stated(stated, rate, possible, position)
        elif is_declared and possible.treatments[0].is_self_assessed:  # no precedent overrules a complement
            choice = TreatmentChoice(possible.treatments[0])
        else:
            choice = self._by_precedent(possible, traits, part.account, position)
        treatment, flag = choice.treatment or EXEMPT, choice.flag
        how = Stated.AS_TREATMENT if part.treatment else Stated.AS_KEY if by_key else Stated.NOT
        precedents = [
            precedent for precedent in self._document.precedents if precedent.account == part.account
        ]
        share, doubt = deductible_share(treatment, how, traits, precedents, self._client, position)
        treatment = treatment.deducting(share)
        if by_key or not key:
            key = self._own_key(treatment, part.account, key)
        elif self._chart.has_tax_keys:
            flag = flag or self._key_flag(Problem("flag.tax_key_unknown", key=key, line=position), key)
        return TreatmentChoice(treatment, self._unclear_key(key, treatment, position) or flag or doubt, key)

    def offered(self, line: InvoiceLine) -> tuple[TaxTreatment, ...]:
        """The treatments that a person can give a line: for one that prints no rate, those of every rate."""
        printed = {total.rate for total in self._document.invoice.taxes}
        rates = sorted(printed, reverse=True) or (*self._chart.vat_rates(self._day), _NONE)
        rates = rates if line.vat_rate is None else (line.vat_rate,)
        possible = (self._situation.possibilities(line, rate).treatments for rate in rates)
        return tuple(dict.fromkeys(treatment for treatments in possible for treatment in treatments))

    def _unclear_key(self, key: str, treatment: TaxTreatment | None, position: int) -> Flag | None:
        """A flag where a key is only passed on, but would book other VAT if it were DATEV's."""
        meant = self._chart.possible_meaning(key, self._day) if key else None
        if not meant or declared_vat(meant) == declared_vat(treatment):
            return None
        problem = Problem("flag.tax_key_unclear", line=position, key=key, kind=meant.kind, rate=meant.rate)
        return self._key_flag(problem, key)

    def _key_flag(self, problem: Problem, key: str) -> Flag | None:
        """A flag about a key, unless that is confirmed: it would hide the part's other doubts."""
        flag = Flag(problem, key, CONFIRMABLE)
        return None if self._document.has_settled(flag) else flag

    def _own_key(self, treatment: TaxTreatment, account: str, stated_key: str) -> str:
        """The stated key, or the ledger's last for this supplier and account, where it fits.

        Such a key may mean more than a treatment holds: 99 sets the VAT aside, to be apportioned later.
        """
        usual = (precedent.tax_key for precedent in self._supplier_precedents if precedent.account == account)
        key = stated_key or next(usual, "")
        meant = self._chart.treatment_of(key, self._day) if key else None
        if not meant or (meant.kind, meant.rate) != (treatment.kind, treatment.rate):
            return ""
        fits = meant.case in (None, treatment.case) and treatment.deductible == (meant.deductible != 0)
        return (
            key if fits and self._chart.key_for(treatment, account, self._day) not in (None, "", key) else ""
        )

    def _as_stated(
        self, stated: TaxTreatment, rate: Decimal, possible: Possibilities, position: int
    ) -> TreatmentChoice:
        options = possible.treatments
        if rate and not stated.rate and not stated.is_self_assessed and not options[0].is_self_assessed:
            # A kind without its rate takes the printed one, and "no VAT" makes the gross amount the cost.
            if stated.kind in (TaxKind.DOMESTIC, TaxKind.FOREIGN_VAT):
                stated = replace(stated, rate=rate)
            else:
                stated = replace(options[0], deductible=_NONE)
        if stated.charged_rate != options[0].charged_rate:
            problem = Problem(
                "flag.rate_contradicted", line=position, rate=rate, kind=stated.kind, stated=stated.rate
            )
            return TreatmentChoice(options[0], Flag(problem, treatments=options))
        if stated.kind is TaxKind.REVERSE_CHARGE and not stated.case_number:
            stated = self._with_case(stated, options[0].case if possible.obvious else None)
        if stated.is_self_assessed and not stated.rate:
            stated = replace(stated, rate=next(iter(self._chart.vat_rates(self._day)), _NONE))
        if self._is_incomplete(stated):
            return _question(stated, self._situation.reverse_charges(), position)
        if not any(_same_class(stated, option) for option in options):
            problem = Problem("flag.treatment_contradicted", line=position, kind=stated.kind)
            return TreatmentChoice(stated, Flag(problem, stated.kind.value, CONFIRMABLE, 0, options))
        return TreatmentChoice(stated)

    def _with_case(self, stated: TaxTreatment, printed: ReverseChargeCase | None) -> TaxTreatment:
        """A reverse charge with the case, or the case's number, that the supplier had before or prints."""
        earlier = (precedent.treatment for precedent in self._supplier_precedents)
        for usual in earlier:
            if usual and (usual.case or usual.case_number) and stated.case in (None, usual.case):
                return replace(stated, case=usual.case, case_number=usual.case_number)
        return replace(stated, case=stated.case or printed or self._situation.usual_case())

    def _by_precedent(
        self, possible: Possibilities, traits: AccountTraits, account: str, position: int
    ) -> TreatmentChoice:
        options = possible.treatments
        if traits.kind is AccountKind.VAT and not options[0].charged_rate:  # a carrier's import VAT
            return TreatmentChoice(TaxTreatment(TaxKind.IMPORT))
        for usual, on_this_account in self._usual_treatments(possible, traits, account):
            if (treatment := self._fitting(usual, options, account)) and not self._is_incomplete(treatment):
                # Goods and services of one supplier differ, so another account does not overrule the invoice.
                if on_this_account or not possible.obvious or _same_class(treatment, options[0]):
                    return TreatmentChoice(treatment)
                return _question(options[0], options, position)
        if possible.obvious:
            return TreatmentChoice(options[0])
        return _question(options[0], options, position)

    def _usual_treatments(
        self, possible: Possibilities, traits: AccountTraits, account: str
    ) -> Iterator[tuple[TaxTreatment, bool]]:
        """The account's automatic VAT and the supplier's history, each with whether it is of this account."""
        is_charged = bool(possible.treatments[0].charged_rate)
        if traits.automatic and not is_charged:  # no account tells whose VAT a supplier has charged
            yield traits.automatic, True
        for precedent in sorted(
            self._supplier_precedents, key=lambda precedent: precedent.account != account
        ):
            usual = precedent.treatment
            if usual and (usual.charged_rate or not is_charged):
                yield usual.deducting(None), precedent.account == account
            elif not usual and not (is_charged and possible.obvious):
                yield EXEMPT, precedent.account == account

    def _fitting(
        self, usual: TaxTreatment, options: Sequence[TaxTreatment], account: str
    ) -> TaxTreatment | None:
        """The possible treatment that an earlier one stands for. A self-assessed one keeps its rate."""
        alike = [option for option in options if _same_class(usual, option)]
        exact = [option for option in alike if (option.kind, option.case) == (usual.kind, usual.case)]
        if not alike or (usual.case and not exact):
            return None
        if not usual.is_self_assessed:
            return (exact or alike)[0]
        case = (exact or alike)[0].case
        if usual.case_number and not exact:
            # The ledger's number stands for the printed case only if the chart has no other for that.
            is_printed = len(alike) == 1
            if is_printed and self._chart.key_for(alike[0], account, self._day) is not None:
                return None
            case = case if is_printed else None
        elif not usual.case and len(alike) > 1 and usual.kind is TaxKind.REVERSE_CHARGE:
            case = self._situation.usual_case()
        return replace(usual, case=case)

    def _is_incomplete(self, treatment: TaxTreatment) -> bool:
        needs_case = treatment.kind is TaxKind.REVERSE_CHARGE and self._situation.needs_case
        has_case = treatment.case or treatment.case_number
        return (needs_case and not has_case) or (treatment.is_self_assessed and not treatment.rate)


def _question(shown: TaxTreatment, options: tuple[TaxTreatment, ...], position: int) -> TreatmentChoice:
    return TreatmentChoice(shown, Flag(Problem("flag.treatment_open", line=position), treatments=options))


def _one_per_rate(treatments: Sequence[TaxTreatment]) -> tuple[TaxTreatment, ...]:
    """The likeliest treatment for each rate that a supplier may have charged."""
    likeliest: dict[Decimal, TaxTreatment] = {}
    for treatment in treatments:
        likeliest.setdefault(treatment.charged_rate, treatment)
    return tuple(likeliest.values())


def _same_class(one: TaxTreatment, other: TaxTreatment) -> bool:
    """Whether two treatments declare the same. All that declare nothing are alike in a ledger."""
    return one.kind is other.kind or not (one.is_declared or other.is_declared)
