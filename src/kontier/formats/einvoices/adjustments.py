"""Charges and discounts on a whole UBL or CII document."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from kontier.domain.invoice_details import LineDetails
from kontier.domain.invoices import InvoiceLine, LineKind
from kontier.formats.einvoices.printed import ZERO, net_sum, vat_of
from kontier.formats.einvoices.xml import XmlFields


def adjustment_lines(document: XmlFields, gap: Decimal | None, area: str) -> list[InvoiceLine]:
    """The document's charges and discounts as lines, read so that they fill the `gap` from items to basis."""
    listed = [
        line for group in document.groups_of("adjustments") if (line := _adjustment_line(group, area)).amount
    ]
    if gap is None:
        return listed
    return next(
        (lines for lines in _interpretations(document, listed, area) if net_sum(lines) == gap), listed
    )


def _interpretations(
    document: XmlFields, listed: list[InvoiceLine], area: str
) -> Iterator[list[InvoiceLine]]:
    """The ways to understand the listed adjustments, most literal first."""
    yield listed
    # Some producers give a discount a minus sign as well as its indicator.
    yield [
        replace(line, amount=-line.amount) if line.amount and line.kind is LineKind.DISCOUNT else line
        for line in listed
    ]
    # The smaller profiles print only the sum of each kind.
    sums = {
        LineKind.CHARGE: document.number("charges") or ZERO,
        LineKind.DISCOUNT: -(document.number("discounts") or ZERO),
    }
    remainders = {
        kind: total - net_sum(line for line in listed if line.kind is kind) for kind, total in sums.items()
    }
    yield listed + [
        InvoiceLine(kind.capitalize(), remainder, area, kind=kind)
        for kind, remainder in remainders.items()
        if remainder
    ]


def _adjustment_line(fields: XmlFields, area: str) -> InvoiceLine:
    """One charge or discount as a line. A logistics charge has no indicator, and counts as a charge."""
    amount = fields.number("amount") or ZERO
    charge = fields.text("is_charge").lower() not in ("false", "0")
    kind = LineKind.CHARGE if charge else LineKind.DISCOUNT
    text = fields.text("reason") or kind.capitalize()
    rate, category = vat_of(fields)
    signed = amount if charge else -amount
    return InvoiceLine(text, signed, area, kind=kind, vat_rate=rate, details=LineDetails(category))
