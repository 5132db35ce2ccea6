"""A deposit invoice's credit notes, and the amounts in which it may be taken off."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from kontier.domain.documents import Document
from kontier.domain.entries import TaxedAmount
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import LineKind
from kontier.posting.corrections import stands
from kontier.posting.references import References
from kontier.posting.rows import divided

_SURCHARGES = (LineKind.FUND, LineKind.STAMP_DUTY)


def with_credit_notes(references: References, deposit: Document, final: Document) -> list[Document]:
    """A deposit, and the credit notes for it alone that come before a final invoice."""
    notes = (
        note
        for version in (deposit, *references.earlier_versions(deposit))
        for note in references.naming(version)
        if note.invoice.net < 0 and note.invoice.details.kind is not DocumentKind.COMPLEMENT
        if version is deposit or note.invoice.net != -version.invoice.net  # that one cancelled its version
        if references.named_by(note) == [version] and references.may_precede(note, final)
    )
    return [deposit, *(note for note in notes if stands(references, note))]


def line_amounts(documents: Sequence[Document]) -> set[Decimal]:
    """The amounts with which a line may take these documents off: their net, with or without surcharges."""
    lines = [line for document in documents for line in document.invoice.lines]
    return {
        sum((line.amount for line in lines if line.amount and line.kind not in left_out), Decimal(0))
        for left_out in ((), _SURCHARGES)
    }


def invoiced_gross(items: Sequence[TaxedAmount]) -> Decimal:
    """What a supplier has billed for some items, in the invoice's currency."""
    return sum((item.invoiced_gross for item in items), Decimal(0))


def cut(items: Sequence[TaxedAmount], gross: Decimal) -> tuple[list[TaxedAmount], list[TaxedAmount]]:
    """The part of some items that makes up a gross amount, in their proportions, and the rest."""
    share = gross / invoiced_gross(items)
    part, rest = map(list, zip(*(divided(item, share) for item in items), strict=True))
    rounding = gross - invoiced_gross(part)
    return [_plus(part[0], rounding), *part[1:]], [_plus(rest[0], -rounding), *rest[1:]]


def _plus(item: TaxedAmount, net: Decimal) -> TaxedAmount:
    return replace(item, net=item.net + net, invoiced_net=item.invoiced_net + net)
