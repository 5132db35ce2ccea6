"""How much of each deposit a final invoice can still take off."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from decimal import Decimal
from functools import cached_property

from kontier.domain.documents import Document
from kontier.domain.flags import FlagAnswer
from kontier.domain.money import cents
from kontier.posting.deposit_amounts import cut, invoiced_gross, line_amounts, with_credit_notes
from kontier.posting.related import UNRELATED, DocumentGroup, Related, own_items, reversal
from kontier.posting.taken_off import TakenOff, lines_taken_off

ROUNDING = Decimal("0.02")


class DepositBalances:
    """One supplier's deposits, less their credit notes and what `finals`, given in order, have taken off."""

    def __init__(self, group: DocumentGroup, finals: Sequence[Document], deposit_ids: Set[int]) -> None:
        self._group, self._references, self._finals = group, group.references, finals
        self._earlier = TakenOff(group, finals, deposit_ids)

    def settled_ids(
        self, final: Document, own_versions: Sequence[Document], deposits: Sequence[Document]
    ) -> set[int]:
        """The deposits that other invoices have taken off, as their prepaid amount or in a line."""
        deducted = self._earlier.in_entries(final, own_versions)
        settled = {
            deposit.id
            for deposit in deposits
            if deducted.get(deposit.id)
            and not (deposit.id in self._partly_used and self._billed([deposit], final) > ROUNDING)
        }
        matched: Counter[Decimal] = Counter()
        for deposit in deposits:
            for net in self.line_amounts([deposit], final):
                if (
                    deposit.id not in settled
                    and self._earlier.in_lines(net, final, own_versions) > matched[net]
                ):
                    matched[net] += 1
                    settled.add(deposit.id)
        return settled

    def taken_off(self, deposits: Iterable[Document], final: Document) -> Related:
        """A final invoice prints only the withholding on what is left to pay."""
        taken_off = UNRELATED
        for deposit in deposits:
            documents = with_credit_notes(self._references, deposit, final)
            whole = sum((reversal(self._group, document) for document in documents), UNRELATED)
            items = whole.reversed_items
            if invoiced_gross(items) and (used := self._used(documents, final)):
                items = tuple(cut(items, -used)[1])
            taken_off += Related(items, flags=whole.flags)
        return taken_off

    def explains(self, deposits: Sequence[Document], final: Document) -> bool:
        """Whether deposits add up to the prepaid amount."""
        return bool(deposits) and self._billed(deposits, final) == cents(final.invoice.details.prepaid)

    def _billed(self, deposits: Sequence[Document], final: Document) -> Decimal:
        """The gross amount that is left of some deposits. A cumulative one counts with what it added."""
        billed = Decimal(0)
        for deposit in deposits:
            documents = with_credit_notes(self._references, deposit, final)
            items = [item for document in documents for item in own_items(self._group, document)]
            billed += invoiced_gross(items) - self._used(documents, final)
        return billed

    def _used(self, documents: Sequence[Document], final: Document) -> Decimal:
        """The gross amount that earlier invoices took off a deposit and its credit notes, if only a part."""
        if documents[0].id not in self._partly_used:
            return Decimal(0)
        deducted = self._earlier.in_entries(final, (final, *self._references.earlier_versions(final)))
        return -sum((deducted.get(document.id, Decimal(0)) for document in documents), Decimal(0))

    @cached_property
    def _partly_used(self) -> set[int]:
        return {
            deposit_id
            for final in self._finals
            for given in final.handling.settlements
            if (given.code, given.answer) == ("deposit_exceeds", FlagAnswer.REST)
            for deposit_id in final.handling.deposits
        }

    def line_amounts(self, deposits: Sequence[Document], final: Document) -> set[Decimal]:
        """The amounts with which a line may take these deposits off."""
        return line_amounts(
            [
                document
                for deposit in deposits
                for document in with_credit_notes(self._references, deposit, final)
            ]
        )

    def in_lines(self, deposits: Sequence[Document], final: Document) -> list[Document]:
        """The deposits whose amount a negative line has, one for each line."""
        unmatched, matched = Counter(lines_taken_off(final.invoice)), []
        for deposit in deposits:
            if amount := max(filter(unmatched.get, self.line_amounts([deposit], final)), default=None):
                unmatched[amount] -= 1
                matched.append(deposit)
        return matched
