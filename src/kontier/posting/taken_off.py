"""What a supplier's invoices have taken off before a given final invoice."""

from collections import defaultdict
from collections.abc import Sequence, Set
from decimal import Decimal
from itertools import takewhile

from kontier.domain.documents import Document
from kontier.domain.invoices import Invoice
from kontier.posting.references import in_order
from kontier.posting.related import DocumentGroup


class TakenOff:
    """An index over the invoices, given in order, that may have settled one of these deposits.

    An exported invoice comes before one that only the ledger has booked, and that before one that waits.
    A shop's invoices are all prepaid and settle none, so each is dropped as soon as its entry shows that.
    """

    def __init__(self, group: DocumentGroup, finals: Sequence[Document], deposit_ids: Set[int]) -> None:
        self._group, self._deposit_ids = group, deposit_ids
        self._by_rank: tuple[dict[int, Document], ...] = ({}, {}, {})
        self._by_line_amount: dict[Decimal, list[Document]] = defaultdict(list)
        for final in finals:
            self._by_rank[_rank(final)][final.id] = final
            for amount in lines_taken_off(final.invoice) if final.invoice.net >= 0 else ():
                self._by_line_amount[amount].append(final)

    def in_entries(self, final: Document, own_versions: Sequence[Document]) -> dict[int, Decimal]:
        """The gross amounts, as invoiced, that the entries of preceding invoices take back, by document."""
        amounts: dict[int, Decimal] = defaultdict(Decimal)
        for finals in self._by_rank:
            for other in list(takewhile(lambda other: _precedes(other, final), finals.values())):
                items = () if other in own_versions else self._group.entry(other).items
                reversals = [item for item in items if item.allocation.reverses]
                for item in reversals:
                    amounts[item.allocation.reverses] += item.invoiced_gross
                if items and not reversals:
                    finals.pop(other.id, None)
        return amounts

    def in_lines(self, amount: Decimal, final: Document, own_versions: Sequence[Document]) -> int:
        """How many lines of preceding invoices take this net off, where their entries do not show it."""
        return sum(
            self._deposit_ids.isdisjoint(item.allocation.reverses for item in self._group.entry(other).items)
            for other in self._by_line_amount.get(amount, ())
            if other not in own_versions and _precedes(other, final)
        )


def lines_taken_off(invoice: Invoice) -> list[Decimal]:
    """The sizes of an invoice's negative lines."""
    return [-line.amount for line in invoice.lines if line.amount and line.amount < 0]


def _rank(document: Document) -> int:
    return 0 if document.exported_entry else 1 if document.sent else 2


def _precedes(other: Document, final: Document) -> bool:
    return (_rank(other), in_order(other)) < (_rank(final), in_order(final))
