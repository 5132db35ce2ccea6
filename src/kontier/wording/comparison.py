"""Two documents side by side."""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.invoices import InvoiceLine
from kontier.domain.stored import InvoiceSource
from kontier.i18n.localizer import Localizer


@dataclass(frozen=True)
class Side:
    """One of two documents, and the other."""

    document: PostedDocument
    other: PostedDocument

    @property
    def is_ledgers(self) -> bool:
        """Whether it is what the history or the journal has, and no received document."""
        return self.document.stored.source in (InvoiceSource.HISTORY, InvoiceSource.JOURNAL)

    @property
    def has_left(self) -> bool:
        """Whether it is exported or in the ledger."""
        return self.document.state in (DocumentState.EXPORTED, DocumentState.IN_LEDGER)

    @property
    def differences(self) -> set[str]:
        """The names of the facts that both state, and differently."""
        own, others = _facts(self.document), _facts(self.other)
        return {
            name
            for name, value in own.items()
            if {value, others[name]}.isdisjoint({None, ""}) and value != others[name]
        }

    def details(self, localizer: Localizer) -> dict[str, str]:
        """By label, its IBAN, period and recipient, as far as the other document prints different ones."""
        own, others = _details(self.document, localizer), _details(self.other, localizer)
        return {label: text for label, text in own.items() if text and others[label] not in ("", text)}

    @property
    def lines(self) -> list[tuple[InvoiceLine, bool]]:
        """Its lines, each with whether the other document lacks it."""
        unpaired = Counter(map(_line_key, self.other.stored.invoice.lines))
        marked = []
        for line in self.document.stored.invoice.lines:
            unpaired[_line_key(line)] -= 1
            marked.append((line, unpaired[_line_key(line)] < 0))
        return marked


def sides_of(document: PostedDocument, other: PostedDocument) -> tuple[Side, Side]:
    """Both sides of a comparison, this document's first."""
    return Side(document, other), Side(other, document)


def _facts(document: PostedDocument) -> dict[str, object]:
    invoice = document.stored.invoice
    return {
        "supplier": invoice.supplier.name,
        "number": invoice.number,
        "date": invoice.date,
        "net": invoice.net,
        "gross": invoice.gross,
        "currency": invoice.currency,
    }


def _details(document: PostedDocument, localizer: Localizer) -> dict[str, str]:
    _, invoice = localizer.gettext, document.stored.invoice
    period = invoice.details.period
    return {
        "IBAN": next(iter(invoice.details.ibans), ""),
        _("Period"): f"{localizer.date(period.start)} – {localizer.date(period.end)}" if period else "",
        _("Recipient"): invoice.recipient.vat_id if invoice.recipient else "",
    }


def _line_key(line: InvoiceLine) -> tuple[tuple[str, ...], Decimal | None]:
    return tuple(line.description.casefold().split()), line.amount
