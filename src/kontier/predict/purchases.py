"""Split purchases: booked amounts that were shared among accounts or cost centres."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from kontier.domain.coding import Coding, Part, part_amounts
from kontier.domain.money import cents
from kontier.domain.tax import TaxKind, TaxTreatment
from kontier.graph.topics import normalise

MAX_ROWS = 12
"""A document with more rows than this is a collective one, and is not searched for splits."""
_TOLERANCE = Decimal("0.02")
_PERCENT_STEPS = tuple(map(Decimal, ("1", "0.1", "0.01", "0.0001", "0.000001")))


class BookedRow(NamedTuple):
    """A row of a history or a ledger, or a part of a line. Its `treatment` limits the deduction of VAT."""

    line_id: int
    invoice_id: int
    description: str
    account: str
    cost_centre: str
    amount: Decimal | None
    vat_rate: Decimal | None = None
    treatment: TaxTreatment | None = None


@dataclass(frozen=True, eq=False)
class SplitPurchase:
    """The amounts of one purchase by account and cost centre, which is None where all parts share it.

    With `mixed_texts`, nothing but a constant ratio can show that its rows are one purchase.
    """

    line_ids: tuple[int, ...]
    destinations: tuple[tuple[str, str | None], ...]
    amounts: tuple[Decimal, ...]
    treatments: tuple[TaxTreatment | None, ...]
    mixed_texts: bool = False

    @cached_property
    def total(self) -> Decimal:
        """The whole amount."""
        return sum(self.amounts, Decimal(0))

    @cached_property
    def percents(self) -> tuple[Decimal, ...]:
        """The amounts' shares."""
        return roundest_percents(self.amounts)

    @cached_property
    def coding(self) -> Coding:
        """The split in percentages, the largest part first."""
        parts = zip(self.percents, self.destinations, self.treatments, strict=True)
        return tuple(
            Part(account, percent=percent, cost_centre=centre, treatment=treatment)
            for percent, (account, centre), treatment in sorted(parts, key=lambda part: -part[0])
        )

    def is_split_like(self, other: "SplitPurchase") -> bool:
        """Whether this purchase went where another did, in the same ratio."""
        return self.destinations == other.destinations and has_ratio(self.amounts, other.percents)


def roundest_percents(amounts: Sequence[Decimal]) -> tuple[Decimal, ...]:
    """The roundest percentages of their sum that give these amounts. They add up to 100."""
    for step in _PERCENT_STEPS:
        others = [(amount * 100 / sum(amounts)).quantize(step) for amount in amounts[1:]]
        percents = (100 - sum(others, Decimal(0)), *others)
        if all(percent > 0 for percent in percents) and has_ratio(amounts, percents):
            break
    return percents


def has_ratio(amounts: Sequence[Decimal], percents: Sequence[Decimal]) -> bool:
    """Whether amounts are these percentages of their sum, but for rounding."""
    total = sum(amounts, Decimal(0))
    return len(amounts) == len(percents) and all(
        abs(amount - total * percent / 100) <= _TOLERANCE
        for amount, percent in zip(amounts, percents, strict=True)
    )


def purchase_of_line(line_id: int, amount: Decimal, coding: Coding) -> SplitPurchase | None:
    """A line's coding as a split purchase, if its parts differ in account or cost centre."""
    parts = zip(coding, part_amounts(amount, coding), strict=True)
    return _purchase(
        [
            BookedRow(line_id, 0, "", part.account, part.cost_centre or "", net, treatment=_limiting(part))
            for part, net in parts
        ]
    )


def _limiting(part: Part) -> TaxTreatment | None:
    """A part's treatment, if it forgoes some of the supplier's VAT."""
    treatment = part.treatment
    is_limited = treatment and treatment.kind is TaxKind.DOMESTIC and treatment.deductible not in (None, 1)
    return treatment if is_limited else None


def purchases_in_rows(rows: Iterable[BookedRow]) -> list[SplitPurchase]:
    """The rows of a document that may be one purchase, where other documents have the same ratio."""
    by_invoice = defaultdict(list)
    for row in rows:
        by_invoice[row.invoice_id].append(row)
    by_destinations = defaultdict(list)
    for document in by_invoice.values():
        for purchase in filter(None, _candidates(document)):
            by_destinations[purchase.destinations].append(purchase)
    return [purchase for alike in by_destinations.values() for purchase in _recurring(alike)]


def _recurring(purchases: list[SplitPurchase]) -> list[SplitPurchase]:
    """Those with the ratio of another. Sorting by the first share makes equal ratios neighbours."""
    purchases.sort(key=lambda purchase: purchase.amounts[0] / purchase.total)
    return [
        purchase
        for place, purchase in enumerate(purchases)
        if any(
            other is not purchase and (purchase.is_split_like(other) or other.is_split_like(purchase))
            for other in purchases[max(place - 1, 0) : place + 2]
        )
    ]


def _candidates(document: Sequence[BookedRow]) -> Iterator[SplitPurchase | None]:
    by_text = defaultdict(list)
    for row in document:
        by_text[normalise(row.description)].append(row)
    same_text = list(filter(None, (_purchase(rows) for rows in by_text.values() if len(rows) > 1)))
    yield from same_text
    if not same_text:
        yield _purchase(document, mixed_texts=True)


def _purchase(rows: Sequence[BookedRow], *, mixed_texts: bool = False) -> SplitPurchase | None:
    centres_differ = len({row.cost_centre for row in rows}) > 1
    sums: dict[tuple[str, str | None], Decimal] = defaultdict(Decimal)
    treatments: dict[tuple[str, str | None], TaxTreatment | None] = {}
    for row in sorted(_comparable(rows), key=lambda row: (row.account, row.cost_centre)):
        destination = row.account, row.cost_centre if centres_differ else None
        sums[destination] += row.amount or 0
        if treatments.setdefault(destination, row.treatment) != row.treatment:
            treatments[destination] = None
    total = sum(sums.values())
    if len(sums) < 2 or not all(account and amount * total > 0 for (account, _), amount in sums.items()):
        return None
    line_ids = tuple(row.line_id for row in rows)
    return SplitPurchase(line_ids, tuple(sums), tuple(sums.values()), tuple(treatments.values()), mixed_texts)


def _comparable(rows: Sequence[BookedRow]) -> Sequence[BookedRow]:
    """The rows by their gross amounts, where some deducted VAT at one rate and the others none.

    Those others hold their VAT, unless only the amounts as they stand have a round ratio.
    """
    rates = {row.vat_rate for row in rows}
    if len(rates) != 2 or 0 not in rates or not (rate := next(filter(None, rates), None)):
        return rows
    undeducted = TaxTreatment(TaxKind.DOMESTIC, rate, Decimal(0))
    gross = [
        row._replace(amount=cents((row.amount or 0) * (1 + rate / 100)))
        if row.vat_rate
        else row._replace(treatment=undeducted)
        for row in rows
    ]
    return rows if _is_round(rows) and not _is_round(gross) else gross


def _is_round(rows: Sequence[BookedRow]) -> bool:
    """Whether the rows are whole percentages of their sum."""
    amounts = [row.amount or Decimal(0) for row in rows]
    total = sum(amounts)
    return bool(total) and has_ratio(amounts, [(amount * 100 / total).quantize(1) for amount in amounts])
