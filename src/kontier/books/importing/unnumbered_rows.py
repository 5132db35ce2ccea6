"""Telling an overlap from a coincidence, for rows without an invoice number. Does no I/O.

Such a row may equal a stored one and still be new, as next month's rent does.
"""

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
    signature: Hashable
    account: str
    area: str
    file_id: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        """What two exports of the same row have in common, even after a change of account."""
        return self.supplier, self.date, self.signature


class NonOverlap(NamedTuple):
    """The ids of the rows that lie outside any overlap, and must not be compared."""

    new: set[int]
    stored: set[int]


def outside_overlap(
    new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow], *, numbers_overlap: bool
) -> NonOverlap:
    """The incoming and stored rows outside any overlap. `numbers_overlap`: the file repeats numbered rows."""
    outside = _outside_repeated_run(
        [row for row in new if not row.date], [row for row in stored if not row.date]
    )
    dated = [row for row in new if row.date]
    if not numbers_overlap and _is_coincidence(dated, [row for row in stored if row.date]):
        outside.new.update(row.id for row in dated)
    return outside


def _outside_repeated_run(new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow]) -> NonOverlap:
    """The undated rows outside the overlap. Their order is their time order, so an overlap is one run."""
    if not (new and stored):
        return NonOverlap(set(), set())
    codes: dict[object, int] = {}
    new_codes, stored_codes = (
        [codes.setdefault(row.key, len(codes)) for row in rows] for rows in (new, stored)
    )
    files = [list(run) for _, run in groupby(range(len(stored)), lambda index: stored[index].file_id)]
    overlap = repeated_run(new_codes, stored_codes, [range(run[0], run[-1] + 1) for run in files])
    return NonOverlap(
        {row.id for index, row in enumerate(new) if index not in overlap.new},
        {row.id for index, row in enumerate(stored) if index not in overlap.stored},
    )


def _is_coincidence(new: Sequence[UnnumberedRow], stored: Sequence[UnnumberedRow]) -> bool:
    """Whether equal rows are a coincidence: from the first on, the file skips as many as it repeats.

    Not counted are rows that a filter by supplier, account or area would leave out, or that were corrected.
    """
    unmatched, repeated, skipped = Counter(row.key for row in new), [], []
    for row in reversed(stored):
        if unmatched[row.key]:
            unmatched[row.key] -= 1
            repeated.append(row)
        else:
            skipped.append(row)
    if not (repeated and unmatched.total()):
        return False
    files, first_day = {row.file_id for row in repeated}, min(row.date for row in repeated if row.date)
    corrected = {key[:2] for key in +unmatched}
    suppliers, accounts = {row.supplier for row in new}, {row.account for row in new}
    areas = {row.area for row in new}
    missing = sum(
        row.file_id in files
        and row.id > repeated[-1].id
        and (row.date or first_day) >= first_day
        and (row.supplier, row.date) not in corrected
        and row.supplier in suppliers
        and (row.account in accounts or accounts == {""})
        and row.area in areas
        for row in skipped
    )
    return missing >= len(repeated)
