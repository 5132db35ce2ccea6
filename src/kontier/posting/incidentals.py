"""Freight and discounts, which share the fate of the goods and services that they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.entries import TaxedAmount
from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.domain.money import apportion, cents
from kontier.domain.periods import ServicePeriod
from kontier.posting.rows import divided

_ZERO = Decimal(0)
_DISCOUNT_WORDS = re.compile(
    r"[\W\d]*(\w*rabatt|\w*nachlass|discount|rebate|sconto|abbuono|descuento|remise|rabais)\b", re.IGNORECASE
)
_FREIGHT_WORDS = re.compile(
    r"\W*((versand|fracht|liefer|transport|verpackungs?|porto)(kosten|pauschale)?|(an)?lieferung$"
    r"|shipping|freight|delivery|carriage|postage|(spese (di )?)?(trasporto|spedizione|imballo)"
    r"|(gastos de )?(envío|transporte|portes)|frais de (port|livraison|transport))\b",
    re.IGNORECASE,
)


def is_discount(line: InvoiceLine) -> bool:
    """Whether a line is a discount on other lines, by its kind or its first word."""
    return line.kind is LineKind.DISCOUNT or bool(_DISCOUNT_WORDS.match(line.description))


def is_incidental(line: InvoiceLine) -> bool:
    """Whether a line is a discount, freight or another charge on other lines."""
    return line.kind is LineKind.CHARGE or is_discount(line) or bool(_FREIGHT_WORDS.match(line.description))


def unit_costs(lines: Sequence[InvoiceLine], costs: Sequence[Decimal]) -> list[Decimal]:
    """What one piece costs on each of some lines that are booked together, with its share of incidentals.

    Incidentals and other amounts that have no pieces get 0.
    """
    items = [line.kind in (LineKind.ITEM, LineKind.TOTALS_ONLY) for line in lines]
    incidental = list(map(is_incidental, lines))
    goods = [index for index, cost in enumerate(costs) if items[index] and not incidental[index] and cost > 0]
    extra = sum((cost for cost, counts in zip(costs, incidental, strict=True) if counts and goods), _ZERO)
    goods = goods or [index for index, cost in enumerate(costs) if items[index] and cost > 0]
    prices = [_ZERO] * len(lines)
    shares = apportion(cents(extra), [costs[index] for index in goods]) if goods else []
    for index, share in zip(goods, shares, strict=True):
        prices[index] = cents((costs[index] + share) / max(abs(lines[index].quantity or _ZERO), Decimal(1)))
    return prices


def with_shared_accruals(items: Sequence[TaxedAmount], document: Document) -> list[TaxedAmount]:
    """The items, with each incidental that has no accrual of its own divided among those of its lines."""
    lines = dict(zip(document.line_ids, document.invoice.lines, strict=True))
    incidental = {line_id for line_id, line in lines.items() if is_incidental(line)}
    main = [item for item in items if item.line_id not in incidental and item.net * document.invoice.net > 0]
    shared: list[TaxedAmount] = []
    for item in items:
        if item.line_id in incidental and not item.allocation.accrual:
            shared += _accrued_like(item, _owners(item, lines[item.line_id], main))
        else:
            shared.append(item)
    return shared


def _owners(item: TaxedAmount, line: InvoiceLine, main: Sequence[TaxedAmount]) -> Sequence[TaxedAmount]:
    """The items on an incidental's account, at its VAT if any are. A discount elsewhere belongs to all."""
    owners = [other for other in main if other.allocation.account == item.allocation.account]
    candidates = owners or (main if is_discount(line) else ())
    return [other for other in candidates if _rate(other) == _rate(item)] or candidates


def _rate(item: TaxedAmount) -> Decimal | None:
    return item.allocation.treatment.rate if item.allocation.treatment else None


def _accrued_like(item: TaxedAmount, owners: Sequence[TaxedAmount]) -> Iterator[TaxedAmount]:
    by_period: dict[ServicePeriod | None, Decimal] = defaultdict(Decimal)
    for owner in owners:
        by_period[owner.allocation.accrual] += owner.net
    if not by_period:
        yield item
    left = sum(by_period.values(), _ZERO)
    for period, net in by_period.items():
        share, item = divided(item, net / left)
        left -= net
        yield replace(share, allocation=replace(share.allocation, accrual=period))
