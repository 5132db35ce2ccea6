"""Finding the run of stored rows that a file repeats, for rows that only their order identifies.

Exact runs are found by string matching, and runs with corrected rows by aligning triples of consecutive rows.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

Rows = Sequence[Hashable]

_MIN_RUN_LENGTH = 3  # fewer rows in a row agree by chance
_MIN_AGREEMENT = (
    0.7  # the share of a run's triples that must agree where rows were corrected between two exports
)


class RepeatedRun(NamedTuple):
    """The same rows, by their indexes in the file and among the stored ones."""

    new: range
    stored: range


def repeated_run(new: Rows, stored: Rows, exports: Sequence[range]) -> RepeatedRun:
    """The longest run that the file shares with the stored rows. `exports` are each earlier file's rows."""
    runs = [RepeatedRun(range(0), range(0)), *_exact_runs(new, stored), *_approximate_runs(new, stored)]
    for export in exports:
        runs += _whole_export_runs(new, stored[export.start : export.stop], export)
    return max(runs, key=lambda run: len(run.new))


def _exact_runs(new: Rows, stored: Rows) -> Iterator[RepeatedRun]:
    """The runs where the file overlaps the stored rows' end or start, or lies within them."""
    lengths = _matched_lengths(new, stored)
    yield RepeatedRun(range(lengths[-1]), range(len(stored) - lengths[-1], len(stored)))
    if len(new) >= _MIN_RUN_LENGTH and len(new) in lengths:
        end = lengths.index(len(new))
        yield RepeatedRun(range(len(new)), range(end - len(new), end))
    if (length := _matched_lengths(stored, new)[-1]) >= _MIN_RUN_LENGTH:
        yield RepeatedRun(range(len(new) - length, len(new)), range(length))


def _whole_export_runs(new: Rows, rows: Rows, export: range) -> Iterator[RepeatedRun]:
    """The run where the file is an earlier export in another order, or contains all of it."""
    if len(new) == len(rows) and Counter(new) == Counter(rows):
        yield RepeatedRun(range(len(new)), export)
    elif _MIN_RUN_LENGTH <= len(rows) < len(new) and len(rows) in (lengths := _matched_lengths(rows, new)):
        end = lengths.index(len(rows))
        yield RepeatedRun(range(end - len(rows), end), export)


def _approximate_runs(new: Rows, stored: Rows) -> Iterator[RepeatedRun]:
    """The run that the file shares with the stored rows although some rows were corrected.

    The two are aligned at the median offset of their common triples, and must then mostly agree until one
    ends.
    """
    stored_triples, new_triples = _triples(stored), _triples(new)
    counts = Counter(stored_triples)
    unique_positions = {triple: index for index, triple in enumerate(stored_triples) if counts[triple] == 1}
    pairs = [
        (index, unique_positions[triple])
        for index, triple in enumerate(new_triples)
        if triple in unique_positions
    ]
    if len(pairs) < _MIN_RUN_LENGTH:
        return
    shift = median_low(stored_index - new_index for new_index, stored_index in pairs)
    pairs = [pair for pair in pairs if abs(pair[1] - pair[0] - shift) <= len(pairs) // 10]
    first, last = pairs[0], pairs[-1]
    before, after = min(first), min(len(new) - last[0], len(stored) - last[1])
    run = RepeatedRun(*(range(start - before, end + after) for start, end in zip(first, last, strict=True)))
    new_counts, stored_counts = (
        Counter(triples[part.start : part.stop - 2])
        for triples, part in zip((new_triples, stored_triples), run, strict=True)
    )
    in_place = len(pairs) >= _MIN_AGREEMENT * sum(index in run.stored for index in unique_positions.values())
    if in_place and (new_counts & stored_counts).total() >= _MIN_AGREEMENT * max(
        new_counts.total(), stored_counts.total()
    ):
        yield run


def _triples(rows: Rows) -> list[Hashable]:
    return list(zip(rows, rows[1:], rows[2:], strict=False))


def _matched_lengths(pattern: Rows, text: Rows) -> list[int]:
    """For each beginning of the text, how much of the pattern's beginning it ends in (Knuth-Morris-Pratt)."""
    joined = [*pattern, object(), *text]
    lengths = [0] * len(joined)
    for index in range(1, len(joined)):
        length = lengths[index - 1]
        while length and joined[index] != joined[length]:
            length = lengths[length - 1]
        lengths[index] = length + (joined[index] == joined[length])
    return lengths[len(pattern) :]
