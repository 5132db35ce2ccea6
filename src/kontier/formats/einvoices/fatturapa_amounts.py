"""Which of a FatturaPA's document-level amounts are costs.

The format does not say: a fund's contribution may be charged or withheld, stamp duty passed on or not, and
a discount repeated in the lines. So an amount becomes a line where the printed totals show that it counts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from kontier.domain.invoice_details import LineDetails
from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.domain.money import CENT, cents
from kontier.domain.problems import InputError
from kontier.formats import limits
from kontier.formats.einvoices.breakdown import OUTSIDE_SCOPE, Subtotal
from kontier.formats.einvoices.details import amount_sum
from kontier.formats.einvoices.fatturapa_payments import PAYMENT_PLAN, payments
from kontier.formats.einvoices.fatturapa_withholding import possible_withholdings
from kontier.formats.einvoices.printed import ZERO, category, net_sum
from kontier.formats.einvoices.xml import FieldPaths, XmlFields

DOCUMENT = "DatiGenerali/DatiGeneraliDocumento"
AMOUNT_FIELDS: dict[str, str | tuple[str, FieldPaths]] = {
    "funds": (
        f"{DOCUMENT}/DatiCassaPrevidenziale",
        FieldPaths(type="TipoCassa", amount="ImportoContributoCassa", rate="AliquotaIVA", category="Natura"),
    ),
    "stamp": f"{DOCUMENT}/DatiBollo/BolloVirtuale",
    "stamp_duty": f"{DOCUMENT}/DatiBollo/ImportoBollo",
    "adjustments": (
        f"{DOCUMENT}/ScontoMaggiorazione",
        FieldPaths(type="Tipo", percent="Percentuale", amount="Importo"),
    ),
    "withheld": (f"{DOCUMENT}/DatiRitenuta", FieldPaths(type="TipoRitenuta", amount="ImportoRitenuta")),
    "rounding": f"{DOCUMENT}/Arrotondamento",
    "total": f"{DOCUMENT}/ImportoTotaleDocumento",
    "plans": ("DatiPagamento", PAYMENT_PLAN),
}

_SDI_TOLERANCE = Decimal(1)  # check 00422 lets the basis be this far from its parts
_USUAL_STAMP_DUTY = Decimal("2.00")  # for a DatiBollo without its amount, and only if a total confirms it
_MOST_TO_COMBINE = 6


class DocumentAmounts(NamedTuple):
    """Lines within the VAT basis, lines after VAT, and amounts that the printed totals leave open."""

    in_basis: list[InvoiceLine]
    after_vat: list[InvoiceLine]
    unconfirmed: list[InvoiceLine]


def document_amounts(
    body: XmlFields, summaries: list[XmlFields], items: Decimal, taxes: list[Subtotal], area: str
) -> DocumentAmounts:
    """The document's amounts, sorted by what its totals show. `items` is the sum of the printed lines."""
    expected = [*_funds(body, area), *_roundings(summaries, area)]
    basis = sum((total.basis for total in taxes), ZERO) if taxes else items + net_sum(expected)
    stamp = list(_stamp_duty(body, area))
    in_basis = _lines_filling_gap(
        basis - items, [*expected, *stamp, *_adjustments(body, items, area)], _SDI_TOLERANCE
    )
    if in_basis is None:
        in_basis = expected
    kinds_in_basis = {line.kind for line in in_basis}
    vat = sum((total.tax for total in taxes), ZERO)
    remaining = [
        line for line in (*stamp, *_adjustments(body, basis + vat, area)) if line.kind not in kinds_in_basis
    ]
    after_vat = _confirmed_after_vat(body, remaining, basis, vat) if remaining else []
    if after_vat is None:
        return DocumentAmounts(in_basis, [], unconfirmed=remaining)
    outside = [replace(line, vat_rate=ZERO, details=LineDetails(OUTSIDE_SCOPE)) for line in after_vat]
    return DocumentAmounts(in_basis, outside, [])


