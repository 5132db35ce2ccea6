"""An e-invoice as a person reads it."""

from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.invoices import Invoice
from kontier.domain.split_payment import split_vat


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file that an e-invoice embeds. `number` counts those of one e-invoice file from 1."""

    number: int
    name: str
    description: str = ""


@dataclass(frozen=True, slots=True)
class ReadableInvoice:
    """An invoice with the signs that it prints. `texts` are its lines without an amount."""

    invoice: Invoice
    seller_address: tuple[str, ...] = ()
    buyer_address: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()

    @property
    def vat_kept_back(self) -> Decimal:
        """The VAT that the buyer pays to the state under split payment."""
        return split_vat(self.invoice)

    @property
    def amount_due(self) -> Decimal | None:
        """What the totals leave to pay. The invoice may state another amount, in `details.payable`."""
        gross, details = self.invoice.gross, self.invoice.details
        if gross is None:
            return details.payable
        return gross + details.rounding - details.prepaid - details.withholding - self.vat_kept_back
