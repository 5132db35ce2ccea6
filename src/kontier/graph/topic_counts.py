"""The recognised topics with their counts (see `topics`), and searching them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kontier.domain.knowledge import Topic, TopicChoice, TopicKind
from kontier.graph.codes import Array, run_starts
from kontier.graph.topics import (
    LONGEST_TOPIC,
    TopicOccurrences,
    normalise,
    phrase,
    phrase_codes,
    recognise_topics,
)


class TopicCounts:
    """One set of topics, each with the number of lines that have it. Those that a person chose come last."""

    def __init__(self, texts: Iterable[str], kind: TopicKind, choices: Sequence[TopicChoice]) -> None:
        self.kind = kind
        self._choices = [choice for choice in choices if choice.kind is kind]
        repeats = Counter(texts)
        normalised, weights = (
            list(map(normalise, repeats)),
            np.fromiter(repeats.values(), np.int64, len(repeats)),
        )
        self._topics = recognise_topics(normalised, kind, self._choices)
        codes, entries, lines = _count(self._topics, weights)
        chosen = phrase_codes([choice.text for choice in self._choices])
        not_chosen = ~np.isin(codes, chosen)
        self._entries, self.lines = entries[not_chosen], lines[not_chosen]
        if any(choice.blocked for choice in self._choices):  # a blocked topic shows what it would connect
            added = [choice for choice in self._choices if not choice.blocked]
            codes, _, lines = _count(recognise_topics(normalised, kind, added), weights)
        self.lines = np.append(
            self.lines, np.array([lines[codes == code].sum() for code in chosen], np.int64)
        )

    def find(self, text: str, min_lines: int, chosen: bool) -> Array:
        """The indices of the topics that contain the text's words.

        Topics that a person added or blocked need no lines at all. With `chosen`, only they are returned.
        """
        recognised = len(self._entries)
        kept = np.append(
            (self.lines[:recognised] >= min_lines) & (not chosen), np.ones(len(self._choices), bool)
        )
        for word in search_words(text):
            kept[:recognised] &= entries_containing(self._topics, self._entries, word)
            kept[recognised:] &= np.array([word in choice.text for choice in self._choices], bool)
        return np.flatnonzero(kept)

    def topic(self, place: int) -> Topic:
        """The topic at an index that `find` returned."""
        lines = int(self.lines[place])
        if place < len(self._entries):
            return Topic(self.kind, self._topics.name(self._entries[place]), lines)
        choice = self._choices[place - len(self._entries)]
        return Topic(self.kind, choice.text, lines, not choice.blocked, choice.blocked)


def search_words(text: str) -> set[str]:
    """The normalised words of a search text."""
    return set(phrase(text).split() or text.split())


def entries_containing(topics: TopicOccurrences, entries: Array, part: str) -> Array:
    """Mark the entries in which some word contains `part`."""
    tokens = np.array([part in word for word in topics.words], bool)[topics.tokens]
    starts, sizes = topics.starts[entries], topics.sizes[entries]
    return np.asarray(
        np.any([tokens[starts + np.minimum(step, sizes - 1)] for step in range(LONGEST_TOPIC)], axis=0)
    )


def _count(topics: TopicOccurrences, weights: Array) -> tuple[Array, Array, Array]:
    """Each distinct topic's code, first entry and lines, in order of entry. A text counts once per topic."""
    order = np.argsort(topics.codes, kind="stable")
    codes, texts = topics.codes[order], topics.texts[order]
    starts = run_starts(codes)
    first_in_text = np.zeros(len(order), bool)
    first_in_text[starts] = first_in_text[run_starts(texts)] = True
    lines = np.add.reduceat(weights[texts] * first_in_text, starts)
    by_entry = np.argsort(order[starts])
    return codes[starts][by_entry], order[starts][by_entry], lines[by_entry]