def _confirmed_after_vat(
    body: XmlFields, candidates: list[InvoiceLine], basis: Decimal, vat: Decimal
) -> list[InvoiceLine] | None:
    """The candidates that the total or the payments confirm, or None if no choice of them fits.

    Where neither is printed, all candidates count whose amount is printed.
    """
    due = basis + vat + (body.optional_number("rounding") or ZERO)
    withholdings = (ZERO, *possible_withholdings(body, due))
    stated = [amount for amount in (body.optional_number("total"), amount_sum(payments(body))) if amount]
    kept_back = (*withholdings, *(withheld + vat for withheld in withholdings))  # split payment

    def confirmed_by(amount: Decimal) -> list[InvoiceLine] | None:
        readings = (_lines_filling_gap(amount + kept - due, candidates, CENT) for kept in kept_back)
        return next((lines for lines in readings if lines is not None), None)

    if stated:  # a total may leave out the stamp duty that the payment asks for
        return max((lines for lines in map(confirmed_by, stated) if lines is not None), key=len, default=None)
    billed = body.number("stamp_duty") and not _has_stamp_line(body)
    return [line for line in candidates if line.kind is not LineKind.STAMP_DUTY or billed]


def _lines_filling_gap(
    gap: Decimal, lines: Sequence[InvoiceLine], tolerance: Decimal
) -> list[InvoiceLine] | None:
    """The fewest lines that come closest to filling the gap, if that is close enough."""
    if not lines:
        return [] if abs(gap) <= tolerance else None
    sizes = range(len(lines) + 1) if len(lines) <= _MOST_TO_COMBINE else (0, len(lines))
    choices = (choice for size in sizes for choice in combinations(lines, size))
    best = min(choices, key=lambda choice: abs(gap - net_sum(choice)))
    return list(best) if abs(gap - net_sum(best)) <= tolerance else None


def _funds(body: XmlFields, area: str) -> Iterator[InvoiceLine]:
    for fund in body.groups_of("funds"):
        if amount := fund.number("amount"):
            text = f"Contributo cassa previdenziale {fund.text('type')}".strip()
            yield InvoiceLine(
                text,
                amount,
                area,
                kind=LineKind.FUND,
                vat_rate=fund.rate("rate"),
                details=LineDetails(category(fund)),
            )


def _roundings(summaries: list[XmlFields], area: str) -> Iterator[InvoiceLine]:
    """A line for each rounding in the VAT summaries."""
    for summary in summaries:
        if amount := cents(summary.number("rounding") or ZERO):
            yield InvoiceLine(
                "Arrotondamento",
                amount,
                area,
                kind=LineKind.ROUNDING,
                vat_rate=summary.rate("rate"),
                details=LineDetails(category(summary)),
            )


def _stamp_duty(body: XmlFields, area: str) -> Iterator[InvoiceLine]:
    if body.text("stamp") or body.text("stamp_duty"):
        amount = body.number("stamp_duty") or _USUAL_STAMP_DUTY
        yield InvoiceLine("Imposta di bollo", amount, area, kind=LineKind.STAMP_DUTY, vat_rate=ZERO)


def _has_stamp_line(body: XmlFields) -> bool:
    """Whether an item without VAT already charges the stamp duty."""
    duty = body.number("stamp_duty")
    rows = (row for part in body.groups_of("goods") for row in part.groups_of("items"))
    return any(row.number("amount") == duty and not row.rate("rate") for row in rows)


def _adjustments(body: XmlFields, base: Decimal, area: str) -> Iterator[InvoiceLine]:
    """The discounts and surcharges as lines. A percentage applies to what the ones before it have left."""
    if len(body.groups_of("adjustments")) > limits.CASCADING_DISCOUNTS:
        raise InputError("limit.discounts", limit=limits.CASCADING_DISCOUNTS)
    for adjustment in body.groups_of("adjustments"):
        percent = min(abs(adjustment.number("percent") or ZERO), Decimal(100))
        size = abs(adjustment.number("amount") or cents(base * percent / 100)).copy_sign(base)
        discount = adjustment.text("type").upper() == "SC"
        base += -size if discount else size
        if size and discount:
            yield InvoiceLine("Sconto", -size, area, kind=LineKind.DISCOUNT)
        elif size:
            yield InvoiceLine("Maggiorazione", size, area, kind=LineKind.CHARGE)
