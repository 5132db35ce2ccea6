"""What other documents mean for one document's entry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Protocol

from kontier.domain.coding import Coding
from kontier.domain.documents import Document
from kontier.domain.entries import DocumentState, Entry, RowRole, TaxedAmount
from kontier.domain.flags import Flag, FlagAnswer
from kontier.domain.invoices import Invoice
from kontier.domain.problems import Problem
from kontier.domain.stored import InvoiceSource
from kontier.domain.tax import Precedent
from kontier.posting.ledger_items import books_alike
from kontier.posting.references import References
from kontier.posting.rows import negated


@dataclass(frozen=True, slots=True)
class Related:
    """The effects of other documents on an entry. Adding two gives the effects of both.

    `reversed_items` are theirs that it takes back, with turned signs, and likewise `reversed_withholding`.
    With `turns_sign`, a credit note raises the debt. `complement` is the buyer's own VAT complement to it.
    `exchange_rate` and `precedents` are those that another document sets for it, and `codings` its own
    with what it takes over. With `vat_only`, another document has booked its cost.
    """

    reversed_items: tuple[TaxedAmount, ...] = ()
    reversed_withholding: Decimal = Decimal(0)
    turns_sign: bool = False
    complement: Invoice | None = None
    flags: tuple[Flag, ...] = ()
    exclusion: Problem | None = None
    exchange_rate: Decimal | None = None
    precedents: tuple[Precedent, ...] = ()
    codings: tuple[Coding, ...] = ()
    vat_only: bool = False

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
            self.exchange_rate or other.exchange_rate,
            self.precedents + other.precedents,
            self.codings or other.codings,
            self.vat_only or other.vat_only,
        )


UNRELATED = Related()


class DocumentGroup(Protocol):
    """One supplier's documents, with the entry and state of each."""

    references: References

    def entry(self, document: Document) -> Entry:
        """A document's entry."""

    def related(self, document: Document) -> Related:
        """What the other documents mean for one."""

    def state(self, document: Document) -> DocumentState:
        """Where a document stands."""


def flagged(
    problem: Problem, answers: tuple[FlagAnswer, ...] = (), other: Document | None = None, subject: str = ""
) -> Related:
    """Nothing but a flag, which may point at another document."""
    return Related(flags=(Flag(problem, subject, answers, other_id=other.id if other else 0),))


def own_items(group: DocumentGroup, document: Document) -> list[TaxedAmount]:
    """What a document has booked, as the ledger has it, apart from reversing an earlier version of itself.

    There are no items where the ledger has changed an entry whose parts cannot be told apart in its rows.
    """
    entry, in_ledger = group.entry(document), document.ledger_items
    if in_ledger and document.source is InvoiceSource.JOURNAL:
        return list(in_ledger)
    if ledger_differs(group, document):
        is_mixed = any(item.allocation.reverses or item.allocation.accrual for item in entry.items)
        return [] if is_mixed or entry.exchange_rate else list(in_ledger)
    versions = {version.id for version in group.references.earlier_versions(document)}
    return [_as_rebooked(item, document) for item in entry.items if item.allocation.reverses not in versions]


def ledger_differs(group: DocumentGroup, document: Document) -> bool:
    """Whether the journal books a document otherwise than its entry does."""
    in_ledger = document.ledger_items
    return bool(in_ledger) and not books_alike(in_ledger, group.entry(document).postings)


def _as_rebooked(item: TaxedAmount, document: Document) -> TaxedAmount:
    """An exported item on the account that the journal has since moved its line to."""
    if not (document.exported_entry and item.line_id) or item.allocation.accrual:
        return item
    coding = document.codings[document.line_ids.index(item.line_id)]
    is_moved = len(coding) == 1 and coding[0].account != item.allocation.account
    return replace(item, allocation=replace(item.allocation, account=coding[0].account)) if is_moved else item


def reversal(group: DocumentGroup, other: Document) -> Related:
    """Takes back what another document books, or waits until that is certain."""
    items = own_items(group, other)
    if not ((other.sent or group.state(other) is DocumentState.READY) and _are_known(items, other)):
        return flagged(Problem("flag.waits_for", number=other.invoice.number), other=other)
    withheld = (row.amount for row in group.entry(other).rows if row.role is RowRole.WITHHOLDING)
    return Related(tuple(taken_back(item, other) for item in items), sum(withheld, Decimal(0)))


def _are_known(items: Sequence[TaxedAmount], source: Document) -> bool:
    """A journal without tax keys does not tell which VAT belongs to which cost. A table may have no VAT."""
    has_vat = source.source is InvoiceSource.TABLE or all(item.allocation.treatment for item in items)
    return bool(items) and has_vat and all(item.allocation.account for item in items)


def taken_back(item: TaxedAmount, source: Document) -> TaxedAmount:
    """An item with its sign turned, marked as a reversal and texted with its invoice's number."""
    allocation = replace(item.allocation, reverses=source.id, booking_text="")
    text = f"{source.invoice.number} {item.description}".strip()
    return replace(negated(item), allocation=allocation, description=text, line_id=0)
