"""Finding the documents that a waiting one may repeat, by blocking on number and on amount."""

import datetime
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from kontier.domain.records import Likeness
from kontier.domain.stored import InvoiceSource
from kontier.matching.evidence import likeness
from kontier.matching.heads import Head, SupplierResemblance, days_between
from kontier.matching.numbers import number_keys

_NEIGHBOURS = 25  # in a large block, only so many before and after a document's date are compared
_SUSPECTS_SHOWN = 5


class Suspicion(NamedTuple):
    """A waiting document that may repeat another."""

    invoice_id: int
    other_id: int
    likeness: Likeness


def suspicions(
    waiting: Sequence[Head],
    heads: Iterable[Head],
    may_be_one_firm: SupplierResemblance,
    is_settled: Callable[[Head, Head], bool],
) -> Iterator[Suspicion]:
    """Each waiting document's likeliest doubles among the heads, without pairs that a person has settled."""
    blocks: dict[Hashable, list[Head]] = defaultdict(list)
    for head in sorted(heads, key=_day):
        for key in number_keys(head.number):
            blocks[key].append(head)
        for amount in set(head.amounts):
            blocks[amount, _origin(head), head.supplier].append(head)
            blocks[amount, _origin(head), None].append(head)
    origins = {key[1] for key in blocks if isinstance(key, tuple)}
    for head in waiting:
        near = {
            other
            for key in _keys_to_search(head, origins)
            if key in blocks
            for other in _neighbours(blocks[key], head)
            if other.id != head.id
        }
        found = [
            (abs(days_between(head, other)), Suspicion(head.id, other.id, alike))
            for other in near
            if (alike := likeness(head, other, may_be_one_firm)) and not is_settled(head, other)
        ]
        yield from (suspicion for _, suspicion in sorted(found)[:_SUSPECTS_SHOWN])


def _origin(head: Head) -> InvoiceSource | None:
    """Its source, or None for those that can repeat their own kind under another number."""
    if head.is_ledgers:
        return InvoiceSource.JOURNAL
    return head.source if head.number and head.source is not InvoiceSource.MANUAL else None


def _keys_to_search(head: Head, origins: set[InvoiceSource | None]) -> Iterator[Hashable]:
    yield from number_keys(head.number)
    for origin in origins - ({_origin(head)} - {None}):
        cents_off = (-1, 0, 1) if origin is InvoiceSource.JOURNAL else (0,)
        for amount in {amount + off for amount in head.amounts for off in cents_off}:
            yield amount, origin, head.supplier
            yield amount, origin, None


def _neighbours(block: Sequence[Head], head: Head) -> Sequence[Head]:
    if len(block) <= 2 * _NEIGHBOURS:
        return block
    middle = bisect_left(block, _day(head), key=_day)
    return block[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS]


def _day(head: Head) -> datetime.date:
    return head.date or datetime.date.min
