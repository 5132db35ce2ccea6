"""Finding the run of rows that two files share, for rows that only their order identifies.

Exact runs are found by string matching, and runs with corrected rows by aligning triples of consecutive rows.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

Rows = Sequence[Hashable]

_MIN_RUN_LENGTH = 3  # fewer rows agree by chance, unless one file ends as the other begins
_MIN_AGREEMENT = 0.7  # the share of a run's triples that must agree where rows were corrected


class RepeatedRun(NamedTuple):
    """The same rows, by their indexes in each file."""

    one: range
    other: range


def repeated_run(one: Rows, other: Rows) -> RepeatedRun:
    """The longest run in which a file ends as the other begins, or lies within it, or is it in any order."""
    if Counter(one) == Counter(other):
        return RepeatedRun(range(len(one)), range(len(other)))
    turned = [RepeatedRun(run.other, run.one) for run in _exact_runs(other, one)]
    runs = [*_exact_runs(one, other), *turned, *_approximate_runs(one, other)]
    return max(runs, key=lambda run: len(run.one))


def _exact_runs(one: Rows, other: Rows) -> Iterator[RepeatedRun]:
    """The runs where one file begins as the other ends, or lies within it."""
    lengths = _matched_lengths(one, other)
    yield RepeatedRun(range(lengths[-1]), range(len(other) - lengths[-1], len(other)))
    if len(one) >= _MIN_RUN_LENGTH and len(one) in lengths:
        end = lengths.index(len(one))
        yield RepeatedRun(range(len(one)), range(end - len(one), end))


def _approximate_runs(one: Rows, other: Rows) -> Iterator[RepeatedRun]:
    """The run that two files share although some rows were corrected.

    The two are aligned at the median offset of their common triples, and must then mostly agree until one
    ends.
    """
    other_triples, one_triples = _triples(other), _triples(one)
    counts = Counter(other_triples)
    unique_positions = {triple: index for index, triple in enumerate(other_triples) if counts[triple] == 1}
    pairs = [
        (index, unique_positions[triple])
        for index, triple in enumerate(one_triples)
        if triple in unique_positions
    ]
    if len(pairs) < _MIN_RUN_LENGTH:
        return
    shift = median_low(other_index - one_index for one_index, other_index in pairs)
    pairs = [pair for pair in pairs if abs(pair[1] - pair[0] - shift) <= len(pairs) // 10]
    first, last = pairs[0], pairs[-1]
    before, after = min(first), min(len(one) - last[0], len(other) - last[1])
    run = RepeatedRun(*(range(start - before, end + after) for start, end in zip(first, last, strict=True)))
    one_counts, other_counts = (
        Counter(triples[part.start : part.stop - 2])
        for triples, part in zip((one_triples, other_triples), run, strict=True)
    )
    in_place = len(pairs) >= _MIN_AGREEMENT * sum(index in run.other for index in unique_positions.values())
    if in_place and (one_counts & other_counts).total() >= _MIN_AGREEMENT * max(
        one_counts.total(), other_counts.total()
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
