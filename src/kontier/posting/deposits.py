"""Taking the deposits off a final invoice, so that neither they nor their VAT count twice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from kontier.domain.charts import AccountKind, Chart
from kontier.domain.coding import Part, dimensions_of, is_complete, main_part
from kontier.domain.documents import Document
from kontier.domain.entries import Allocation, TaxedAmount
from kontier.domain.flags import CONFIRMABLE, FlagAnswer
from kontier.domain.invoice_details import DocumentKind
from kontier.domain.invoices import Invoice
from kontier.domain.money import cents
from kontier.domain.problems import Problem
from kontier.posting.corrections import is_cancelled, stands
from kontier.posting.deposit_amounts import cut, invoiced_gross, with_credit_notes
from kontier.posting.deposit_balances import ROUNDING, DepositBalances
from kontier.posting.related import UNRELATED, DocumentGroup, Related, flagged
from kontier.posting.rows import negated
from kontier.posting.taken_off import lines_taken_off

_DEBIT_NOTE = "TD05"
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
            return (
                self._as_named(chosen, final) if len(chosen) == len(chosen_ids) else deposit_not_found(final)
            )
        named = self.available(
            final, dict.fromkeys(map(self._references.latest_version, self._references.named_by(final)))
        )
        deposits = self.available(final, self._deposits)
        if final.invoice.details.prepaid <= 0:  # a negative one carries an earlier invoice's arrears forward
            return self._without_prepaid(final, [other for other in named if other in deposits], deposits)
        singles = [[deposit] for deposit in deposits if self._balances.explains([deposit], final)]
        for candidates in (named, deposits, *(singles if len(singles) == 1 else ())):
            if self._balances.explains(candidates, final):
                return self._balances.taken_off(candidates, final)
        return (
            UNRELATED
            if self._was_paid_on_ordering(final) and not (named or singles)
            else deposit_not_found(final)
        )

    def as_deposit(self, deposit: Document) -> Related:
        """A deposit invoice that comes after its final invoice went out in full would count twice."""
        for final in self._possible_finals if self.is_deposit(deposit) else ():
            prepaid = final.invoice.details.prepaid
            is_meant = prepaid == deposit.invoice.gross or deposit in self._references.named_by(final)
            if (
                prepaid > 0
                and is_meant
                and _went_in_full(final)
                and self._references.may_precede(deposit, final)
            ):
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
            if sum(own.invoice.net for own in with_credit_notes(references, other, final)) > 0
        ]
        settled = self._balances.settled_ids(final, own_versions, earlier) if earlier else set()
        return [other for other in earlier if other.id not in settled]

    def is_deposit(self, document: Document) -> bool:
        """Whether a document calls itself a deposit invoice, or is booked as an advance payment."""
        versions = (document, *self._references.earlier_versions(document))
        if any(version.invoice.details.kind is DocumentKind.DEPOSIT for version in versions):
            return True
        accounts = {part.account for coding in document.codings for part in coding}
        return bool(accounts) and all(map(self._is_advance, accounts)) and document.invoice.net > 0

    @cached_property
    def _deposits(self) -> list[Document]:
        return list(filter(self.is_deposit, self._references.documents))

    @cached_property
    def _possible_finals(self) -> list[Document]:
        """The documents that may have taken a deposit off. A cumulative deposit invoice settles nothing."""
        return [
            document
            for document in self._references.documents
            if _claims_deposits(document) or lines_taken_off(document.invoice)
            if stands(self._references, document) and not self.is_deposit(document)
        ]

    @cached_property
    def _balances(self) -> DepositBalances:
        return DepositBalances(self._group, self._possible_finals, {deposit.id for deposit in self._deposits})

    def _without_prepaid(self, final: Document, named: list[Document], deposits: list[Document]) -> Related:
        """Without a prepaid amount, an invoice that seems to follow a deposit must take it off in lines."""
        invoice = final.invoice
        if not deposits or self.is_deposit(final) or invoice.details.type_code == _DEBIT_NOTE:
            return UNRELATED
        amounts = [line.amount or Decimal(0) for line in invoice.lines]
        doubtful = (
            named
            or self._balances.in_lines(deposits, final)
            or [deposit for deposit in deposits if deposit.invoice.net == invoice.net]
            or (deposits if _calls_itself_final(invoice) else [])
        )
        if not doubtful:
            return UNRELATED
        if sum(lines_taken_off(invoice)) >= min(self._balances.line_amounts(doubtful, final)):
            return self._moved_to_cost(doubtful, final, amounts.index(min(amounts)))
        problem = Problem(
            "flag.deposit_not_deducted", numbers=[deposit.invoice.number for deposit in doubtful]
        )
        question = flagged(problem, (FlagAnswer.REST, FlagAnswer.SEPARATE), doubtful[0])
        if final.handling.answer("deposit_not_deducted") is FlagAnswer.REST:
            return question + self._moved_to_cost(doubtful, final, amounts.index(max(amounts)))
        return question

    def _moved_to_cost(self, deposits: Sequence[Document], final: Document, line_index: int) -> Related:
        """Moves deposits from the advance account to a line's, unless the invoice's own lines clear that."""
        coding = final.codings[line_index]
        deposits = [
            other
            for other in deposits
            if self._has_advance(other) or not all(map(is_complete, other.codings))
        ]
        if not is_complete(coding) or self._has_advance(final):
            return UNRELATED
        part = main_part(final.invoice.lines[line_index].amount, coding)
        taken_off = self._balances.taken_off(deposits, final)
        advances = [item for item in taken_off.reversed_items if self._is_advance(item.allocation.account)]
        return Related((*advances, *(_booked_again(item, part) for item in advances)), flags=taken_off.flags)

    def _has_advance(self, document: Document) -> bool:
        return any(self._is_advance(part.account) for coding in document.codings for part in coding)

    def _is_advance(self, account: str) -> bool:
        return self._chart.traits(account).kind is AccountKind.ADVANCE

    def _as_named(self, deposits: Sequence[Document], final: Document) -> Related:
        """Takes off the deposits that a person named. Where the invoice prints another amount, it asks."""
        prepaid, lines = cents(final.invoice.details.prepaid), lines_taken_off(final.invoice)
        if prepaid <= 0 and not self._balances.line_amounts(deposits, final).isdisjoint({*lines, sum(lines)}):
            amounts = [line.amount or Decimal(0) for line in final.invoice.lines]
            return self._moved_to_cost(deposits, final, amounts.index(min(amounts)))
        whole = self._balances.taken_off(deposits, final)
        billed = -invoiced_gross(whole.reversed_items)
        if prepaid <= 0 or whole.flags or abs(billed - prepaid) <= ROUNDING:
            return whole
        subject = f"{billed} {prepaid}"
        if billed < prepaid:
            problem = Problem("flag.deposit_falls_short", billed=billed, prepaid=prepaid)
            return whole + flagged(problem, CONFIRMABLE, deposits[0], subject)
        if final.handling.answer("deposit_exceeds", subject) is FlagAnswer.REST:
            return Related(tuple(cut(whole.reversed_items, -prepaid)[0]))
        problem = Problem("flag.deposit_exceeds", billed=billed, prepaid=prepaid)
        return whole + flagged(problem, (FlagAnswer.REST, FlagAnswer.REPLACES), deposits[0], subject)

    def _was_paid_on_ordering(self, document: Document) -> bool:
        invoice, details = document.invoice, document.invoice.details
        names_unknown = len(self._references.named_by(document)) < len(details.references)
        in_full = cents(details.prepaid) == cents((invoice.gross or Decimal(0)) + details.rounding)
        return in_full and not names_unknown and not _calls_itself_final(invoice)


def _went_in_full(final: Document) -> bool:
    entry = final.exported_entry
    return not any(item.allocation.reverses for item in entry.items) if entry else final.exported_alone


def _claims_deposits(document: Document) -> bool:
    handling = document.handling
    bills_rest = handling.answer("deposit_not_deducted") is FlagAnswer.REST
    return bool(handling.deposits or document.invoice.details.prepaid or bills_rest)


def _booked_again(reversed_item: TaxedAmount, part: Part) -> TaxedAmount:
    """An amount that was taken back, as cost where a part is booked."""
    allocation = Allocation(part.account, reversed_item.allocation.treatment, **dimensions_of(part))
    return replace(negated(reversed_item), allocation=allocation)


def _calls_itself_final(invoice: Invoice) -> bool:
    texts = (*invoice.details.notes, *(line.description for line in invoice.lines))
    return invoice.details.kind is DocumentKind.FINAL or any(map(_FINAL_WORDS.search, texts))
