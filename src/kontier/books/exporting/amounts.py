"""Each line's net and VAT in whole cents, such that they add up to the invoice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.invoices import Invoice
from kontier.domain.lines import Line
from kontier.domain.money import cents, infer_vat_rate
from kontier.domain.problems import InputError

_CENT = Decimal("0.01")


@dataclass(frozen=True, slots=True)
class Share:
    """A line's part of its invoice. `rate` and `vat` are None where nothing tells them."""

    line: Line
    net: Decimal
    rate: Decimal | None
    vat: Decimal | None

    @property
    def gross(self) -> Decimal | None:
        return None if self.vat is None else self.net + self.vat


def shares(invoice: Invoice, lines: Sequence[Line], implied: Callable[[Line], Decimal | None]) -> list[Share]:
    """The lines' shares in their order. `implied` gives the rate of a line for which none is printed."""
    if missing := next((line for line in lines if line.amount is None), None):
        raise InputError("export.amount_missing", line=missing.id)
    common = _common_rate(invoice, lines)
    by_rate = defaultdict(list)
    # Neighbours share their rounding, so each account's sum is at most a cent off its exact value.
    for line in sorted(lines, key=lambda line: (line.account, line.tax_key, line.cost_centre)):
        rate = next((rate for rate in (line.vat_rate, common) if rate is not None), None)
        by_rate[implied(line) if rate is None else rate].append(line)
    found = [share for rate, its_lines in by_rate.items() for share in _at_rate(its_lines, rate)]
    return sorted(_as_printed(invoice, found), key=lambda share: share.line.position)


def _common_rate(invoice: Invoice, lines: Sequence[Line]) -> Decimal | None:
    """The one rate that the invoice's totals leave for lines without their own."""
    rates = {total.rate for total in invoice.taxes}
    if rates or invoice.gross is None or any(line.vat_rate is not None for line in lines):
        return rates.pop() if len(rates) == 1 else None
    net = _sum(line.amount for line in lines)
    return infer_vat_rate(net, invoice.gross - net)


def _at_rate(lines: Sequence[Line], rate: Decimal | None) -> Iterator[Share]:
    exact = net_so_far = vat_so_far = Decimal(0)
    for line in lines:
        exact += line.amount or 0
        net, vat = cents(exact) - net_so_far, cents(cents(exact) * (rate or 0) / 100) - vat_so_far
        net_so_far, vat_so_far = net_so_far + net, vat_so_far + vat
        yield Share(line, net, rate, None if rate is None else vat)


def _as_printed(invoice: Invoice, found: list[Share]) -> list[Share]:
    """The printed VAT counts, where it differs from the computed one by no more than rounding."""
    net, basis = _sum(share.net for share in found), cents(_sum(total.basis for total in invoice.taxes))
    if invoice.taxes and net != basis:
        if cents(_sum(share.line.amount for share in found)) != basis:
            raise InputError("export.net_differs", computed=net, printed=basis)
        largest = max(range(len(found)), key=lambda index: abs(found[index].net))
        found[largest] = replace(found[largest], net=found[largest].net + basis - net)
    if any(share.vat is None and share.net for share in found):
        return found
    for rate in {total.rate for total in invoice.taxes}:
        printed = _sum(total.tax for total in invoice.taxes if total.rate == rate)
        _spread(found, [index for index, share in enumerate(found) if share.rate == rate], cents(printed))
    if invoice.gross is not None:
        taxed = [index for index, share in enumerate(found) if share.rate]
        _spread(found, taxed, cents(invoice.gross) - _sum(share.net for share in found))
    return found


def _spread(found: list[Share], indexes: list[int], printed: Decimal) -> None:
    """Move the VAT of these shares to the printed sum, a cent at a time from the largest on."""
    computed = _sum(found[index].vat for index in indexes)
    left = printed - computed
    if abs(left) > _CENT * (len(indexes) + bool(indexes)):
        raise InputError("export.vat_differs", computed=computed, printed=printed)
    by_size = sorted(indexes, key=lambda index: -abs(found[index].net))
    for index in (by_size * 2)[: int(abs(left) / _CENT)]:
        found[index] = replace(found[index], vat=(found[index].vat or 0) + _CENT.copy_sign(left))


def _sum(amounts: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, amounts), Decimal(0))
