"""Taking the deposits off a final invoice, so that neither they nor their VAT count twice."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.documents import Document
from kontier.domain.flags import CONFIRMABLE
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.corrections import is_cancelled, stands
from kontier.posting.references import in_order
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged, own_items, reversal

_FINAL_WORDS = re.compile(
    r"schlussrechnung|endrechnung|final invoice|fattura (a|di) saldo|facture de solde", re.IGNORECASE
)


def deposit_not_found(document: Document) -> Related:
    """The flag for a prepaid amount that no deposit explains."""
    prepaid = cents(document.invoice.details.prepaid)
    return flagged(Problem("flag.deposit_not_found", prepaid=abs(prepaid)), CONFIRMABLE, subject=str(prepaid))


class Deposits:
    """One supplier's deposit invoices, and which of them each later invoice settles."""

    def __init__(self, group: DocumentGroup, chart: Chart) -> None:
        self._group, self._references, self._chart = group, group.references, chart

    def as_final(self, final: Document) -> Related:
        """What earlier deposits mean for an invoice."""
        if chosen_ids := final.handling.deposits:
            chosen = self.available(
                final, (other for other in self._references.documents if other.id in chosen_ids)
            )
            return self._taken_off(chosen) if len(chosen) == len(chosen_ids) else deposit_not_found(final)
        named = self.available(
            final, dict.fromkeys(map(self._references.latest_version, self._references.named_by(final)))
        )
        deposits = self.available(final, self._deposits)
        if final.invoice.details.prepaid <= 0:  # a negative one carries an earlier invoice's arrears forward
            return self._without_prepaid(final, [other for other in named if other in deposits], deposits)
        singles = [[deposit] for deposit in deposits if self._explains([deposit], final)]
        for candidates in (named, deposits, *(singles if len(singles) == 1 else ())):
            if self._explains(candidates, final):
                return self._taken_off(candidates)
        return (
            UNRELATED
            if self._was_paid_on_ordering(final) and not (named or singles)
            else deposit_not_found(final)
        )

    def as_deposit(self, deposit: Document) -> Related:
        """A deposit invoice that comes after its final invoice went out in full would count twice."""
        for final in self._possible_finals if self.is_deposit(deposit) else ():
            entry, prepaid = final.exported_entry, final.invoice.details.prepaid
            went_in_full = entry and prepaid > 0 and not any(item.allocation.reverses for item in entry.items)
            is_meant = prepaid == deposit.invoice.gross or deposit in self._references.named_by(final)
            if went_in_full and is_meant and self._references.may_precede(deposit, final):
                return flagged(
                    Problem("flag.deposit_too_late", number=final.invoice.number), CONFIRMABLE, final
                )
        return UNRELATED

    def available(self, final: Document, among: Iterable[Document]) -> list[Document]:
        """Those of some invoices that a final invoice could settle: earlier ones that are still unsettled."""
        references, own_versions = self._references, (final, *self._references.earlier_versions(final))
        earlier = [
            other
            for other in among
            if other not in own_versions and other.invoice.net > 0 and references.may_precede(other, final)
            if stands(references, other) and not is_cancelled(references, other)
        ]
        settled = self._settled_ids(final, own_versions, earlier) if earlier else set()
        return [other for other in earlier if other.id not in settled]

    def is_deposit(self, document: Document) -> bool:
        """Whether a document calls itself a deposit invoice, or is booked as an advance payment."""
        versions = (document, *self._references.earlier_versions(document))
        if any(version.invoice.details.kind is DocumentKind.DEPOSIT for version in versions):
            return True
        kinds = {self._chart.traits(part.account).kind for coding in document.codings for part in coding}
        return kinds == {AccountKind.ADVANCE} and document.invoice.net > 0

    @cached_property
    def _deposits(self) -> list[Document]:
        return list(filter(self.is_deposit, self._references.documents))

    @cached_property
    def _possible_finals(self) -> list[Document]:
        """The documents that may have taken a deposit off. A cumulative deposit invoice settles nothing."""
        return [
            document
            for document in self._references.documents
            if document.handling.deposits
            or document.invoice.details.prepaid
            or _lines_taken_off(document.invoice)
            if stands(self._references, document) and not self.is_deposit(document)
        ]

    def _settled_ids(
        self, final: Document, own_versions: Sequence[Document], deposits: Sequence[Document]
    ) -> set[int]:
        """The deposits that other invoices have taken off, as their prepaid amount or in a line."""
        deducted: dict[int, Decimal] = {}
        in_lines: Counter[Decimal] = Counter()
        for other in self._possible_finals:
            if other not in own_versions and (other.sent or in_order(other) < in_order(final)):
                in_lines.update(_lines_taken_off(other.invoice) if other.invoice.net >= 0 else ())
                is_prepaid = other.handling.deposits or other.invoice.details.prepaid
                for item in self._group.entry(other).items if is_prepaid else ():
                    deducted[item.allocation.reverses] = (
                        deducted.get(item.allocation.reverses, 0) + item.gross
                    )
        settled = {deposit.id for deposit in deposits if deducted.get(deposit.id)}
        for deposit in deposits:
            if deposit.id not in settled and in_lines[deposit.invoice.net] > 0:
                in_lines[deposit.invoice.net] -= 1
                settled.add(deposit.id)
        return settled

    def _without_prepaid(self, final: Document, named: list[Document], deposits: list[Document]) -> Related:
        """Without a prepaid amount, an invoice that seems to follow a deposit must take it off in lines."""
        invoice = final.invoice
        doubtful = named or [deposit for deposit in deposits if deposit.invoice.net == invoice.net]
        if deposits and not doubtful and _calls_itself_final(invoice):
            doubtful = deposits
        if not doubtful or self.is_deposit(final):
            return UNRELATED
        if sum(_lines_taken_off(invoice)) >= sum(deposit.invoice.net for deposit in doubtful):
            return UNRELATED
        problem = Problem(
            "flag.deposit_not_deducted", numbers=[deposit.invoice.number for deposit in doubtful]
        )
        return flagged(problem, CONFIRMABLE, doubtful[0])

    def _taken_off(self, deposits: Iterable[Document]) -> Related:
        """A final invoice prints only the withholding on what is left to pay."""
        reversals = sum((reversal(self._group, deposit) for deposit in deposits), UNRELATED)
        return replace(reversals, reversed_withholding=Decimal(0))

    def _explains(self, deposits: Sequence[Document], final: Document) -> bool:
        """Whether deposits add up to the prepaid amount. A cumulative one counts with what it added."""
        billed = (item.invoiced_gross for deposit in deposits for item in own_items(self._group, deposit))
        return bool(deposits) and sum(billed) == cents(final.invoice.details.prepaid)

    def _was_paid_on_ordering(self, document: Document) -> bool:
        invoice, details = document.invoice, document.invoice.details
        names_unknown = len(self._references.named_by(document)) < len(details.references)
        in_full = cents(details.prepaid) == cents((invoice.gross or Decimal(0)) + details.rounding)
        return in_full and not names_unknown and not _calls_itself_final(invoice)


def _lines_taken_off(invoice: Invoice) -> list[Decimal]:
    return [-line.amount for line in invoice.lines if line.amount and line.amount < 0]


def _calls_itself_final(invoice: Invoice) -> bool:
    texts = (*invoice.details.notes, *(line.description for line in invoice.lines))
    return invoice.details.kind is DocumentKind.FINAL or any(map(_FINAL_WORDS.search, texts))
