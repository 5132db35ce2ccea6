"""An invoice's printed total, from a table's columns for the gross amount and the VAT."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.invoices import Invoice
from kontier.formats.tables.documents import RowGroup

_ZERO = Decimal(0)


@dataclass(frozen=True, slots=True)
class GrossColumns:
    """Both columns by row. Each holds the row's own amount, or the whole invoice's once or in every row."""

    gross: Sequence[Decimal | None]
    vat: Sequence[Decimal | None]

    def with_gross(self, invoice: Invoice, group: RowGroup) -> Invoice:
        """The invoice with the total of its rows, if they tell one."""
        nets = [line.amount or _ZERO for line in invoice.lines]
        grosses, vats = ([column[row] for row in group.rows] for column in (self.gross, self.vat))
        if (whole := _only_value(grosses)) and abs(whole) >= abs(invoice.net):
            return replace(invoice, gross=whole.copy_sign(invoice.net))
        if (whole := _only_value(vats)) and all(vats) and not any(grosses) and _differ(nets):
            return replace(invoice, gross=invoice.net + whole.copy_sign(invoice.net))
        if not any(grosses) and all(vat is None for vat in vats):
            return invoice
        rates = (line.vat_rate for line in invoice.lines)
        return replace(invoice, gross=sum(map(_row_gross, nets, rates, grosses, vats), _ZERO))


def _only_value(cells: Sequence[Decimal | None]) -> Decimal | None:
    values = set(filter(None, cells))
    return values.pop() if len(values) == 1 else None


def _differ(nets: Sequence[Decimal]) -> bool:
    """Whether net amounts are too far apart to carry the same VAT."""
    return max(map(abs, nets)) - min(map(abs, nets)) > Decimal("0.25")


def _row_gross(net: Decimal, rate: Decimal | None, gross: Decimal | None, vat: Decimal | None) -> Decimal:
    """One row's gross amount, signed like its net."""
    if gross:
        return gross.copy_sign(net or gross)
    return net + (net * (rate or 0) / 100 if vat is None else vat.copy_sign(net or vat))
