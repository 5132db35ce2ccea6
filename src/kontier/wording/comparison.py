"""Two documents side by side."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from kontier.domain.documents import PostedDocument
from kontier.domain.entries import DocumentState
from kontier.domain.invoices import InvoiceLine
from kontier.domain.stored import InvoiceSource
from kontier.i18n.localizer import Localizer


class ComparedLine(NamedTuple):
    """A line with its accounts. It `differs` if the other document lacks it."""

    line: InvoiceLine
    differs: bool
    accounts: tuple[str, ...]
    accounts_differ: bool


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
    def lines(self) -> list[ComparedLine]:
        """Its lines. The accounts of one that the other lacks are compared with all of the other's."""
        unpaired = defaultdict(list)
        for line, accounts in _with_accounts(self.other):
            unpaired[_line_key(line)].append(accounts)
        all_others = {account for _, accounts in _with_accounts(self.other) for account in accounts}
        compared = []
        for line, accounts in _with_accounts(self.document):
            if partners := unpaired[_line_key(line)]:
                others = set(partners.pop(0))
                compared.append(ComparedLine(line, False, accounts, bool(others) and others != set(accounts)))
            else:
                compared.append(
                    ComparedLine(
                        line, True, accounts, bool(all_others) and not all_others.issuperset(accounts)
                    )
                )
        return compared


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


def _with_accounts(document: PostedDocument) -> list[tuple[InvoiceLine, tuple[str, ...]]]:
    stored = document.stored
    return [
        (line, tuple(dict.fromkeys(part.account for part in state.coding if part.account)))
        for line, state in zip(stored.invoice.lines, stored.lines, strict=True)
    ]


def _line_key(line: InvoiceLine) -> tuple[tuple[str, ...], Decimal | None]:
    return tuple(line.description.casefold().split()), line.amount
