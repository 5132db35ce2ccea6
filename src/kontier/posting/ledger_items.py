"""A document's items as the ledger's journal has them, which is what a later document must take back."""

import datetime
from collections.abc import Iterable, Sequence
from decimal import Decimal

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.entries import Allocation, TaxedAmount
from kontier.domain.journal import Posting, PostingRole
from kontier.domain.money import cents, infer_vat_rate
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.posting.possible_treatments import EXEMPT


def ledger_items(
    postings: Sequence[Posting], chart: Chart, day: datetime.date | None
) -> tuple[TaxedAmount, ...]:
    """The items of a journal entry whose tax keys tell its VAT, and none for any other.

    An item whose key is unknown has no treatment.
    """
    has_vat_rows = any(
        posting.role is PostingRole.VAT or chart.traits(posting.account).kind is AccountKind.VAT
        for posting in postings
    )
    has_contra_accounts = len({posting.row for posting in postings}) < len(postings)
    if has_vat_rows or not (has_contra_accounts or any(posting.tax_key for posting in postings)):
        return ()
    return tuple(_item(posting, chart, day) for posting in postings if posting.role is PostingRole.EXPENSE)


def ledger_vat(postings: Sequence[Posting], chart: Chart) -> tuple[TaxedAmount, ...]:
    """The VAT that a journal entry books as owed in rows of its own, as an item on its main cost account."""
    vat_rows = [
        row
        for row in postings
        if row.role is PostingRole.VAT or chart.traits(row.account).kind is AccountKind.VAT
    ]
    costs = [row for row in postings if row.role is PostingRole.EXPENSE and row not in vat_rows]
    cost, zero = sum((row.amount for row in costs), Decimal(0)), cents(Decimal(0))
    owed = -sum((row.amount for row in vat_rows if row.amount * cost < 0), zero)
    if not owed:
        return ()
    deducted = min(sum((row.amount for row in vat_rows), owed), owed, key=abs)
    rate = infer_vat_rate(cost - owed + deducted, owed) or zero
    treatment = TaxTreatment(TaxKind.REVERSE_CHARGE, rate, deducted / owed)
    main = max(costs, key=lambda row: abs(row.amount))
    return (TaxedAmount(Allocation(main.account, treatment), zero, owed, zero, owed, main.text),)


def books_alike(one: Iterable[TaxedAmount], other: Iterable[TaxedAmount]) -> bool:
    """Whether two sets of postings put the same gross amounts on the same accounts, under the same VAT."""
    return _gross_sums(one) == _gross_sums(other)


def declared_vat(treatment: TaxTreatment | None) -> tuple[TaxKind, Decimal, bool] | None:
    """A treatment as a tax key tells it: its kind, rate and whether it is deducted, or None without a key."""
    if not (treatment and treatment.is_declared):
        return None
    is_deducted = treatment.deductible != 0
    return (
        (treatment.kind, treatment.rate, is_deducted) if is_deducted or treatment.is_self_assessed else None
    )


def _item(posting: Posting, chart: Chart, day: datetime.date | None) -> TaxedAmount:
    by_key = chart.treatment_of(posting.tax_key, day, posting.tax_case)
    treatment = by_key if posting.tax_key else chart.traits(posting.account, day).automatic or EXEMPT
    written = posting.amount if posting.gross is None else posting.gross
    net, vat = posting.amount, written - posting.amount
    if treatment and treatment.is_self_assessed:
        net, vat = written, cents(written * treatment.rate / 100)
    if treatment:
        treatment = treatment.deducting(Decimal(treatment.is_declared and treatment.deductible != 0))
    allocation = Allocation(posting.account, treatment, cost_centre=posting.cost_centre)
    return TaxedAmount(allocation, net, vat, net, vat, posting.text)


def _gross_sums(postings: Iterable[TaxedAmount]) -> dict[object, Decimal]:
    sums: dict[object, Decimal] = {}
    for posting in postings:
        key = posting.allocation.account, declared_vat(posting.allocation.treatment)
        sums[key] = sums.get(key, Decimal(0)) + posting.gross
    return {key: gross for key, gross in sums.items() if gross}
