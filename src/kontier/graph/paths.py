"""The paths that start at a line, declared once. Learning sees them as codes, and people as RDF."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from kontier.domain.knowledge import TopicChoice, TopicKind
from kontier.domain.lines import Line
from kontier.domain.suggestions import Condition, Enrichment, Path
from kontier.graph.codes import Array, concatenated_ranges, distinct, encode
from kontier.graph.topics import TopicOccurrences, normalise, recognise_topics

_BAND_EDGES = [0, *(step * 10**power for power in range(13) for step in (1, 2, 5))]
_BANDS = [f"{low}..{high}" for low, high in zip(_BAND_EDGES, [*_BAND_EDGES[1:], ""], strict=True)]
_DIGITS = re.compile(r"[0-9]+")


def _number(value: Decimal | None) -> str:
    return "" if value is None else f"{value.normalize():f}" if value else "0"


def _band(amount: Decimal | None) -> str:
    """The size of an amount, whatever its sign: 1..2, 2..5, 5..10, and so on."""
    return "" if amount is None else _BANDS[bisect_right(_BAND_EDGES, abs(int(amount))) - 1]


def _pattern(text: str) -> str:
    return _DIGITS.sub("#", text)


# A value path reads a field of the line, or the values of another path, and turns that into normalised text.
VALUE_PATHS: dict[Path, tuple[str | Path, Callable[[Any], str]]] = {
    Path.SUPPLIER: ("supplier", normalise),
    Path.AREA: ("area", normalise),
    Path.TEXT: ("description", normalise),
    Path.PATTERN: (Path.TEXT, _pattern),
    Path.AMOUNT: ("amount", _number),
    Path.BAND: ("amount", _band),
    Path.VAT_RATE: ("vat_rate", _number),
    Path.ARTICLE: ("article", normalise),
    Path.QUANTITY: ("quantity", _number),
    Path.PAYMENT_METHOD: ("payment_method", normalise),
    Path.ACCOUNT_HINT: ("account_hint", normalise),
}

# A topic path goes on from a value to its topics.
TOPIC_PATHS: dict[Path, tuple[Path, TopicKind]] = {
    Path.TOPIC: (Path.TEXT, TopicKind.DESCRIPTION),
    Path.ISSUER_TOPIC: (Path.SUPPLIER, TopicKind.ISSUER),
    Path.AREA_TOPIC: (Path.AREA, TopicKind.ISSUER),
}

_OMITTED_PATHS = {
    Enrichment.NONE: set(TOPIC_PATHS),
    Enrichment.ISSUER: {Path.TOPIC, Path.AREA_TOPIC},
    Enrichment.DESCRIPTION: {Path.ISSUER_TOPIC, Path.AREA_TOPIC},
    Enrichment.FULL: set(),
}


@dataclass(frozen=True, slots=True)
class PathValues:
    """One path's value on each line: `names[places[row]]`. A line without a value has the code 0."""

    names: list[str]
    places: Array
    codes: Array


@dataclass(frozen=True, slots=True)
class TopicEdges:
    """Which lines have which of a path's topics, in order of line. `entries` index `topics`."""

    rows: Array
    entries: Array
    topics: TopicOccurrences

    @property
    def codes(self) -> Array:
        return np.take(self.topics.codes, self.entries)


class ColumnarGraph:
    """The graph of some lines, stored as one column per path.

    Each distinct value is normalised and tokenised only once.
    """

    def __init__(
        self, lines: Sequence[Line], choices: Sequence[TopicChoice] = (), enrich: Enrichment = Enrichment.FULL
    ) -> None:
        self.lines = lines
        self.values: dict[Path, PathValues] = {}
        self.topics: dict[Path, TopicOccurrences] = {}
        for path, (source, to_text) in VALUE_PATHS.items():
            raw, places = self._read(source)
            names = list(map(to_text, raw))
            codes = encode(names) * np.fromiter(map(bool, names), np.uint64, len(names))
            self.values[path] = PathValues(names, places, codes[places])
        for path, (value_path, kind) in TOPIC_PATHS.items():
            texts = [] if path in _OMITTED_PATHS[enrich] else self.values[value_path].names
            self.topics[path] = recognise_topics(texts, kind, choices)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def days(self) -> Array:
        """Each line's date as a day number, or 0."""
        return np.array([line.date.toordinal() if line.date else 0 for line in self.lines], np.int32)

    @cached_property
    def amounts(self) -> Array:
        """Each line's amount, or NaN."""
        values = self.values[Path.AMOUNT]
        return np.array([float(name or "nan") for name in values.names], np.float32)[values.places]

    def edges(self, path: Path, single_words: bool = False) -> TopicEdges:
        """The lines' topics along a topic path."""
        topics, values = self.topics[path], self.values[TOPIC_PATHS[path][0]]
        entries = np.flatnonzero(topics.sizes == 1) if single_words else np.arange(len(topics.sizes))
        counts = np.bincount(topics.texts[entries], minlength=len(values.names))
        lengths = counts[values.places]
        chosen = concatenated_ranges((np.cumsum(counts) - counts)[values.places], lengths)
        return TopicEdges(np.repeat(np.arange(len(self), dtype=np.int32), lengths), entries[chosen], topics)

    def condition(self, path: Path, row: int, entry: int) -> Condition:
        """What a line has at the end of a path. `entry` picks among its topics."""
        if path in TOPIC_PATHS:
            return Condition(path, self.topics[path].name(entry))
        values = self.values[path]
        return Condition(path, values.names[values.places[row]])

    def _read(self, source: str | Path) -> tuple[list[Any], Array]:
        """The distinct values of a field or path, and each line's index among them."""
        if isinstance(source, Path):
            return self.values[source].names, self.values[source].places
        return distinct(list(map(attrgetter(source), self.lines)))
