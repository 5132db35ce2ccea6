"""The learned rules as a list to filter and page through."""

import re
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import LearnedRule, RuleFilter, RuleKind
from kontier.domain.suggestions import Condition, Path
from kontier.graph.codes import Array, combine_codes, encode
from kontier.graph.paths import TOPIC_PATHS, VALUE_PATHS
from kontier.graph.topic_counts import entries_containing, search_words
from kontier.predict.ranking import UNSEEN_EXAMPLES
from kontier.predict.rule_counts import BODIES, MIN_CONFIDENCE, RuleCounts

_KINDS = (*(RuleKind("+".join(body)) for body in BODIES), RuleKind.CYCLIC, RuleKind.EMPTY)
_CYCLIC, _EMPTY = len(BODIES), len(BODIES) + 1
_NO_ACCOUNT = -1
_KEY = re.compile("[0-9a-fA-F]{12}")
_SUPPLIER_PATHS = {Path.SUPPLIER, Path.ISSUER_TOPIC}
_TEXT_PATHS = set(Path) - {Path.BAND}


class LearnedRuleTable:
    """Every rule that can fire, most confident first, held as columns.

    A rule's `entry` is its example among the atoms, or its place among the cyclic rules.
    """

    def __init__(self, counts: RuleCounts, chart: Mapping[str, Account]) -> None:
        self._counts, self._chart = counts, chart
        table = np.concatenate([_constant_rules(counts), _cyclic_rules(counts), _empty_rules(counts)], axis=1)
        kind, _, _, correct, predicted = table
        table = table[:, np.lexsort((kind, -correct / (predicted + UNSEEN_EXAMPLES)))]
        self._kind, self._entry, self._label, self._correct, self._predicted = self._table = table
        bodies = self._entry.astype(np.uint64)
        bodies[self._kind < _CYCLIC] = counts.atoms.codes[self._entry[self._kind < _CYCLIC]]
        self._keys = combine_codes(
            encode([*counts.statistics.accounts, ""])[self._label], bodies
        ) >> np.uint64(16)

    def find(self, rule_filter: RuleFilter) -> Array:
        """The places of the rules that pass a filter. A closed account stands for its successor."""
        kept = self._correct >= rule_filter.min_support
        kept &= self._correct / (self._predicted + UNSEEN_EXAMPLES) >= rule_filter.min_confidence
        if rule_filter.kind:
            kept &= self._kind == _KINDS.index(rule_filter.kind)
        if rule_filter.account:
            label_of = self._counts.statistics.label_of
            kept &= self._label == label_of.get(
                current_account(rule_filter.account, self._chart) or "", len(label_of)
            )
        for text, paths in ((rule_filter.supplier, _SUPPLIER_PATHS), (rule_filter.word, _TEXT_PATHS)):
            for word in search_words(text):
                kept &= self._mentioning(word, paths)
        return np.flatnonzero(kept)

    def named(self, key: str) -> Array:
        """The place of the rule with this key, if there is one."""
        return np.flatnonzero(self._keys == int(key, 16)) if _KEY.fullmatch(key) else np.arange(0)

    def rules(self, places: Array) -> Iterator[LearnedRule]:
        """The rules at these places."""
        for place in places:
            kind, entry, label, correct, predicted = self._table[:, place].tolist()
            number = "" if label == _NO_ACCOUNT else self._counts.statistics.accounts[label]
            name = self._chart[number].name if number in self._chart else ""
            confidence = correct / (predicted + UNSEEN_EXAMPLES)
            yield LearnedRule(
                f"{self._keys[place]:012x}",
                _KINDS[kind],
                self._conditions(kind, entry),
                number,
                name,
                correct,
                predicted,
                confidence,
            )

    def _conditions(self, kind: int, entry: int) -> tuple[Condition, ...]:
        if kind >= _CYCLIC:
            return (Condition(self._counts.cyclic[entry].path, ""),) if kind == _CYCLIC else ()
        atoms = self._counts.atoms
        line = atoms.graph.lines[atoms.rows[entry]]
        return tuple(
            condition
            if condition.path in TOPIC_PATHS or condition.path is Path.BAND
            else Condition(condition.path, getattr(line, VALUE_PATHS[condition.path][0]))
            for condition in atoms.conditions(entry)
        )

    def _mentioning(self, word: str, paths: Collection[Path]) -> Array:
        """Which rules have the word as part of a condition on one of these paths."""
        atoms, mentions = self._counts.atoms, np.zeros(len(self._kind), bool)
        for path in {path for body in BODIES for path in body if path in paths}:
            rules = np.flatnonzero(
                np.isin(self._kind, [kind for kind, body in enumerate(BODIES) if path in body])
            )
            entries = self._entry[rules]
            if path in TOPIC_PATHS:
                mentions[rules] |= entries_containing(atoms.graph.topics[path], atoms.topics[entries], word)
            else:
                values = atoms.graph.values[path]
                named = np.array([word in name for name in values.names], bool)
                mentions[rules] |= named[values.places[atoms.rows[entries]]]
        return mentions


def _constant_rules(counts: RuleCounts) -> Array:
    """The table columns of the rules whose conditions name values."""
    table = counts.correct.tocoo()
    kept = counts.confidence(table.row, table.col, table.data) > 0
    atom, entry = table.row[kept], counts.examples[table.row[kept]]
    return np.stack(
        [counts.atoms.bodies[entry], entry, table.col[kept], table.data[kept], counts.predicted[atom]]
    )


def _cyclic_rules(counts: RuleCounts) -> Array:
    """The table columns of the cyclic rules."""
    rows = [
        (_CYCLIC, place, _NO_ACCOUNT, rule.correct, rule.predicted)
        for place, rule in enumerate(counts.cyclic)
        if rule.confidence >= MIN_CONFIDENCE
    ]
    return np.array(rows, np.int64).reshape(-1, 5).T


def _empty_rules(counts: RuleCounts) -> Array:
    """The table columns of the rules without conditions."""
    lines = counts.statistics.counts
    labels = np.flatnonzero(lines * counts.statistics.suggestible)
    return np.stack(np.broadcast_arrays(_EMPTY, 0, labels, lines[labels], len(counts.history)))
