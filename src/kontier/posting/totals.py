"""Making a document's items add up to its printed totals. Cents are absorbed, and more is flagged."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.entries import TaxedAmount
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoices import Invoice
from kontier.domain.money import apportion, cents
from kontier.domain.problems import Problem
from kontier.domain.split_payment import split_vat
from kontier.posting.possible_treatments import prints_self_assessed_vat

_CENT = Decimal("0.01")
_LEAST_TOLERANCE = 5 * _CENT
_WHOLE_UNIT_CURRENCIES = ("HUF", "ISK", "JPY", "KRW")  # their totals are rounded to whole units


class PrintedTotals:
    """Fits items to one invoice's totals. What is printed is what is owed, so the totals always win."""

    def __init__(self, invoice: Invoice, items: Sequence[TaxedAmount]) -> None:
        self._invoice = invoice
        self._self_assessed = prints_self_assessed_vat(invoice)
        least = Decimal(1) if invoice.currency in _WHOLE_UNIT_CURRENCIES else _LEAST_TOLERANCE
        self._tolerance = max(least, _CENT * len(invoice.lines))  # each line may be rounded
        self.items = list(items)
        self.flags: list[Flag] = []

    def fit(self) -> None:
        """Adjust `items`, and collect in `flags` the first difference that is more than rounding."""
        invoice = self._invoice
        if self._prints_vat() and any(item.net and not item.allocation.treatment for item in self.items):
            unknown = next(item for item in self.items if item.net and not item.allocation.treatment)
            self.flags.append(Flag(Problem("flag.rate_unknown"), line_id=unknown.line_id))
            return
        printed_rates = {total.rate for total in invoice.taxes}
        for rate in sorted(
            printed_rates | {self._rate(item) for item in self.items} if printed_rates else ()
        ):
            self._fit_rate(rate)
        if invoice.gross is not None and not self._self_assessed:
            self._fit_gross(cents(invoice.gross))
            self._check_payable(cents(invoice.gross))
        if invoice.details.rounding:
            self._add(cents(invoice.details.rounding), Decimal(0), range(len(self.items)))
        del self.flags[1:]

    def _prints_vat(self) -> bool:
        """Whether there are totals by rate or, as in Factur-X's MINIMUM profile, only net and gross."""
        invoice = self._invoice
        if invoice.taxes or invoice.gross is None or not invoice.details.type_code:
            return bool(invoice.taxes)
        return abs(invoice.gross - sum(item.gross for item in self.items)) > self._tolerance

    def _fit_rate(self, rate: Decimal) -> None:
        totals = [total for total in self._invoice.taxes if total.rate == rate]
        basis = cents(sum((total.basis for total in totals), Decimal(0)))
        printed_vat = cents(sum((total.tax for total in totals), Decimal(0)))
        indexes = [index for index, item in enumerate(self.items) if self._rate(item) == rate]
        net = sum((self.items[index].net for index in indexes), cents(Decimal(0)))
        vat = sum((self.items[index].vat for index in indexes), Decimal(0)) if rate else cents(Decimal(0))
        if not indexes or not totals:
            if abs(net - basis) > self._tolerance and rate:
                self.flags.insert(0, Flag(Problem("flag.rates_differ", rate=rate, lines=net, printed=basis)))
            return
        if abs(net - basis) > self._tolerance:
            self._differ(Problem("flag.totals_differ", rate=rate, lines=net, printed=basis), net, basis)
        elif abs(vat - printed_vat) > self._tolerance:
            self._differ(
                Problem("flag.vat_differs", rate=rate, lines=vat, printed=printed_vat), vat, printed_vat
            )
        self._add(basis - net, printed_vat - vat if rate else Decimal(0), indexes)

    def _fit_gross(self, gross: Decimal) -> None:
        computed = sum((item.gross for item in self.items), Decimal(0))
        if abs(gross - computed) > self._tolerance:
            self._differ(Problem("flag.gross_differs", lines=computed, printed=gross), computed, gross)
        taxed = [index for index, item in enumerate(self.items) if self._rate(item)]
        if taxed and not self._invoice.taxes and not self.flags:
            self._add(Decimal(0), gross - computed, taxed)
        else:
            self._add(gross - computed, Decimal(0), range(len(self.items)))

    def _check_payable(self, gross: Decimal) -> None:
        details = self._invoice.details
        if details.payable is None:
            return
        due = gross + details.rounding - details.prepaid
        vat = split_vat(self._invoice)
        # Some invoices print the amount due before what the buyer keeps back.
        readings = (due - details.withholding - vat, due - details.withholding, due - vat, due)
        if all(abs(details.payable - reading) > self._tolerance for reading in readings):
            problem = Problem(
                "flag.payable_differs", lines=cents(readings[0]), printed=cents(details.payable)
            )
            self._differ(problem, readings[0], details.payable)

    def _differ(self, problem: Problem, computed: Decimal, printed: Decimal) -> None:
        self.flags.append(Flag(problem, f"{cents(computed)} {cents(printed)}", CONFIRMABLE))

    def _add(self, net: Decimal, vat: Decimal, indexes: Sequence[int]) -> None:
        """Spread differences over some items, by their size."""
        if not (net or vat) or not indexes:
            return
        sizes = [abs(self.items[index].net) for index in indexes]
        for index, more_net, more_vat in zip(
            indexes, apportion(net, sizes), apportion(vat, sizes), strict=True
        ):
            item = self.items[index]
            treatment = item.allocation.treatment
            if treatment and treatment.is_self_assessed and not self._self_assessed:
                more_vat = cents(more_net * treatment.rate / 100)
            new_net, new_vat = item.net + more_net, item.vat + more_vat
            self.items[index] = replace(
                item, net=new_net, vat=new_vat, invoiced_net=new_net, invoiced_vat=new_vat
            )

    def _rate(self, item: TaxedAmount) -> Decimal:
        """The rate under which the invoice prints an item."""
        treatment = item.allocation.treatment
        if not treatment:
            return Decimal(0)
        return treatment.rate if self._self_assessed else treatment.charged_rate
