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
from kontier.domain.tax import Precedent, TaxKind, TaxTreatment
from kontier.posting.possible_treatments import EXEMPT, Possibilities, TaxSituation

_NONE, _ALL = Decimal(0), Decimal(1)


@dataclass(frozen=True, slots=True)
class TreatmentChoice:
    """A part's treatment, which is None where nothing tells its VAT, and any doubt about it.

    `possible` are the treatments that a person could choose instead. `tax_key` is one to pass on as it is.
    """

    treatment: TaxTreatment | None
    possible: tuple[TaxTreatment, ...] = ()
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
        self._default_rate = default_rate
        self._supplier_precedents = [
            precedent for precedent in document.precedents if precedent.same_supplier
        ]
        rates = {total.rate for total in complement.taxes if total.rate} if complement else set()
        self._complemented = [
            self._situation.complement_treatment(complement, rate) for rate in sorted(rates) if complement
        ]

    def choose(self, line: InvoiceLine, rate: Decimal | None, part: Part, position: int) -> TreatmentChoice:
        """The treatment for one part of the line at this position, which prints this rate."""
        traits = self._chart.traits(part.account, self._day)
        key = line.tax_key if part.tax_key is None else part.tax_key
        by_key = self._chart.treatment_of(key, self._day) if key else None
        stated = part.treatment or by_key
        if rate is None:
            rate = self._implied_rate(stated, traits, part.account)
        possible = self._situation.possibilities(line, rate)
        if self._complemented and not rate and any(option.is_self_assessed for option in possible.treatments):
            possible = Possibilities(tuple(self._complemented), obvious=len(self._complemented) == 1)
        if rate is None:
            return TreatmentChoice(None, tax_key=key)
        if stated:
            choice = self._as_stated(stated, rate, possible, position)
        else:
            choice = self._by_precedent(possible, traits, part.account, position)
        if key and not by_key:
            unknown = Flag(Problem("flag.tax_key_unknown", key=key, line=position), key, CONFIRMABLE)
            choice = replace(
                choice, tax_key=key, flag=choice.flag or (self._chart.has_tax_keys and unknown) or None
            )
        choice = self._with_deduction(choice, traits, part.account, position, is_stated=stated is not None)
        return replace(choice, tax_key=choice.tax_key or self._own_key(choice.treatment, part.account, key))

    def offered(self, line: InvoiceLine) -> tuple[TaxTreatment, ...]:
        """The treatments that a person can give a line: for one that prints no rate, those of every rate."""
        printed = {total.rate for total in self._document.invoice.taxes}
        rates = sorted(printed, reverse=True) or (*self._chart.vat_rates(self._day), _NONE)
        rates = rates if line.vat_rate is None else (line.vat_rate,)
        possible = (self._situation.possibilities(line, rate).treatments for rate in rates)
        return tuple(dict.fromkeys(treatment for treatments in possible for treatment in treatments))

    def _own_key(self, treatment: TaxTreatment | None, account: str, stated_key: str) -> str:
        """The stated key, or the ledger's last for this supplier and account, where it fits.

        Such a key may mean more than a treatment holds: 99 sets the VAT aside, to be apportioned later.
        """
        usual = (precedent.tax_key for precedent in self._supplier_precedents if precedent.account == account)
        key = stated_key or next(usual, "")
        if not (key and treatment and treatment.deductible in (0, 1)):
            return ""
        meant, plain = (
            self._chart.treatment_of(key, self._day),
            self._chart.key_for(treatment, account, self._day),
        )
        fits = (
            meant
            and (meant.kind, meant.rate) == (treatment.kind, treatment.rate)
            and meant.case in (None, treatment.case)
        )
        return (
            key
            if meant
            and fits
            and (meant.deductible == 0) == (treatment.deductible == 0)
            and plain not in (None, "", key)
            else ""
        )

    def _implied_rate(
        self, stated: TaxTreatment | None, traits: AccountTraits, account: str
    ) -> Decimal | None:
        """The rate of a line that prints none."""
        usual = (
            precedent.treatment for precedent in self._document.precedents if precedent.account == account
        )
        treatment = stated or traits.automatic or next(filter(None, usual), None)
        return treatment.charged_rate if treatment else self._default_rate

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
            problem = Problem("flag.rate_contradicted", line=position, rate=rate, stated=stated.charged_rate)
            return TreatmentChoice(options[0], options, Flag(problem, treatments=options))
        if stated.kind is TaxKind.REVERSE_CHARGE and not stated.case:
            earlier = (known.treatment.case for known in self._supplier_precedents if known.treatment)
            printed = options[0].case if possible.obvious else None
            stated = replace(
                stated, case=next(filter(None, earlier), None) or printed or self._situation.usual_case()
            )
        if stated.is_self_assessed and not stated.rate:
            stated = replace(stated, rate=next(iter(self._chart.vat_rates(self._day)), _NONE))
        if self._is_incomplete(stated):
            return _question(stated, self._situation.reverse_charges(), position)
        if not any(_same_class(stated, option) for option in options):
            problem = Problem("flag.treatment_contradicted", line=position, kind=stated.kind)
            return TreatmentChoice(stated, options, Flag(problem, stated.kind.value, CONFIRMABLE, 0, options))
        return TreatmentChoice(stated, options)

    def _by_precedent(
        self, possible: Possibilities, traits: AccountTraits, account: str, position: int
    ) -> TreatmentChoice:
        options = possible.treatments
        if traits.kind is AccountKind.VAT and not options[0].charged_rate:
            return TreatmentChoice(
                TaxTreatment(TaxKind.IMPORT), options
            )  # import VAT that a carrier laid out
        for usual in self._usual_treatments(possible, traits, account):
            if (treatment := _fitting(usual, options)) and not self._is_incomplete(treatment):
                return TreatmentChoice(treatment, options)
        if possible.obvious:
            return TreatmentChoice(options[0], options)
        return _question(options[0], options, position)

    def _usual_treatments(
        self, possible: Possibilities, traits: AccountTraits, account: str
    ) -> Iterator[TaxTreatment]:
        """What may choose among the possible: the account's automatic VAT, then the supplier's history."""
        is_charged = bool(possible.treatments[0].charged_rate)
        if traits.automatic and not is_charged:  # no account tells whose VAT a supplier has charged
            yield traits.automatic
        for precedent in sorted(
            self._supplier_precedents, key=lambda precedent: precedent.account != account
        ):
            usual = precedent.treatment
            if usual and (usual.charged_rate or not is_charged):
                yield replace(usual, deductible=None)
            elif not usual and not (is_charged and possible.obvious):
                yield EXEMPT

    def _is_incomplete(self, treatment: TaxTreatment) -> bool:
        lacks_case = (
            treatment.kind is TaxKind.REVERSE_CHARGE and self._situation.needs_case and not treatment.case
        )
        return lacks_case or (treatment.is_self_assessed and not treatment.rate)

    def _with_deduction(
        self, choice: TreatmentChoice, traits: AccountTraits, account: str, position: int, *, is_stated: bool
    ) -> TreatmentChoice:
        assert choice.treatment is not None
        treatment, allowed, flag = choice.treatment, self._client.deductible, None
        precedents = [precedent for precedent in self._document.precedents if precedent.account == account]
        if (
            not treatment.is_declared
            or traits.takes_no_vat
            or traits.kind in (AccountKind.PRIVATE, AccountKind.VAT)
        ):
            share = _NONE
        elif allowed == 0:
            share = _NONE
            if is_stated and treatment.deductible != 0 and (treatment.deductible or self._chart.has_tax_keys):
                flag = Flag(Problem("flag.deduction_barred", line=position), "", CONFIRMABLE)
        elif treatment.deductible is not None:
            share = treatment.deductible
        elif traits.deductible is not None:
            share = traits.deductible * (allowed or _ALL)
        else:
            usual = _usual_share(precedents)
            share = (allowed or _ALL) if usual is None else usual
            if usual is None and not is_stated:
                flag = self._deduction_doubt(treatment, precedents, position)
        return replace(choice, treatment=replace(treatment, deductible=share), flag=choice.flag or flag)

    def _deduction_doubt(
        self, treatment: TaxTreatment, precedents: Sequence[Precedent], position: int
    ) -> Flag | None:
        choices = (replace(treatment, deductible=_ALL), replace(treatment, deductible=_NONE))
        if self._client.deductible is None:
            return Flag(Problem("flag.deduction_unknown"), treatments=choices)
        own = [precedent.treatment for precedent in precedents if precedent.same_supplier]
        if treatment.kind is TaxKind.DOMESTIC and own and not any(own):
            return Flag(Problem("flag.never_deducted", line=position), treatments=choices)
        return None


