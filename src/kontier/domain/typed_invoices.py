"""What a person types about an invoice besides its lines, so that it is posted like an e-invoice."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum

from kontier.domain.invoice_details import DocumentKind, InvoiceReference
from kontier.domain.invoices import Invoice, InvoiceLine
from kontier.domain.periods import ServicePeriod
from kontier.domain.problems import InputError


class TypedKind(StrEnum):
    """The kinds of document that can be typed in. Each has the name of its `DocumentKind`."""

    INVOICE = "invoice"
    DEPOSIT = "deposit"
    FINAL = "final"
    CORRECTION = "correction"
    PRO_FORMA = "pro-forma"

    @property
    def document_kind(self) -> DocumentKind:
        """The same kind as the books hold it."""
        return DocumentKind[self.name]


class PaidBy(StrEnum):
    """How a receipt was paid on the spot."""

    CASH = "cash"
    CARD = "card"


@dataclass(frozen=True, slots=True)
class TypedFacts:
    """The rarer fields of the form, the command and the API.

    `refers_to` holds earlier invoices' numbers. `prepaid` is gross, and takes the sign of the invoice.
    `reverse_charge` applies to the lines without VAT.
    """

    kind: TypedKind = TypedKind.INVOICE
    paid_by: PaidBy | None = None
    refers_to: Sequence[str] = ()
    prepaid: Decimal | None = None
    period_start: datetime.date | None = None
    period_end: datetime.date | None = None
    reverse_charge: bool = False

    def added_to(self, invoice: Invoice) -> Invoice:
        """The invoice with these facts where an e-invoice has them."""
        numbers = dict.fromkeys(filter(None, map(str.strip, self.refers_to)))
        prepaid = abs(self.prepaid or Decimal(0))
        details = replace(
            invoice.details,
            kind=self.kind.document_kind,
            references=tuple(map(InvoiceReference, numbers)),
            prepaid=-prepaid if invoice.net < 0 else prepaid,
            period=self._period(),
        )
        return replace(
            invoice,
            lines=_reverse_charged(invoice.lines) if self.reverse_charge else invoice.lines,
            payment_method=self.paid_by.value if self.paid_by else invoice.payment_method,
            service_date=invoice.service_date or self.period_end,
            details=details,
        )

    def _period(self) -> ServicePeriod | None:
        start, end = self.period_start, self.period_end
        if start and end and start <= end:
            return ServicePeriod(start, end)
        if start or end:
            raise InputError("line.not_a_period")
        return None


def _reverse_charged(lines: Sequence[InvoiceLine]) -> tuple[InvoiceLine, ...]:
    if lines and all(line.vat_rate for line in lines):
        raise InputError("line.reverse_charge_with_vat")
    return tuple(
        line
        if line.vat_rate
        else replace(line, vat_rate=Decimal(0), details=replace(line.details, vat_category="AE"))
        for line in lines
    )
