"""Rows without an invoice number that equal stored ones by chance, as next month's rent does. Does no I/O."""

import datetime
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from kontier.books.importing.repeated_runs import repeated_run


class UnnumberedRow(NamedTuple):
    """A line or journal entry without a number. Ids rise in the order of arrival."""

    id: int
    supplier: int
    date: datetime.date | None
    looks: Hashable
    account: str
    area: str
    file_id: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        """What two exports of the same row have in common, even after a change of account."""
        return self.supplier, self.date, self.looks


class NonOverlap(NamedTuple):
    """The ids of the rows that lie outside any overlap, and must not be compared."""

    new: set[int]
    stored: set[int]


def outside_overlap(
    new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow], *, numbers_overlap: bool
) -> NonOverlap:
    """Tell a file's rows from the stored ones. `numbers_overlap` says that it repeats numbered ones."""
    apart = _by_order([each for each in new if not each.date], [each for each in stored if not each.date])
    dated = [each for each in new if each.date]
    if not numbers_overlap and _is_chance(dated, [each for each in stored if each.date]):
        apart.new.update(each.id for each in dated)
    return apart


def _by_order(new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow]) -> NonOverlap:
    """Without dates row order is time order, so an overlap is a stretch of rows."""
    if not (new and stored):
        return NonOverlap(set(), set())
    codes: dict[object, int] = {}
    theirs, ours = ([codes.setdefault(each.key, len(codes)) for each in rows] for rows in (new, stored))
    files = [list(run) for _, run in groupby(range(len(stored)), lambda at: stored[at].file_id)]
    found = repeated_run(theirs, ours, [range(run[0], run[-1] + 1) for run in files])
    return NonOverlap(
        {each.id for at, each in enumerate(new) if at not in found.new},
        {each.id for at, each in enumerate(stored) if at not in found.stored},
    )


def _is_chance(new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow]) -> bool:
    """Whether the file skips as many stored rows as it repeats, from the first one that it repeats.

    Not counted are rows that a filter by supplier, account or area would leave out, or that were corrected.
    """
    rest, repeated, skipped = Counter(each.key for each in new), [], []
    for each in reversed(stored):
        if rest[each.key]:
            rest[each.key] -= 1
            repeated.append(each)
        else:
            skipped.append(each)
    if not (repeated and rest.total()):
        return False
    files, first_day = {each.file_id for each in repeated}, min(each.date for each in repeated if each.date)
    corrected = {key[:2] for key in +rest}
    suppliers, accounts = {each.supplier for each in new}, {each.account for each in new}
    areas = {each.area for each in new}
    missing = sum(
        each.file_id in files
        and each.id > repeated[-1].id
        and (each.date or first_day) >= first_day
        and (each.supplier, each.date) not in corrected
        and each.supplier in suppliers
        and (each.account in accounts or accounts == {""})
        and each.area in areas
        for each in skipped
    )
    return missing >= len(repeated)
