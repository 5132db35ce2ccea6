"""Dividing a document's lines into items of whole cents, each with its account and VAT."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.coding import Part, dimensions_of, part_amounts
from kontier.domain.documents import Document
from kontier.domain.entries import Allocation, TaxedAmount
from kontier.domain.flags import Flag
from kontier.domain.invoices import Invoice
from kontier.domain.money import apportion, cents, infer_vat_rate, net_of_gross, rounded_in_turn
from kontier.posting.treatments import TreatmentChoice, TreatmentChooser


@dataclass(frozen=True, slots=True)
class CodedPart:
    """One part of one line, with its net amount and the treatment chosen for it.

    `vat` is what was taken out of a gross amount, and None where it follows from the net.
    """

    line_id: int
    position: int
    description: str
    part: Part
    net: Decimal
    choice: TreatmentChoice
    vat: Decimal | None = None

    @property
    def flag(self) -> Flag | None:
        """The doubt about its treatment, pointing at its line."""
        return self.choice.flag and replace(self.choice.flag, line_id=self.line_id)


def coded_parts(document: Document, chooser: TreatmentChooser) -> list[CodedPart]:
    """Every part of every line that has an amount. An open line counts as one part without an account."""
    invoice = document.invoice
    common = _common_rate(invoice)
    rates = [common if line.vat_rate is None else line.vat_rate for line in invoice.lines]
    nets = _line_nets(invoice, rates)
    coded = []
    for index, (line, line_id) in enumerate(zip(invoice.lines, document.line_ids, strict=True)):
        coding = document.codings[index] or (Part(),)
        amounts = [nets[index]]
        if line.amount and len(coding) > 1:
            amounts = apportion(nets[index], part_amounts(line.amount, coding))
        for part, net in zip(coding, amounts, strict=False):
            choice = chooser.choose(line, rates[index], part, index + 1)
            choice = choice if net else replace(choice, flag=None)
            own = CodedPart(line_id, index + 1, line.description, part, net, choice)
            coded.append(_without_vat(own) if line.details.includes_vat else own)
    return coded


def taxed_items(parts: Sequence[CodedPart]) -> list[TaxedAmount]:
    """The parts with the VAT that their rates give, in the invoice's currency."""
    by_rate = defaultdict(list)
    for index, coded in enumerate(parts):
        treatment = coded.choice.treatment
        by_rate[treatment and (treatment.rate, treatment.is_self_assessed)].append(index)
    vats = dict.fromkeys(range(len(parts)), cents(Decimal(0)))
    for taxed, indexes in by_rate.items():
        # Neighbours share their rounding, so each account's VAT is at most a cent off its exact value.
        indexes.sort(key=lambda index: parts[index].part.account)
        exact = [parts[index].net * (taxed[0] if taxed else 0) / 100 for index in indexes]
        vats.update(zip(indexes, rounded_in_turn(exact), strict=True))
    return [
        _item(coded, vats[index] if coded.vat is None else coded.vat) for index, coded in enumerate(parts)
    ]


def _without_vat(gross: CodedPart) -> CodedPart:
    """A part whose amount is gross, with the VAT that its supplier charges taken out."""
    if not (rate := gross.choice.treatment and gross.choice.treatment.charged_rate):
        return gross
    net = net_of_gross(gross.net, rate)
    return replace(gross, net=net, vat=gross.net - net)


def _item(coded: CodedPart, vat: Decimal) -> TaxedAmount:
    part = coded.part
    allocation = Allocation(
        part.account,
        coded.choice.treatment,
        coded.choice.tax_key,
        part.booking_text or "",
        part.accrual,
        **dimensions_of(part),
    )
    return TaxedAmount(allocation, coded.net, vat, coded.net, vat, coded.description, coded.line_id)


def _common_rate(invoice: Invoice) -> Decimal | None:
    """The one rate that the invoice's totals leave for lines without their own."""
    rates = {total.rate for total in invoice.taxes}
    by_line = any(line.vat_rate is not None or line.details.includes_vat for line in invoice.lines)
    if rates or invoice.gross is None or by_line:
        return rates.pop() if len(rates) == 1 else None
    net = sum(_amounts(invoice), Decimal(0))
    return infer_vat_rate(net, invoice.gross - net)


def _line_nets(invoice: Invoice, rates: Sequence[Decimal | None]) -> dict[int, Decimal]:
    """Each line in cents, such that the lines of each rate add up to their rounded sum."""
    amounts = list(_amounts(invoice))
    nets: dict[int, Decimal] = {}
    for rate in set(rates):
        indexes = [index for index, own_rate in enumerate(rates) if own_rate == rate]
        nets.update(zip(indexes, rounded_in_turn([amounts[index] for index in indexes]), strict=True))
    return nets


def _amounts(invoice: Invoice) -> Iterator[Decimal]:
    return (line.amount or Decimal(0) for line in invoice.lines)
