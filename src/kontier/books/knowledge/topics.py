"""The words and phrases that connect lines."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from kontier.books.paging import window
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.choices import one_of
from kontier.domain.knowledge import Topic, TopicChoice, TopicKind
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.stored import Page
from kontier.graph.topic_counts import TopicCounts
from kontier.graph.topics import phrase
from kontier.store import knowledge
from kontier.store.database import Store
from kontier.store.state import version

_MOST_CHARACTERS = 200


class Topics:
    """Topics of descriptions and of suppliers' names are two sets, which are kept apart."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts: VersionedCache[Sequence[TopicCounts]] = VersionedCache()

    def list(
        self,
        text: str = "",
        kind: TopicKind | str | None = None,
        min_lines: int = 1,
        *,
        chosen: bool = False,
        offset: int = 0,
        limit: int | None = 100,
    ) -> Page[Topic]:
        """The topics of the booked lines, the most frequent first.

        Args:
            text: Each of its words must be part of the topic.
            kind: Only `description` or only `issuer` topics.
            min_lines: How many lines must have a topic that nobody added or blocked.
            chosen: Only the topics that were added or blocked.
            offset: How many to pass over.
            limit: How many to give at most.
        """
        with self._store.reading() as connection:
            sets = self._counts.get(version(connection), lambda: _count(connection))
        sets = [each for each in sets if not kind or each.kind is _kind(kind)]
        found = [each.find(text, min_lines, chosen) for each in sets]
        owners, places = np.repeat(np.arange(len(sets)), list(map(len, found))), np.concatenate(found)
        lines = np.concatenate([each.lines[kept] for each, kept in zip(sets, found, strict=True)])
        shown = np.argsort(-lines, kind="stable")[window(offset, limit)]
        return Page(tuple(sets[owners[at]].topic(places[at]) for at in shown), len(places), offset)

    def block(self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION) -> TopicChoice:
        """Stop using a topic as evidence. A blocked word also drops out of every phrase."""
        return self._choose(TopicChoice(_kind(kind), _spelled(text), blocked=True))

    def add(self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION) -> TopicChoice:
        """Make a topic of a word or phrase that the quality criteria would pass over."""
        return self._choose(TopicChoice(_kind(kind), _spelled(text), blocked=False))

    def undo(self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION) -> TopicChoice:
        """Take back the adding or blocking of a topic."""
        with self._store.writing() as connection:
            for choice in knowledge.topic_choices(connection):
                if (choice.kind, choice.text) == (_kind(kind), phrase(text)):
                    knowledge.drop_choice(connection, choice)
                    return choice
            raise NotFoundError(
                f'The {kind} topic "{text}" was neither added nor blocked.',
                "`kontier topics list --chosen` shows those that were.",
            )

    def _choose(self, choice: TopicChoice) -> TopicChoice:
        with self._store.writing() as connection:
            knowledge.put_choice(connection, choice)
        return choice


def _count(connection: Connection) -> Sequence[TopicCounts]:
    choices = knowledge.topic_choices(connection)
    return [TopicCounts(knowledge.taught_texts(connection, kind), kind, choices) for kind in TopicKind]


def _kind(kind: TopicKind | str) -> TopicKind:
    return one_of(TopicKind, kind, "kind of topic")


def _spelled(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        raise InputError(
            f"A topic has at most {_MOST_CHARACTERS} characters.", "Give a word or a short phrase."
        )
    if not (spelled := phrase(text)):
        raise InputError(f'"{text}" has no letters or digits.', "Give a word or a short phrase.")
    return spelled
