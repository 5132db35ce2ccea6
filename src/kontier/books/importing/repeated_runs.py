"""Where a file repeats stored rows that have nothing but their order to tell them apart. Does no I/O."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

Rows = Sequence[Hashable]

_TELLING = 3  # fewer rows in a row agree by chance
_AGREEING = 0.7  # of a stretch's triples, where rows were corrected between two exports


class RepeatedRun(NamedTuple):
    """The same rows, by their indexes in the file and among the stored ones."""

    new: range
    stored: range


def repeated_run(new: Rows, stored: Rows, exports: Sequence[range]) -> RepeatedRun:
    """The longest stretch that an overlap explains. `exports` are the stored rows of each earlier file."""
    found = [RepeatedRun(range(0), range(0)), *_exact(new, stored), *_edited(new, stored)]
    for export in exports:
        found += _whole(new, stored[export.start : export.stop], export)
    return max(found, key=lambda each: len(each.new))


def _exact(new: Rows, stored: Rows) -> Iterator[RepeatedRun]:
    """The file continues the stored rows, lies within them, or leads up to them."""
    lengths = _matched_lengths(new, stored)
    yield RepeatedRun(range(lengths[-1]), range(len(stored) - lengths[-1], len(stored)))
    if len(new) >= _TELLING and len(new) in lengths:
        end = lengths.index(len(new))
        yield RepeatedRun(range(len(new)), range(end - len(new), end))
    if (length := _matched_lengths(stored, new)[-1]) >= _TELLING:
        yield RepeatedRun(range(len(new) - length, len(new)), range(length))


def _whole(new: Rows, rows: Rows, export: range) -> Iterator[RepeatedRun]:
    """The file is an earlier export sorted another way, or holds all of it."""
    if len(new) == len(rows) and Counter(new) == Counter(rows):
        yield RepeatedRun(range(len(new)), export)
    elif _TELLING <= len(rows) < len(new) and len(rows) in (lengths := _matched_lengths(rows, new)):
        end = lengths.index(len(rows))
        yield RepeatedRun(range(end - len(rows), end), export)


def _edited(new: Rows, stored: Rows) -> Iterator[RepeatedRun]:
    """Laid side by side where most triples agree, the two say nearly the same until one of them ends."""
    ours, theirs = _triples(stored), _triples(new)
    counts = Counter(ours)
    places = {triple: at for at, triple in enumerate(ours) if counts[triple] == 1}
    pairs = [(at, places[triple]) for at, triple in enumerate(theirs) if triple in places]
    if len(pairs) < _TELLING:
        return
    shift = median_low(there - here for here, there in pairs)
    pairs = [(here, there) for here, there in pairs if abs(there - here - shift) <= len(pairs) // 10]
    first, last = pairs[0], pairs[-1]
    before, after = min(first), min(len(new) - last[0], len(stored) - last[1])
    found = RepeatedRun(*(range(start - before, end + after) for start, end in zip(first, last, strict=True)))
    here, there = (
        Counter(each[part.start : part.stop - 2]) for each, part in zip((theirs, ours), found, strict=True)
    )
    in_place = len(pairs) >= _AGREEING * sum(at in found.stored for at in places.values())
    if in_place and (here & there).total() >= _AGREEING * max(here.total(), there.total()):
        yield found


def _triples(rows: Rows) -> list[Hashable]:
    return list(zip(rows, rows[1:], rows[2:], strict=False))


def _matched_lengths(pattern: Rows, text: Rows) -> list[int]:
    """For each beginning of the text, how much of the pattern's beginning it ends in (Knuth-Morris-Pratt)."""
    joined = [*pattern, object(), *text]
    lengths = [0] * len(joined)
    for at in range(1, len(joined)):
        length = lengths[at - 1]
        while length and joined[at] != joined[length]:
            length = lengths[length - 1]
        lengths[at] = length + (joined[at] == joined[length])
    return lengths[len(pattern) :]
