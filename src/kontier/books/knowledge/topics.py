"""The words and phrases that connect lines."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from kontier.books.changes import Change, RuleState
from kontier.books.paging import page_slice
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.choices import one_of
from kontier.domain.knowledge import Topic, TopicChoice, TopicKind
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.review import Action
from kontier.domain.stored import Page
from kontier.graph.topic_counts import TopicCounts
from kontier.graph.topics import phrase
from kontier.i18n.messages import Message
from kontier.store import knowledge
from kontier.store.database import Store
from kontier.store.state import version

_MAX_CHARACTERS = 200


class Topics:
    """The topics of the booked lines. Descriptions and suppliers' names each have their own set."""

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
            topic_sets = self._counts.get(version(connection), lambda: _count_topics(connection))
        topic_sets = [counts for counts in topic_sets if not kind or counts.kind is _parse_kind(kind)]
        matches = [counts.find(text, min_lines, chosen) for counts in topic_sets]
        set_indexes, topic_indexes = (
            np.repeat(np.arange(len(topic_sets)), list(map(len, matches))),
            np.concatenate(matches),
        )
        line_counts = np.concatenate(
            [counts.lines[indexes] for counts, indexes in zip(topic_sets, matches, strict=True)]
        )
        page = np.argsort(-line_counts, kind="stable")[page_slice(offset, limit)]
        return Page(
            tuple(topic_sets[set_indexes[index]].topic(topic_indexes[index]) for index in page),
            len(topic_indexes),
            offset,
        )

    def block(
        self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION, *, user: str = ""
    ) -> TopicChoice:
        """Stop using a topic as evidence. A blocked word also drops out of every phrase."""
        return self._store_choice(TopicChoice(_parse_kind(kind), _normalize_topic(text), blocked=True), user)

    def add(self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION, *, user: str = "") -> TopicChoice:
        """Make a topic of a word or phrase that the quality criteria would pass over."""
        return self._store_choice(TopicChoice(_parse_kind(kind), _normalize_topic(text), blocked=False), user)

    def undo(
        self, text: str, kind: TopicKind | str = TopicKind.DESCRIPTION, *, user: str = ""
    ) -> TopicChoice:
        """Take back the adding or blocking of a topic."""
        with self._store.writing() as connection:
            for choice in knowledge.topic_choices(connection):
                if (choice.kind, choice.text) == (_parse_kind(kind), phrase(text)):
                    change = Change(connection, Action.TOPIC)
                    knowledge.drop_choice(connection, choice)
                    change.record(Message("topic.was_reset", text=choice.text), user)
                    return choice
            raise NotFoundError("topic.not_chosen", kind=_parse_kind(kind), text=text)

    def _store_choice(self, choice: TopicChoice, user: str) -> TopicChoice:
        with self._store.writing() as connection:
            change = Change(connection, Action.TOPIC)
            knowledge.put_choice(connection, choice)
            what = Message("topic.was_blocked" if choice.blocked else "topic.was_added", text=choice.text)
            change.record(what, user, _rules_that_stay(connection, choice))
        return choice


def _rules_that_stay(connection: Connection, choice: TopicChoice) -> list[Message]:
    """Blocking a topic does not stop the expert rules that ask for it."""
    state = RuleState(connection)
    ids = [
        key for key in state.active if choice.blocked and choice.text in map(phrase, state.rules[key].topics)
    ]
    return [Message("topic.rules_stay", count=len(ids), rules=state.named(ids))] if ids else []


def _count_topics(connection: Connection) -> Sequence[TopicCounts]:
    choices = knowledge.topic_choices(connection)
    return [TopicCounts(knowledge.training_texts(connection, kind), kind, choices) for kind in TopicKind]


def _parse_kind(kind: TopicKind | str) -> TopicKind:
    return one_of(TopicKind, kind)


def _normalize_topic(text: str) -> str:
    if len(text) > _MAX_CHARACTERS:
        raise InputError("topic.too_long", maximum=_MAX_CHARACTERS)
    if not (normalized := phrase(text)):
        raise InputError("topic.blank", text=text)
    return normalized
