"""Summing items into postings, and postings into the rows of a balanced entry."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, AccountPurpose, Chart
from kontier.domain.coding import dimensions_of
from kontier.domain.entries import Allocation, EntryRow, RowRole, TaxedAmount
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents, net_of_gross
from kontier.domain.split_payment import split_share
from kontier.domain.tax import TaxTreatment

_ZERO = Decimal("0.00")

_CostKey = tuple[str, str, TaxTreatment | None, tuple[tuple[str, str], ...], str | None]


def divided(amount: TaxedAmount, share: Decimal) -> tuple[TaxedAmount, TaxedAmount]:
    """An amount's share in cents, and the rest."""
    first = _with_amounts(amount, [cents(value * share) for value in _amounts(amount)])
    return first, _with_amounts(
        amount, [a - b for a, b in zip(_amounts(amount), _amounts(first), strict=True)]
    )


def negated(amount: TaxedAmount) -> TaxedAmount:
    """An amount with its sign turned."""
    return _with_amounts(amount, [_ZERO - value for value in _amounts(amount)])


def without_net(amount: TaxedAmount) -> TaxedAmount:
    """An amount's VAT alone."""
    return replace(amount, net=_ZERO, invoiced_net=_ZERO)


def postings_of(items: Iterable[TaxedAmount], *, vat_from_gross: bool) -> list[TaxedAmount]:
    """The items' sums by allocation, with a partly deductible one cut in two.

    DATEV takes a gross amount and works the VAT out itself. With `vat_from_gross` the postings show just that
    result, so that a cent by which it differs from the printed VAT is part of the cost here too.
    """
    grouped: dict[Allocation, list[TaxedAmount]] = defaultdict(list)
    for item in items:
        grouped[item.allocation].append(item)
    postings = [posting for group in grouped.values() for posting in _by_deduction(_summed(group))]
    postings = list(map(_as_ledger_computes, postings)) if vat_from_gross else postings
    return [posting for posting in postings if posting.net or posting.vat]


def cost_and_vat_rows(postings: Sequence[TaxedAmount], chart: Chart, invoice: Invoice) -> list[EntryRow]:
    """One row per account, treatment and dimensions, and then one per VAT account and rate."""
    costs: dict[_CostKey, Decimal] = defaultdict(Decimal)
    for posting in postings:
        allocation = posting.allocation
        dimensions = tuple(dimensions_of(allocation).items())
        key = ledger_key(allocation, chart, invoice.date)
        costs[allocation.account, posting.description, allocation.treatment, dimensions, key] += posting.cost
    rows = [
        EntryRow(account, RowRole.COST, amount, text, treatment, key, **dict(dimensions))
        for (account, text, treatment, dimensions, key), amount in costs.items()
        if amount
    ]
    return rows + _vat_rows(postings, chart, invoice)


def ledger_key(allocation: Allocation, chart: Chart, day: datetime.date | None) -> str | None:
    """The tax key that the ledger gets for a posting: "" if it needs none, and None if there is none."""
    if allocation.tax_key or not (allocation.treatment and chart.has_tax_keys):
        return allocation.tax_key or None
    return chart.key_for(allocation.treatment, allocation.account, day)


def _vat_rows(postings: Sequence[TaxedAmount], chart: Chart, invoice: Invoice) -> list[EntryRow]:
    sums: dict[tuple[str, RowRole, TaxTreatment], Decimal] = defaultdict(Decimal)
    for posting in postings:
        if treatment := posting.allocation.treatment:
            shown = treatment.deducting(None)
            if deducted := posting.input_vat:
                is_asset = chart.traits(posting.allocation.account, invoice.date).kind is AccountKind.ASSET
                purpose = AccountPurpose.ASSET_VAT if is_asset else AccountPurpose.INPUT_VAT
                account = chart.account_for(purpose, treatment)
                sums[account, RowRole.INPUT_VAT, shown] += deducted
            if posting.vat and (invoice.details.split_payment or treatment.is_self_assessed):
                account = chart.account_for(AccountPurpose.OUTPUT_VAT, treatment)
                share = 1 if treatment.is_self_assessed else split_share(invoice, treatment.rate)
                sums[account, RowRole.OUTPUT_VAT, shown] -= posting.vat * share
    return [
        EntryRow(account, role, cents(amount), "", shown)
        for (account, role, shown), amount in sums.items()
        if amount
    ]


def _summed(items: Sequence[TaxedAmount]) -> TaxedAmount:
    first = items[0]
    descriptions = dict.fromkeys(filter(None, (item.description for item in items)))
    net, vat, invoiced_net, invoiced_vat = (
        sum(values, _ZERO) for values in zip(*map(_amounts, items), strict=True)
    )
    text = first.allocation.booking_text or "; ".join(descriptions)
    line_id = first.line_id if len(items) == 1 else 0
    return TaxedAmount(first.allocation, net, vat, invoiced_net, invoiced_vat, text, line_id)


def _by_deduction(posting: TaxedAmount) -> Iterator[TaxedAmount]:
    treatment = posting.allocation.treatment
    if not treatment or treatment.deductible in (None, 0, 1):
        yield posting
        return
    for part, share in zip(
        divided(posting, treatment.deductible or _ZERO), (Decimal(1), Decimal(0)), strict=True
    ):
        yield replace(part, allocation=replace(posting.allocation, treatment=treatment.deducting(share)))


def _as_ledger_computes(posting: TaxedAmount) -> TaxedAmount:
    treatment = posting.allocation.treatment
    if not (treatment and treatment.is_declared):
        return posting
    if treatment.is_self_assessed:
        return replace(posting, vat=cents(posting.net * treatment.rate / 100))
    net = net_of_gross(posting.gross, treatment.rate)
    return posting if net == posting.net else replace(posting, net=net, vat=posting.gross - net)


def _amounts(amount: TaxedAmount) -> tuple[Decimal, ...]:
    return amount.net, amount.vat, amount.invoiced_net, amount.invoiced_vat


def _with_amounts(amount: TaxedAmount, values: Sequence[Decimal]) -> TaxedAmount:
    net, vat, invoiced_net, invoiced_vat = values
    return TaxedAmount(
        amount.allocation, net, vat, invoiced_net, invoiced_vat, amount.description, amount.line_id
    )
