"""What other documents mean for one document's entry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Protocol

from kontier.domain.documents import Document
from kontier.domain.entries import DocumentState, Entry, RowRole, TaxedAmount
from kontier.domain.flags import Flag, FlagAnswer
from kontier.domain.invoices import Invoice
from kontier.domain.problems import Problem
from kontier.domain.stored import InvoiceSource
from kontier.posting.references import References
from kontier.posting.rows import negated


@dataclass(frozen=True, slots=True)
class Related:
    """The effects of other documents on an entry. Adding two gives the effects of both.

    `reversed_items` are theirs that it takes back, with turned signs, and likewise `reversed_withholding`.
    With `turns_sign`, a credit note raises the debt. `complement` is the buyer's own VAT complement to it.
    """

    reversed_items: tuple[TaxedAmount, ...] = ()
    reversed_withholding: Decimal = Decimal(0)
    turns_sign: bool = False
    complement: Invoice | None = None
    flags: tuple[Flag, ...] = ()
    exclusion: Problem | None = None

    def __add__(self, other: "Related") -> "Related":
        if other is UNRELATED or self is UNRELATED:
            return self if other is UNRELATED else other
        return Related(
            self.reversed_items + other.reversed_items,
            self.reversed_withholding + other.reversed_withholding,
            self.turns_sign or other.turns_sign,
            self.complement or other.complement,
            self.flags + other.flags,
            self.exclusion or other.exclusion,
        )


UNRELATED = Related()


class DocumentGroup(Protocol):
    """One supplier's documents, with the entry and state of each."""

    references: References

    def entry(self, document: Document) -> Entry:
        """A document's entry."""

    def state(self, document: Document) -> DocumentState:
        """Where a document stands."""


def flagged(
    problem: Problem, answers: tuple[FlagAnswer, ...] = (), other: Document | None = None, subject: str = ""
) -> Related:
    """Nothing but a flag, which may point at another document."""
    return Related(flags=(Flag(problem, subject, answers, other_id=other.id if other else 0),))


def own_items(group: DocumentGroup, document: Document) -> list[TaxedAmount]:
    """A document's items without those that only reverse an earlier version of it."""
    versions = {version.id for version in group.references.earlier_versions(document)}
    return [item for item in group.entry(document).items if item.allocation.reverses not in versions]


def reversal(group: DocumentGroup, other: Document) -> Related:
    """Takes back what another document books, or waits until that is certain."""
    items = own_items(group, other)
    if not ((other.sent or group.state(other) is DocumentState.READY) and _are_known(items, other)):
        return flagged(Problem("flag.waits_for", number=other.invoice.number), other=other)
    withheld = (row.amount for row in group.entry(other).rows if row.role is RowRole.WITHHOLDING)
    return Related(tuple(_taken_back(item, other) for item in items), sum(withheld, Decimal(0)))


def _are_known(items: Sequence[TaxedAmount], source: Document) -> bool:
    """A journal without tax keys does not tell which VAT belongs to which cost. A table may have no VAT."""
    has_vat = source.source is InvoiceSource.TABLE or all(item.allocation.treatment for item in items)
    return bool(items) and has_vat and all(item.allocation.account for item in items)


def _taken_back(item: TaxedAmount, source: Document) -> TaxedAmount:
    """An item with its sign turned, marked as a reversal and texted with its invoice's number."""
    allocation = replace(item.allocation, reverses=source.id, booking_text="")
    text = f"{source.invoice.number} {item.description}".strip()
    return replace(negated(item), allocation=allocation, description=text, line_id=0)
