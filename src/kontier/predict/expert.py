"""Expert knowledge (Schulze and Dengel, section 3.3.3): which lines a person's rules fire on."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from xxhash import xxh3_64_hexdigest

from kontier.domain.accounts import current_account
from kontier.domain.knowledge import ExpertRule, Knowledge
from kontier.domain.lines import Line
from kontier.graph.topics import contains, phrase

_KEY_LENGTH = 10

AmountOf = Callable[[Line], Decimal | None]
"""Gives a line's amount in the ledger's currency, or None where that is unknown."""
AS_PRINTED: AmountOf = attrgetter("amount")


class ExpertRuleMatcher:
    """Finds the lines that an expert rule fires on, through indexes by supplier, area and word."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self._phrase = cache(phrase)
        self._by_topic: dict[str, set[int]] = {}

    def rows(self, rule: ExpertRule, amount_of: AmountOf = AS_PRINTED) -> list[int]:
        """The rows of the lines that meet all of a rule's conditions, in order."""
        matches = [self._rows_with_topic(self._phrase(topic)) for topic in rule.topics]
        if rule.supplier:
            matches.append(self._suppliers.get(self._phrase(rule.supplier), set()))
        if rule.area:
            matches.append(self._areas.get(self._phrase(rule.area), set()))
        rows = sorted(set.intersection(*sorted(matches, key=len)) if matches else range(len(self.lines)))
        if rule.min_amount is not None or rule.max_amount is not None:
            rows = [
                row for row in rows if _within(amount_of(self.lines[row]), rule.min_amount, rule.max_amount)
            ]
        if rule.valid_from or rule.valid_to:
            rows = [row for row in rows if _within(self.lines[row].date, rule.valid_from, rule.valid_to)]
        return rows

    @cached_property
    def _suppliers(self) -> Mapping[str, set[int]]:
        return self._rows_by_text(line.supplier for line in self.lines)

    @cached_property
    def _areas(self) -> Mapping[str, set[int]]:
        return self._rows_by_text(line.area for line in self.lines)

    @cached_property
    def _descriptions(self) -> Mapping[str, set[int]]:
        return self._rows_by_text(line.description for line in self.lines)

    @cached_property
    def _texts_by_word(self) -> Mapping[str, list[str]]:
        texts = defaultdict(list)
        for text in self._descriptions.keys() | self._suppliers.keys():
            for word in set(text.split()):
                texts[word].append(text)
        return texts

    def _rows_with_topic(self, topic: str) -> set[int]:
        if topic not in self._by_topic:
            no_texts: list[str] = []
            texts = min(
                (self._texts_by_word.get(word, no_texts) for word in topic.split()), key=len, default=no_texts
            )
            indexes = (self._descriptions, self._suppliers)
            self._by_topic[topic] = set().union(
                *(
                    rows_by_text.get(text, ())
                    for text in texts
                    if contains(text, topic)
                    for rows_by_text in indexes
                )
            )
        return self._by_topic[topic]

    def _rows_by_text(self, texts: Iterable[str]) -> Mapping[str, set[int]]:
        rows = defaultdict(set)
        for row, text in enumerate(texts):
            rows[self._phrase(text)].add(row)
        return rows


def active_rules(knowledge: Knowledge) -> list[ExpertRule]:
    """The expert rules whose accounts are all open."""
    return [
        rule
        for rule in knowledge.expert_rules
        if all(current_account(account, knowledge.chart) == account for account in rule.accounts)
    ]


def deciding_rules(
    rules: Iterable[ExpertRule], lines: Sequence[Line], amount_of: AmountOf = AS_PRINTED
) -> list[ExpertRule | None]:
    """The rule that decides each line: of those that fire, the one with most conditions, then the newest."""
    matcher = ExpertRuleMatcher(lines)
    winners: list[ExpertRule | None] = [None] * len(lines)
    for rule in sorted(rules, key=precedence):
        for row in matcher.rows(rule, amount_of):
            winners[row] = rule
    return winners


def precedence(rule: ExpertRule) -> tuple[int, int]:
    """Of two rules that fire on a line, the one with the greater value wins."""
    return count_conditions(rule), rule.id


def count_conditions(rule: ExpertRule) -> int:
    """How many conditions a rule has; a range counts once."""
    ranges = (rule.min_amount, rule.max_amount), (rule.valid_from, rule.valid_to)
    return (
        len(rule.topics)
        + bool(rule.supplier)
        + bool(rule.area)
        + sum(bounds != (None, None) for bounds in ranges)
    )


def normalised_conditions(rule: ExpertRule) -> Hashable:
    """A rule's conditions in a normal form, equal for rules that differ only in spelling or account."""
    texts = phrase(rule.supplier), phrase(rule.area), *sorted({*map(phrase, rule.topics)})
    return texts, rule.min_amount, rule.max_amount, rule.valid_from, rule.valid_to


def rule_hash(rule: ExpertRule) -> str:
    """A short hash of a rule's coding and conditions, which names a rule that has no id."""
    return xxh3_64_hexdigest(ascii((rule.account, normalised_conditions(rule), *rule.coding)).encode())[
        :_KEY_LENGTH
    ]


def _within(value: Any, low: Any, high: Any) -> bool:
    return value is not None and (low is None or value >= low) and (high is None or value <= high)
