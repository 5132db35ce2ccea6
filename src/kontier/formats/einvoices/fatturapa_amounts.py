"""Which of a FatturaPA's document-level amounts are costs.

The format does not say: a fund's contribution may be charged or withheld, stamp duty passed on or not, and
a discount repeated in the lines. So an amount becomes a line where the printed totals show that it counts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from kontier.domain.invoices import InvoiceLine, LineKind, TaxTotal
from kontier.domain.money import CENT, cents
from kontier.domain.problems import InputError
from kontier.formats import limits
from kontier.formats.einvoices.printed import ZERO, net_sum
from kontier.formats.einvoices.xml import Fields, Shape

DOCUMENT = "DatiGenerali/DatiGeneraliDocumento"
AMOUNT_FIELDS: dict[str, str | tuple[str, Shape]] = {
    "funds": (
        f"{DOCUMENT}/DatiCassaPrevidenziale",
        Shape(type="TipoCassa", amount="ImportoContributoCassa", rate="AliquotaIVA"),
    ),
    "stamp": f"{DOCUMENT}/DatiBollo/BolloVirtuale",
    "stamp_duty": f"{DOCUMENT}/DatiBollo/ImportoBollo",
    "adjustments": (
        f"{DOCUMENT}/ScontoMaggiorazione",
        Shape(type="Tipo", percent="Percentuale", amount="Importo"),
    ),
    "withheld": (f"{DOCUMENT}/DatiRitenuta", Shape(amount="ImportoRitenuta")),
    "rounding": f"{DOCUMENT}/Arrotondamento",
    "total": f"{DOCUMENT}/ImportoTotaleDocumento",
    "payments": (
        "DatiPagamento/DettaglioPagamento",
        Shape(
            method="ModalitaPagamento", due="DataScadenzaPagamento", amount="ImportoPagamento", account="IBAN"
        ),
    ),
}

_SDI_TOLERANCE = Decimal(1)  # check 00422 lets the basis be this far from its parts
_USUAL_STAMP_DUTY = Decimal("2.00")  # for a DatiBollo without its amount, and only if a total confirms it
_MOST_TO_COMBINE = 6


class Amounts(NamedTuple):
    """Lines within the VAT basis, lines after VAT, and amounts that the printed totals leave open."""

    inside: list[InvoiceLine]
    outside: list[InvoiceLine]
    unclear: list[InvoiceLine]


def document_amounts(
    body: Fields, summaries: list[Fields], items: Decimal, taxes: list[TaxTotal], area: str
) -> Amounts:
    """The document's amounts, sorted by what its totals show. `items` is the sum of the printed lines."""
    by_rule = [*_funds(body, area), *_roundings(summaries, area)]
    basis = sum((total.basis for total in taxes), ZERO) if taxes else items + net_sum(by_rule)
    stamp = list(_stamp_duty(body, area))
    inside = _explaining(basis - items, [*by_rule, *stamp, *_adjustments(body, items, area)], _SDI_TOLERANCE)
    if inside is None:
        inside = by_rule
    taken = {line.kind for line in inside}
    vat = sum((total.tax for total in taxes), ZERO)
    left = [line for line in (*stamp, *_adjustments(body, basis + vat, area)) if line.kind not in taken]
    outside = _after_vat(body, left, basis, vat) if left else []
    if outside is None:
        return Amounts(inside, [], unclear=left)
    return Amounts(inside, [replace(line, vat_rate=ZERO) for line in outside], [])


def _after_vat(
    body: Fields, left: list[InvoiceLine], basis: Decimal, vat: Decimal
) -> list[InvoiceLine] | None:
    """Those that the total or the payments confirm. Where neither is printed, those with a printed size."""
    due = basis + vat + (body.number("rounding") or ZERO)
    withheld, paid = _sum(body.each("withheld")), _sum(body.each("payments"))
    stated = [amount for amount in (body.number("total"), paid) if amount]
    for amount in stated:
        for kept_back in (ZERO, withheld, vat, withheld + vat):  # under split payment the buyer keeps the VAT
            if (found := _explaining(amount + kept_back - due, left, CENT)) is not None:
                return found
    if stated:
        return None
    billed = body.number("stamp_duty") and not _has_stamp_line(body)
    return [line for line in left if line.kind is not LineKind.STAMP_DUTY or billed]


def _explaining(gap: Decimal, lines: Sequence[InvoiceLine], tolerance: Decimal) -> list[InvoiceLine] | None:
    """The fewest lines that come closest to filling the gap, if that is close enough."""
    if not lines:
        return [] if abs(gap) <= tolerance else None
    sizes = range(len(lines) + 1) if len(lines) <= _MOST_TO_COMBINE else (0, len(lines))
    choices = (choice for size in sizes for choice in combinations(lines, size))
    best = min(choices, key=lambda choice: abs(gap - net_sum(choice)))
    return list(best) if abs(gap - net_sum(best)) <= tolerance else None


def _funds(body: Fields, area: str) -> Iterator[InvoiceLine]:
    for fund in body.each("funds"):
        if amount := fund.number("amount"):
            text = f"Contributo cassa previdenziale {fund.text('type')}".strip()
            yield InvoiceLine(text, amount, area, kind=LineKind.FUND, vat_rate=fund.rate("rate"))


def _roundings(summaries: list[Fields], area: str) -> Iterator[InvoiceLine]:
    for summary in summaries:
        if amount := cents(summary.number("rounding") or ZERO):
            yield InvoiceLine(
                "Arrotondamento", amount, area, kind=LineKind.ROUNDING, vat_rate=summary.rate("rate")
            )


def _stamp_duty(body: Fields, area: str) -> Iterator[InvoiceLine]:
    if body.text("stamp") or body.text("stamp_duty"):
        amount = body.number("stamp_duty") or _USUAL_STAMP_DUTY
        yield InvoiceLine("Imposta di bollo", amount, area, kind=LineKind.STAMP_DUTY, vat_rate=ZERO)


def _has_stamp_line(body: Fields) -> bool:
    duty = body.number("stamp_duty")
    rows = (row for part in body.each("goods") for row in part.each("items"))
    return any(row.number("amount") == duty and not row.rate("rate") for row in rows)


def _adjustments(body: Fields, base: Decimal, area: str) -> Iterator[InvoiceLine]:
    """A percentage applies to what the ones before it have left."""
    if len(body.each("adjustments")) > limits.CASCADING_DISCOUNTS:
        raise InputError("limit.discounts", limit=limits.CASCADING_DISCOUNTS)
    for each in body.each("adjustments"):
        percent = min(abs(each.number("percent") or ZERO), Decimal(100))
        size = abs(each.number("amount") or cents(base * percent / 100)).copy_sign(base)
        discount = each.text("type").upper() == "SC"
        base += -size if discount else size
        if size and discount:
            yield InvoiceLine("Sconto", -size, area, kind=LineKind.DISCOUNT)
        elif size:
            yield InvoiceLine("Maggiorazione", size, area, kind=LineKind.CHARGE)


def _sum(groups: list[Fields]) -> Decimal:
    return sum((each.number("amount") or ZERO for each in groups), ZERO)
