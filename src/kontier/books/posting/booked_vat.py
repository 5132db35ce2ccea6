"""Reading from a journal entry how the VAT of each of its costs was booked."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.books.posting.booked_shares import plausible_share
from kontier.books.posting.vat_findings import BookedVat, Deduction, PrintedAmounts, deduction_of
from kontier.domain.charts import AccountKind, AccountPurpose, Chart
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.money import CENT, apportion, infer_vat_rate
from kontier.domain.tax import TaxKind, TaxTreatment

_NONE = Decimal(0)
_ROUNDING = 3 * CENT
_HIGHEST_RATE = Decimal("0.28")
_EXEMPT = TaxTreatment(TaxKind.EXEMPT)


class BookedVatReader:
    """Reads one entry. `printed` is its invoice, if that is known and says anything of VAT.

    The `expected` shares count although they are no whole percentages.
    """

    def __init__(
        self,
        postings: Sequence[Posting],
        day: datetime.date | None,
        printed: PrintedAmounts | None,
        chart: Chart,
        expected: Collection[Decimal] = (),
    ) -> None:
        self._postings, self._day, self._printed, self._chart = postings, day, printed, chart
        self._expected = expected
        self._rates = [rate for rate in chart.vat_rates(day) if rate]
        self._vat_rows = [row for row in postings if row.amount and self._is_vat(row)]
        self._rows = [row for row in postings if row.role is PostingRole.EXPENSE and not self._is_vat(row)]
        costs = _sums(self._rows)
        self._sign = -1 if sum(costs.values()) < 0 else 1
        self._costs = {account: self._sign * cost for account, cost in costs.items() if cost}
        self._lost = _NONE if any(row.tax_key for row in self._rows) else self._spread_lost_vat()

    def read(self, *, is_datev: bool) -> list[BookedVat]:
        """A finding for each cost account that shows anything."""
        if not self._costs:
            return []
        if self._vat_rows or self._lost:
            return self._by_vat_rows()
        has_pairs = len({row.row for row in self._postings}) < len(self._postings)
        shows_both_sides = len(self._rows) < len(self._postings)
        if has_pairs or not shows_both_sides or any(row.tax_key for row in self._rows):
            blank_is_untaxed = is_datev or (has_pairs and self._chart.has_tax_keys)
            return [vat for account in self._costs for vat in self._by_keys(account, blank_is_untaxed)]
        return self._without_vat_rows()

    def _spread_lost_vat(self) -> Decimal:
        """Move VAT that was not deducted from an account of its own to the costs, and return it."""
        own = [account for account in self._costs if self._chart.traits(account).holds_lost_vat]
        if not 0 < len(own) < len(self._costs):
            return _NONE
        lost = sum(map(self._costs.pop, own), _NONE)
        parts = apportion(lost, [abs(cost) for cost in self._costs.values()])
        for account, part in zip(self._costs, parts, strict=True):
            self._costs[account] += part
        return lost

    def _is_vat(self, row: Posting) -> bool:
        """A journal of totals gives its rows no roles, so the account decides."""
        return row.role is PostingRole.VAT or (
            row.role is PostingRole.EXPENSE and self._chart.traits(row.account).kind is AccountKind.VAT
        )

    def _by_keys(self, account: str, blank_is_untaxed: bool) -> Iterator[BookedVat]:
        """By the tax keys of the account's rows, or its automatic VAT. The largest amount comes first."""
        gross: dict[TaxTreatment | None, Decimal] = defaultdict(Decimal)
        keys: dict[TaxTreatment | None, str] = {}
        for row in (row for row in self._rows if row.account == account):
            treatment = self._treatment_of(row)
            keys.setdefault(treatment, row.tax_key)
            if treatment or (blank_is_untaxed and not row.tax_key):
                gross[treatment] += self._sign * (row.amount if row.gross is None else row.gross)
        amounts = {
            known: gross[known] for known in sorted(gross, key=lambda key: -gross[key]) if gross[known] > 0
        }
        if partly := self._partly_deducted(account, amounts):
            yield replace(partly, tax_key=next(key for known, key in keys.items() if _is_deducted(known)))
            return
        for treatment in amounts:
            if treatment:
                yield BookedVat(account, deduction_of(treatment), treatment, tax_key=keys[treatment])
            elif self._printed and not self._printed.vat:
                yield BookedVat(account, Deduction.NO_VAT, _EXEMPT)
            elif len(amounts) == 1:
                yield BookedVat(account, self._deduction_of_blank())

    def _treatment_of(self, row: Posting) -> TaxTreatment | None:
        if row.tax_key:
            stated = self._chart.treatment_of(row.tax_key, self._day, row.tax_case)
        else:
            stated = self._chart.traits(row.account, self._day).automatic
        rate = infer_vat_rate(row.amount, row.gross - row.amount) if row.gross else None
        return stated or (TaxTreatment(TaxKind.DOMESTIC, rate) if rate else None)

    def _deduction_of_blank(self) -> Deduction:
        """A row without a key beside other rows may be the invoice's exempt part."""
        printed = self._printed
        all_taxed = printed and all(total.tax for total in printed.taxes)
        return Deduction.FORGONE if all_taxed else Deduction.NOT_SEEN

    def _partly_deducted(self, account: str, gross: dict[TaxTreatment | None, Decimal]) -> BookedVat | None:
        """Two rows on one account, of which only one deducts its VAT."""
        taken = [known for known in gross if known and _is_deducted(known)]
        if len(gross) != 2 or len(taken) != 1:
            return None
        (other,) = set(gross) - set(taken)
        is_proved = other == replace(taken[0], deductible=_NONE)
        if not is_proved and (other or taken[0].is_self_assessed):
            return None
        if not is_proved and self._printed and self._deduction_of_blank() is not Deduction.FORGONE:
            return None
        share = self._share(gross[taken[0]], sum(gross.values(), _NONE))
        guessed = not (is_proved or self._printed)
        return (
            BookedVat(account, Deduction.TAKEN, replace(taken[0], deductible=share), guessed)
            if share
            else None
        )

    def _without_vat_rows(self) -> list[BookedVat]:
        """An entry with both its sides, and no VAT."""
        printed = self._printed
        if self._may_hide_vat():
            return []
        if not printed:
            return self._on_all(Deduction.NOT_SEEN)
        if not printed.vat:
            return self._on_all(Deduction.NO_VAT, _EXEMPT)
        return self._against_invoice(printed, _NONE)

    def _may_hide_vat(self) -> bool:
        """Whether one of several debits could be VAT, on an account that was not recognised as such."""
        debits = [self._sign * amount for amount in _sums(self._postings).values() if self._sign * amount > 0]
        if self._printed:
            return self._printed.vat in debits
        return any(debit <= (sum(debits) - debit) * _HIGHEST_RATE for debit in debits)

    def _by_vat_rows(self) -> list[BookedVat]:
        amounts = [self._sign * amount for amount in _sums(self._vat_rows).values()]
        if not any(amounts):  # one account takes both sides
            amounts = [self._sign * row.amount for row in self._vat_rows]
        deducted = sum((amount for amount in amounts if amount > 0), _NONE)
        owed = deducted - sum(amounts)
        if self._printed and self._printed.vat:
            return self._against_invoice(self._printed, deducted)
        if owed:
            return self._self_assessed(deducted, owed)
        cost = sum(self._costs.values(), _NONE)
        if self._lost:
            return self._by_lost_vat(cost - self._lost, deducted)
        if rate := self._rate_of(cost, deducted):
            return self._on_all(Deduction.TAKEN, TaxTreatment(TaxKind.DOMESTIC, rate))
        for rate in self._rates if len(self._costs) == 1 else ():
            if share := self._share(deducted, (cost + deducted) * rate / (100 + rate)):
                return self._on_all(
                    Deduction.TAKEN, TaxTreatment(TaxKind.DOMESTIC, rate, share), guessed=True
                )
        return self._on_all(Deduction.TAKEN)

    def _by_lost_vat(self, net: Decimal, deducted: Decimal) -> list[BookedVat]:
        """The entry shows the whole VAT, but not which of several costs lost its part."""
        vat = deducted + self._lost
        rate, share = self._rate_of(net, vat), self._share(deducted, vat) if deducted else _NONE
        treatment = TaxTreatment(TaxKind.DOMESTIC, rate, share) if rate and share is not None else None
        deduction = Deduction.TAKEN if deducted else Deduction.FORGONE
        return self._on_all(deduction, treatment, guessed=bool(share) and len(self._costs) > 1)

    def _self_assessed(self, deducted: Decimal, owed: Decimal) -> list[BookedVat]:
        """VAT that is owed to the state. Only the account that it is owed on tells an acquisition."""
        rate = self._rate_of(sum(self._costs.values(), deducted - owed), owed)
        share = None if deducted == owed else self._share(deducted, owed) if deducted else _NONE
        if not rate or (share is None and deducted != owed):
            return self._on_all(Deduction.TAKEN if deducted else Deduction.FORGONE)
        service, goods = (
            TaxTreatment(kind, rate, share) for kind in (TaxKind.REVERSE_CHARGE, TaxKind.EU_ACQUISITION)
        )
        used = {row.account for row in self._vat_rows}
        on_service, on_goods = (
            self._chart.account_for(AccountPurpose.OUTPUT_VAT, option) in used for option in (service, goods)
        )
        treatment = goods if on_goods and not on_service else service
        return self._on_all(deduction_of(treatment), treatment)

    def _against_invoice(self, printed: PrintedAmounts, deducted: Decimal) -> list[BookedVat]:
        """Compare the deducted VAT with the printed. What is missing must have gone to the costs."""
        full, kept = TaxTreatment(TaxKind.DOMESTIC, printed.rate), printed.vat - deducted
        if abs(kept) <= _ROUNDING and deducted:
            return self._on_all(Deduction.TAKEN, full)
        if kept < 0 or abs(sum(self._costs.values()) - printed.net - kept) > _ROUNDING:
            return self._on_all(Deduction.TAKEN) if deducted else []
        if not deducted:
            return self._on_all(Deduction.FORGONE, replace(full, deductible=_NONE))
        nets = {printed.net, *map(abs, printed.nets)}
        burdened = [account for account, cost in self._costs.items() if cost not in nets]
        if len(burdened) == 1 and len(self._costs) > 1:
            vat = (self._costs[burdened[0]] - kept) * printed.rate / 100
            share = _NONE if abs(vat - kept) <= CENT else self._share(vat - kept, vat)
        else:
            share = plausible_share(deducted, printed.vat, self._expected, _ROUNDING)
        partial = None if share is None else replace(full, deductible=share)
        return [
            BookedVat(account, Deduction.TAKEN, partial if account in burdened else full)
            for account in self._costs
        ]

    def _share(self, part: Decimal, whole: Decimal) -> Decimal | None:
        return plausible_share(part, whole, self._expected)

    def _rate_of(self, net: Decimal, vat: Decimal) -> Decimal | None:
        """The rate at which this net amount bears this VAT: one of the country's, if those are known."""
        fitting = (rate for rate in self._rates if abs(net * rate / 100 - vat) <= CENT * len(self._rows))
        return next(fitting, None) if self._rates else infer_vat_rate(net, vat)

    def _on_all(
        self, deduction: Deduction, treatment: TaxTreatment | None = None, *, guessed: bool = False
    ) -> list[BookedVat]:
        return [BookedVat(account, deduction, treatment, guessed) for account in self._costs]


def _is_deducted(treatment: TaxTreatment | None) -> bool:
    return treatment is not None and deduction_of(treatment) is Deduction.TAKEN


def _sums(rows: Iterable[Posting]) -> dict[str, Decimal]:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        sums[row.account] += row.amount
    return sums
