"""Taking the deposits off a final invoice, so that neither they nor their VAT count twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.documents import Document
from kontier.domain.entries import Entry, TaxedAmount
from kontier.domain.flags import CONFIRMABLE, Flag
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.references import References, in_order
from kontier.posting.rows import negated


def taken_back(items: Sequence[TaxedAmount], source: Document) -> tuple[TaxedAmount, ...]:
    """Another document's items with turned signs, marked as its reversal and texted with its number."""
    return tuple(
        replace(
            negated(item),
            allocation=replace(item.allocation, reverses=source.id, booking_text=""),
            description=f"{source.invoice.number} {item.description}".strip(),
            line_id=0,
        )
        for item in items
    )


@dataclass(frozen=True, slots=True)
class Deposits:
    """One supplier's deposit invoices.

    `entry_of` gives a document's entry, and `stands` says whether it counts: neither excluded nor replaced.
    """

    references: References
    chart: Chart
    entry_of: Callable[[Document], Entry]
    stands: Callable[[Document], bool]

    def settled_by(self, invoice: Document) -> list[Document] | Flag:
        """The deposits to take off an invoice, or a flag where its prepaid amount is not explained."""
        details = invoice.invoice.details
        if not (
            invoice.handling.deposits
            or details.prepaid
            or details.references
            or details.kind is DocumentKind.FINAL
        ):
            return []
        available = self.available(invoice)
        if invoice.handling.deposits:
            chosen = [deposit for deposit in available if deposit.id in invoice.handling.deposits]
            return chosen if len(chosen) == len(invoice.handling.deposits) else _not_found(invoice)
        named_ids = {self.references.latest_version(other).id for other in self.references.named_by(invoice)}
        named = [other for other in available if other.id in named_ids]
        advances = [other for other in available if self.is_deposit(other)]
        if details.prepaid <= 0:  # a negative one carries an earlier invoice's arrears forward
            return self._without_prepaid(invoice, [other for other in named if other in advances], advances)
        singles = [[advance] for advance in advances if self._explains([advance], details.prepaid)]
        for candidates in (named, advances, *(singles if len(singles) == 1 else ())):
            if self._explains(candidates, details.prepaid):
                return candidates
        paid_on_ordering = details.kind is not DocumentKind.FINAL and not (
            singles or self._names_unknown(invoice)
        )
        in_full = cents(details.prepaid) == cents((invoice.invoice.gross or Decimal(0)) + details.rounding)
        return [] if paid_on_ordering and in_full and not named else _not_found(invoice)

    def available(self, invoice: Document) -> list[Document]:
        """The earlier invoices that this one could settle, since no other final invoice does."""
        replaced = {version.id for version in self.references.earlier_versions(invoice)}
        others = [
            other
            for other in self.references.documents
            if other.id != invoice.id and other.id not in replaced and self.stands(other)
        ]
        deducted: dict[int, Decimal] = {}
        for other in others:
            settles = other.handling.deposits or other.invoice.details.prepaid
            if settles and not self.is_deposit(other) and (other.sent or in_order(other) < in_order(invoice)):
                for item in self.entry_of(other).items:
                    deducted[item.allocation.reverses] = (
                        deducted.get(item.allocation.reverses, Decimal(0)) + item.gross
                    )
        return [
            other
            for other in others
            if not deducted.get(other.id)
            and other.invoice.net > 0
            and self.references.may_precede(other, invoice)
        ]

    def is_deposit(self, document: Document) -> bool:
        """Whether a document calls itself a deposit invoice, or is booked as an advance payment."""
        versions = (document, *self.references.earlier_versions(document))
        if any(version.invoice.details.kind is DocumentKind.DEPOSIT for version in versions):
            return True
        accounts = {part.account for coding in document.codings for part in coding}
        return bool(accounts) and all(
            self.chart.traits(account).kind is AccountKind.ADVANCE for account in accounts
        )

    def _without_prepaid(
        self, invoice: Document, named: list[Document], advances: list[Document]
    ) -> list[Document] | Flag:
        """A final invoice that prints no prepaid amount is in doubt, unless lines take its deposits off."""
        deposits = named or (advances if invoice.invoice.details.kind is DocumentKind.FINAL else [])
        if not deposits or self.is_deposit(invoice):
            return []
        lines_off = -sum(
            (line.amount for line in invoice.invoice.lines if line.amount and line.amount < 0), Decimal(0)
        )
        if lines_off >= sum(deposit.invoice.net for deposit in deposits):
            return []
        numbers = [deposit.invoice.number for deposit in deposits]
        return Flag(
            Problem("flag.deposit_not_deducted", numbers=numbers), "", CONFIRMABLE, other_id=deposits[0].id
        )

    def _explains(self, deposits: Sequence[Document], prepaid: Decimal) -> bool:
        """A cumulative deposit invoice counts with what it added to the earlier ones."""
        billed = (item.invoiced_gross for deposit in deposits for item in self.own_items(deposit))
        return bool(deposits) and sum(billed) == cents(prepaid)

    def own_items(self, document: Document) -> list[TaxedAmount]:
        """A document's items without those that only reverse an earlier version of it."""
        versions = {version.id for version in self.references.earlier_versions(document)}
        return [item for item in self.entry_of(document).items if item.allocation.reverses not in versions]

    def _names_unknown(self, invoice: Document) -> bool:
        return len(self.references.named_by(invoice)) < len(invoice.invoice.details.references)


def _not_found(invoice: Document) -> Flag:
    details = invoice.invoice.details
    problem = Problem("flag.deposit_not_found", prepaid=cents(abs(details.prepaid)))
    return Flag(problem, str(cents(details.prepaid)), CONFIRMABLE)
