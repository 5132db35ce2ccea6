"""Charges and discounts on a whole UBL or CII document."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.formats.einvoices.printed import ZERO, net_sum
from kontier.formats.einvoices.xml import Fields


def adjustments(document: Fields, gap: Decimal | None, area: str) -> list[InvoiceLine]:
    """The field `adjustments` as lines, in the first reading that fills the gap from items to basis."""
    listed = [line for each in document.each("adjustments") if (line := _listed(each, area)).amount]
    if gap is None:
        return listed
    return next((lines for lines in _readings(document, listed, area) if net_sum(lines) == gap), listed)


def _readings(document: Fields, listed: list[InvoiceLine], area: str) -> Iterator[list[InvoiceLine]]:
    yield listed
    # Some producers give a discount a minus sign as well as its indicator.
    yield [replace(x, amount=-x.amount) if x.amount and x.kind is LineKind.DISCOUNT else x for x in listed]
    # The smaller profiles print only the sum of each kind.
    sums = {
        LineKind.CHARGE: document.number("charges") or ZERO,
        LineKind.DISCOUNT: -(document.number("discounts") or ZERO),
    }
    rests = {kind: total - net_sum(x for x in listed if x.kind is kind) for kind, total in sums.items()}
    yield listed + [
        InvoiceLine(kind.capitalize(), rest, area, kind=kind) for kind, rest in rests.items() if rest
    ]


def _listed(fields: Fields, area: str) -> InvoiceLine:
    """A logistics charge has no indicator."""
    amount = fields.number("amount") or ZERO
    charge = fields.text("is_charge").lower() not in ("false", "0")
    kind = LineKind.CHARGE if charge else LineKind.DISCOUNT
    text = fields.text("reason") or kind.capitalize()
    return InvoiceLine(text, amount if charge else -amount, area, kind=kind, vat_rate=fields.rate("rate"))