def _question(shown: TaxTreatment, options: tuple[TaxTreatment, ...], position: int) -> TreatmentChoice:
    return TreatmentChoice(
        shown, options, Flag(Problem("flag.treatment_open", line=position), treatments=options)
    )


def _same_class(one: TaxTreatment, other: TaxTreatment) -> bool:
    """Whether two treatments declare the same. All that declare nothing are alike in a ledger."""
    return one.kind is other.kind or not (one.is_declared or other.is_declared)


def _fitting(usual: TaxTreatment, options: Sequence[TaxTreatment]) -> TaxTreatment | None:
    """The possible treatment that an earlier one stands for. A self-assessed one brings its rate along."""
    alike = [option for option in options if _same_class(usual, option)]
    exact = [option for option in alike if (option.kind, option.case) == (usual.kind, usual.case)]
    if not alike:
        return None
    if not usual.is_self_assessed:
        return (exact or alike)[0]
    if usual.case and not exact and len(alike) > 1:
        return None
    return replace((exact or alike)[0], rate=usual.rate, deductible=usual.deductible)


def _usual_share(precedents: Sequence[Precedent]) -> Decimal | None:
    """The deductible share of the most telling precedent that had VAT to deduct."""
    taxed = (precedent.treatment for precedent in precedents)
    return next((treatment.deductible for treatment in taxed if treatment and treatment.is_declared), None)
