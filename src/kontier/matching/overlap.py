"""Whether two exports overlap, for rows without an invoice number.

Such a row may equal another file's and still be new, as next month's rent or a second taxi fare is. So equal
rows are matched only as part of an overlap, which is proved, doubtful or absent for the two files as a whole.
"""

import datetime
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from kontier.matching.repeated_runs import repeated_run

_PROVING_DATED_ROWS = 2
_PROVING_UNDATED_ROWS = 20  # standing orders come in the same order every month, but seldom so many


class Row(NamedTuple):
    """A row or journal entry without a number. Ids rise in the order of its file.

    `signature` is what two exports of it share even after a change of account, such as text and amount.
    """

    id: int
    file_id: int
    supplier: int
    date: datetime.date | None
    signature: Hashable
    account: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        """What equal rows have in common."""
        return self.supplier, self.date, self.signature


class Overlap(NamedTuple):
    """The equal rows of two files, as pairs of ids. The file with the lower id comes first."""

    files: tuple[int, int]
    pairs: list[tuple[int, int]]
    proved: bool


def overlaps(
    rows: Iterable[Row], verdicts: Mapping[tuple[int, int], bool], file_id: int = 0
) -> Iterator[Overlap]:
    """The proved and doubtful overlaps among files, or those of one file, given the unnumbered rows.

    `verdicts` say for pairs of file ids, the lower first, whether the two overlap.
    """
    by_file: dict[int, list[Row]] = defaultdict(list)
    files_by_key: dict[Hashable, set[int]] = defaultdict(set)
    for row in sorted(rows, key=lambda row: row.id):
        by_file[row.file_id].append(row)
        files_by_key[row.key].add(row.file_id)
    sharing = {frozenset(files) for files in files_by_key.values()}
    for files in sorted({pair for ids in sharing for pair in combinations(sorted(ids), 2)}):
        if (verdict := verdicts.get(files)) is False or file_id not in (0, *files):
            continue
        one, other = by_file[files[0]], by_file[files[1]]
        for pairs, proved in (_dated_overlap(one, other), _undated_overlap(one, other)):
            if pairs:
                ids = [(first.id, second.id) for first, second in pairs]
                yield Overlap(files, ids, proved or bool(verdict))


def _dated_overlap(one: Sequence[Row], other: Sequence[Row]) -> tuple[list[tuple[Row, Row]], bool]:
    """Equal rows of a day prove an overlap if there are several, and a file has few others in their days."""
    one, other = ([row for row in rows if row.date] for rows in (one, other))
    pairs = _equal_rows(one, other)
    if len({first.key for first, _ in pairs}) < _PROVING_DATED_ROWS:
        return pairs, False
    days = [first.date for first, _ in pairs if first.date]
    first_day, last_day = min(days), max(days)
    in_those_days = (
        sum(first_day <= (row.date or first_day) <= last_day for row in rows) for rows in (one, other)
    )
    # Exports of different accounts or areas hold the halves of a split, which differ in nothing else.
    same_account = sum(
        first.account == second.account or not (first.account and second.account) for first, second in pairs
    )
    return pairs, 2 * same_account > min(in_those_days)


def _undated_overlap(one: Sequence[Row], other: Sequence[Row]) -> tuple[list[tuple[Row, Row]], bool]:
    """Without dates the order is the time, so an overlap is one run of rows. Only a long one proves it."""
    one, other = ([row for row in rows if not row.date] for rows in (one, other))
    if not (one and other):
        return [], False
    codes: dict[object, int] = {}
    run = repeated_run(*([codes.setdefault(row.key, len(codes)) for row in rows] for rows in (one, other)))
    pairs = _equal_rows([one[index] for index in run.one], [other[index] for index in run.other])
    return pairs, len({first.key for first, _ in pairs}) >= _PROVING_UNDATED_ROWS


def _equal_rows(one: Sequence[Row], other: Sequence[Row]) -> list[tuple[Row, Row]]:
    """Equal rows paired one to one in their order, those on the same account first."""
    pairs: list[tuple[Row, Row]] = []
    for by_account in (True, False):
        waiting: dict[Hashable, list[Row]] = defaultdict(list)
        for row in reversed(other):
            waiting[row.key, by_account and row.account].append(row)
        found = [
            (row, stack.pop()) for row in one if (stack := waiting.get((row.key, by_account and row.account)))
        ]
        paired = {row.id for pair in found for row in pair}
        one, other = ([row for row in rows if row.id not in paired] for rows in (one, other))
        pairs += found
    return pairs
