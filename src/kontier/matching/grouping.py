"""Grouping records into documents: constrained agglomerative clustering, the strongest matches first."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from kontier.domain.invoice_details import DocumentKind
from kontier.domain.records import Record
from kontier.domain.stored import InvoiceSource
from kontier.matching.composition import precedence
from kontier.matching.evidence import books_invoice, is_same_invoice, print_the_same, totals_agree
from kontier.matching.heads import Head, days_between, head_of
from kontier.matching.ledger_evidence import Kinship, LedgerEvidence, contract_numbers
from kontier.matching.numbers import may_be_mangled, number_keys

Pair = tuple[int, int]
"""Two records' ids."""

_NEIGHBOURS = 50  # in a large block, each record is compared with only so many later ones


def blocking_keys(supplier: int, number: str, date: datetime.date | None) -> list[Hashable]:
    """Keys of which two numbered records share at least one, if their match can be proved."""
    keys: list[Hashable] = [number, *((supplier, key) for key in number_keys(number))] if number else []
    return [*keys, (supplier, date)] if may_be_mangled(number) else keys


def group(
    records: Sequence[Record],
    overlapping: Iterable[Pair],
    verdicts: Mapping[Pair, bool],
    kinship: Callable[[int, int], Kinship],
    exported: Collection[int] = (),
) -> list[list[Record]]:
    """The records by document. `overlapping` are the equal rows of proved overlaps.

    Two of the `exported` records have gone out as two documents, and stay two.
    """
    groups = _Groups(records, [pair for pair, same in verdicts.items() if not same], exported)
    pairs = sorted(_candidate_pairs(groups.heads.values()), key=groups.strength)
    groups.join((pair for pair, same in verdicts.items() if same), lambda *_: True)
    groups.join((pair for pair in pairs if groups.are_one_invoice(*pair)), groups.may_be_one_invoice)
    groups.join(overlapping, _share_no_table)
    sides = ([head for head in groups.heads.values() if head.is_ledgers == side] for side in (True, False))
    evidence = LedgerEvidence(kinship, contract_numbers(*sides))
    groups.join((pair for pair in pairs if groups.is_booking(*pair, evidence)), _may_book)
    groups.join(_read_back(groups.heads.values(), exported), _may_book)
    return groups.all()


class _Groups:
    """Records in groups that grow by joining. `separate` are the pairs that may never share a group."""

    def __init__(
        self, records: Sequence[Record], separate: Iterable[Pair], exported: Collection[int]
    ) -> None:
        self._exported = exported
        self._records = {record.id: record for record in records}
        self.heads = {
            record.id: head_of(record.invoice, record.id, record.supplier_id, record.source, record.file_id)
            for record in records
        }
        self._groups = {record.id: [record] for record in records}
        self._separate = set(map(frozenset, separate))

    def all(self) -> list[list[Record]]:
        """Each group's records by id, and the groups by their first."""
        distinct = {id(members): members for members in self._groups.values()}.values()
        return sorted((sorted(members, key=_id) for members in distinct), key=lambda members: members[0].id)

    def join(self, pairs: Iterable[Pair], fit: Callable[[list[Record], list[Record]], bool]) -> None:
        """Join the groups of each pair in turn, if they fit and no verdict keeps them apart."""
        for pair in pairs:
            one, other = map(self._groups.get, pair)
            if one and other and one is not other and not self._are_apart(one, other) and fit(one, other):
                one += other
                self._groups.update((record.id, one) for record in other)

    def strength(self, pair: Pair) -> tuple[object, ...]:
        """Sorts the closest pairs first. A complement gets what fits no invoice."""
        one, other = (self.heads[record_id] for record_id in pair)
        has_complement = DocumentKind.COMPLEMENT in (one.kind, other.kind)
        content = sorted((head.source, head.amounts, head.number, str(head.date)) for head in (one, other))
        return has_complement, abs(days_between(one, other)), not totals_agree(one, other), content, pair

    def are_one_invoice(self, one_id: int, other_id: int) -> bool:
        one, other = self.heads[one_id], self.heads[other_id]
        return (
            one.is_ledgers == other.is_ledgers
            and is_same_invoice(one, other)
            and print_the_same(self._records[one_id].invoice, self._records[other_id].invoice)
        )

    def may_be_one_invoice(self, one: list[Record], other: list[Record]) -> bool:
        """A table's row may fit two invoices that differ, and must not join them."""
        if not _share_no_table(one, other):
            return False
        printed = (
            [record for record in members if self.heads[record.id].is_printed] for members in (one, other)
        )
        leading = [max(records, key=precedence).id for records in printed if records]
        return len(leading) < 2 or self.are_one_invoice(*leading)

    def is_booking(self, one_id: int, other_id: int, evidence: LedgerEvidence) -> bool:
        invoice, booked = sorted((self.heads[one_id], self.heads[other_id]), key=lambda head: head.is_ledgers)
        return (
            booked.is_ledgers
            and not invoice.is_ledgers
            and books_invoice(booked, invoice, evidence, is_exported=invoice.id in self._exported)
        )

    def _are_apart(self, one: list[Record], other: list[Record]) -> bool:
        if self._exported and all(
            any(record.id in self._exported for record in members) for members in (one, other)
        ):
            return True
        return bool(self._separate) and any(
            frozenset((first.id, second.id)) in self._separate for first in one for second in other
        )


def _candidate_pairs(heads: Iterable[Head]) -> set[Pair]:
    blocks: dict[Hashable, list[int]] = defaultdict(list)
    for head in sorted(heads, key=lambda head: (head.date or datetime.date.min, head.id)):
        for key in blocking_keys(head.supplier, head.number, head.date):
            blocks[key].append(head.id)
    return {pair for block in blocks.values() for pair in _with_neighbours(block)}


def _read_back(heads: Collection[Head], exported: Collection[int]) -> Iterator[Pair]:
    """Exported receipts without a number, each with any history row of its supplier, day and amount."""
    receipts = defaultdict(list)
    for head in heads if exported else ():
        if head.id in exported and not head.number:
            receipts[head.supplier, head.date].append(head)
    for row in heads if receipts else ():
        if row.is_ledgers and not row.number:
            yield from (
                (one.id, row.id)
                for one in receipts.get((row.supplier, row.date), ())
                if totals_agree(one, row)
            )


def _with_neighbours(block: Sequence[int]) -> Iterator[Pair]:
    return (
        (one, other) for index, one in enumerate(block, 1) for other in block[index : index + _NEIGHBOURS]
    )


def _share_no_table(one: list[Record], other: list[Record]) -> bool:
    """What one table lists twice is two invoices."""
    tables = {
        record.file_id for record in one if record.source in (InvoiceSource.TABLE, InvoiceSource.HISTORY)
    }
    return not any(record.file_id in tables for record in other)


def _may_book(one: list[Record], other: list[Record]) -> bool:
    """An invoice is booked once, and a history's rows book one invoice."""
    kinds = ({record.source is InvoiceSource.HISTORY for record in members} for members in (one, other))
    return set.isdisjoint(*kinds)


def _id(record: Record) -> int:
    return record.id
