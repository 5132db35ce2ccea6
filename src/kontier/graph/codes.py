"""Values as 64-bit codes, so that whole columns can be joined and counted at once."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Array = NDArray[Any]
HashableT = TypeVar("HashableT", bound=Hashable)

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def encode(texts: Collection[str]) -> Array:
    """The code of each text. It is the same on every machine and in every run."""
    raw = (text.encode(errors="replace") for text in texts)
    return np.fromiter(map(xxh3_64_intdigest, raw), np.uint64, len(texts))


def combine_codes(first: Array, second: Array | np.uint64) -> Array:
    """The code of each ordered pair."""
    mixed = first * _HASH_MULTIPLIER
    mixed ^= mixed >> np.uint64(29)
    mixed += second
    mixed *= _HASH_MULTIPLIER
    return mixed


def distinct(values: Sequence[HashableT]) -> tuple[list[HashableT], Array]:
    """The distinct values in order of appearance, and where each value stands among them."""
    unique = list(dict.fromkeys(values))
    places = dict(zip(unique, range(len(unique)), strict=True))
    return unique, np.fromiter(map(places.__getitem__, values), np.int32, len(values))


def stable_order(codes: Array) -> Array:
    """What a stable `argsort` gives, several times as fast.

    Each code's last bits give way to its place. Sorting those numbers leaves next to nothing out of order.
    """
    last_bits = np.uint64((1 << len(codes).bit_length()) - 1)
    keys = codes & ~last_bits
    keys |= np.arange(len(codes), dtype=np.uint64)
    keys.sort()
    keys &= last_bits
    order = keys.view(np.int64)
    return np.asarray(order[np.argsort(codes[order], kind="stable")])


def sorted_distinct(codes: Array) -> tuple[Array, Array]:
    """The distinct codes in ascending order, and where each code stands among them."""
    order = stable_order(codes)
    ordered = codes[order]
    starts = run_starts(ordered)
    places = np.empty(len(codes), np.int32)
    places[order] = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(starts, append=len(codes)))
    return ordered[starts], places


def concatenated_ranges(starts: Array, lengths: Array) -> Array:
    """The ranges start, ..., start + length - 1, one after the other."""
    ends = np.cumsum(lengths)
    joined: Array = np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths)
    return joined


def run_starts(groups: Array) -> Array:
    """Where each run of equal values starts."""
    changes = np.ones(len(groups), bool)
    changes[1:] = groups[1:] != groups[:-1]
    return np.flatnonzero(changes)


def ranks_in_runs(groups: Array) -> Array:
    """Each entry's place, from 0, within its run of equal values."""
    starts = run_starts(groups)
    places: Array = np.arange(len(groups)) - np.repeat(starts, np.diff(starts, append=len(groups)))
    return places
