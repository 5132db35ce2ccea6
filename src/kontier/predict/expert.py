"""Expert knowledge (Schulze and Dengel, section 3.3.3): which lines a person's rules fire on."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from kontier.domain.knowledge import ExpertRule
from kontier.domain.lines import Line
from kontier.graph.topics import contains, phrase


def firing(rules: Iterable[ExpertRule], lines: Sequence[Line]) -> list[ExpertRule | None]:
    """The rule that decides each line: of those that fire, the one with most conditions, and then the newest."""
    spelled = cache(phrase)
    winners: list[ExpertRule | None] = [None] * len(lines)
    for rule in sorted(rules, key=lambda rule: (conditions(rule), rule.id)):
        supplier, area, topics = spelled(rule.supplier), spelled(rule.area), [*map(spelled, rule.topics)]
        for row, line in enumerate(lines):
            if (
                (not rule.supplier or spelled(line.supplier) == supplier)
                and (not rule.area or spelled(line.area) == area)
                and _within(line.amount, rule.min_amount, rule.max_amount)
                and _within(line.date, rule.valid_from, rule.valid_to)
                and all(
                    contains(spelled(line.description), t) or contains(spelled(line.supplier), t)
                    for t in topics
                )
            ):
                winners[row] = rule
    return winners


def conditions(rule: ExpertRule) -> int:
    """How many conditions a rule has; a range counts once."""
    ranges = (rule.min_amount, rule.max_amount), (rule.valid_from, rule.valid_to)
    return (
        len(rule.topics)
        + bool(rule.supplier)
        + bool(rule.area)
        + sum(each != (None, None) for each in ranges)
    )


def _within(value: Any, low: Any, high: Any) -> bool:
    if value is None:
        return low is None and high is None
    return (low is None or value >= low) and (high is None or value <= high)
