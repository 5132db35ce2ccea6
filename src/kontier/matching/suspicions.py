"""Finding the documents that a waiting one may repeat, by blocking on number and on amount."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.evidence import LOOKALIKE_DAYS, PAID_WITHIN, likeness
from kontier.matching.heads import Head, SupplierResemblance, days_between
from kontier.matching.numbers import may_be_mangled, number_keys

_NEIGHBOURS = 25  # in a large block, only so many before and after a document's date are compared
_MAX_SCANNED = 2_000
_SUSPECTS_SHOWN = 5


class Suspicion(NamedTuple):
    """A waiting document that may repeat another."""

    invoice_id: int
    other_id: int
    likeness: Likeness


def suspicions(
    waiting: Sequence[Head],
    heads: Collection[Head],
    may_be_one_firm: SupplierResemblance,
    is_settled: Callable[[Head, Head], bool],
) -> Iterator[Suspicion]:
    """Each waiting document's likeliest doubles among the heads, without pairs that a person has settled."""
    by_number: dict[Hashable, list[Head]] = defaultdict(list)
    by_amount: dict[tuple[int, InvoiceSource | None], list[Head]] = defaultdict(list)
    for head in sorted(heads, key=_day):
        for key in _number_keys(head):
            by_number[key].append(head)
        for amount in set(head.amounts) if head.date else ():
            by_amount[amount, _origin(head)].append(head)
    origins = {origin for _, origin in by_amount}
    waiting_ids = {head.id for head in waiting}

    def are_two(one: Head, other: Head) -> bool:
        return (
            one.file_id == other.file_id
            or waiting_ids.isdisjoint((one.id, other.id))
            or is_settled(one, other)
        )

    booked = Counter((head.supplier, head.amounts[0]) for head in heads if head.is_ledgers)
    recurring: set[tuple[int, str | int]] = {key for key, count in booked.items() if count > 1}
    recurring.update(key for block in by_number.values() if block[1:] for key in _contracts(block, are_two))
    for head in waiting:
        near = {other for key in _number_keys(head) for other in _nearest(by_number[key], head)}
        for block in filter(None, map(by_amount.get, _amount_keys(head, origins))):
            near.update(_around(block, head))
        found = [
            (abs(days_between(head, other)), Suspicion(head.id, other.id, alike))
            for other in near
            if other.id != head.id
            and (alike := likeness(head, other, may_be_one_firm, recurring))
            and not is_settled(head, other)
        ]
        yield from (suspicion for _, suspicion in sorted(found)[:_SUSPECTS_SHOWN])


def changed_rows(
    waiting: Sequence[Head], heads: Iterable[Head], overlapping: Collection[tuple[int, int]]
) -> Iterator[tuple[Head, Head]]:
    """A supplier's unnumbered rows of one day from two overlapping exports, which may be one edited."""
    by_day: dict[Hashable, list[Head]] = defaultdict(list)
    for head in heads if overlapping else ():
        if head.date and not head.number:
            by_day[head.supplier, head.date].append(head)
    for head in waiting:
        for other in by_day.get((head.supplier, head.date), [])[: 2 * _NEIGHBOURS] if not head.number else ():
            if (min(head.file_id, other.file_id), max(head.file_id, other.file_id)) in overlapping:
                yield head, other


def _number_keys(head: Head) -> tuple[Hashable, ...]:
    keys = number_keys(head.number)
    return (*keys, (head.supplier, head.date)) if may_be_mangled(head.number) else keys


def _contracts(block: Sequence[Head], are_two: Callable[[Head, Head], bool]) -> Iterator[tuple[int, str]]:
    """The suppliers and numbers under which there are, beyond doubt, two invoices weeks apart."""
    by_number = defaultdict(list)
    for head in block:
        by_number[head.supplier, head.number].append(head)
    for key, heads in by_number.items():
        if any(days_between(*pair) > LOOKALIKE_DAYS and are_two(*pair) for pair in pairwise(heads)):
            yield key


def _origin(head: Head) -> InvoiceSource | None:
    """Its source, or None for those that can repeat their own kind under another number."""
    if head.is_ledgers:
        return InvoiceSource.JOURNAL
    return head.source if head.number and head.source is not InvoiceSource.MANUAL else None


def _amount_keys(
    head: Head, origins: set[InvoiceSource | None]
) -> Iterator[tuple[int, InvoiceSource | None]]:
    for origin in origins:
        if origin is None or origin is not _origin(head):
            cents_off = (-1, 0, 1) if origin is InvoiceSource.JOURNAL else (0,)
            yield from ((amount + off, origin) for amount in head.amounts for off in cents_off)


def _around(block: Sequence[Head], head: Head) -> Sequence[Head]:
    """Those of a block that lie within days of a document. Among very many, its own supplier's come first."""
    day = _day(head)
    start, end = (
        bisect_left(block, day - LOOKALIKE_DAYS, key=_day),
        bisect_right(block, day + PAID_WITHIN, key=_day),
    )
    if end - start <= 2 * _NEIGHBOURS:
        return block[start:end]
    own = [
        other for other in block[start : min(end, start + _MAX_SCANNED)] if other.supplier == head.supplier
    ]
    return [*_nearest(own, head), *_nearest(block, head)]


def _nearest(block: Sequence[Head], head: Head) -> Sequence[Head]:
    if len(block) <= 2 * _NEIGHBOURS:
        return block
    middle = bisect_left(block, _day(head), key=_day)
    return block[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]


def _day(head: Head) -> int:
    return head.date.toordinal() if head.date else 0
