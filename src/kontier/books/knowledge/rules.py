"""The rules learned from the history."""

from collections.abc import Iterator, Sequence
from typing import cast

from kontier.books.atomic_files import Target, save
from kontier.books.paging import page_slice
from kontier.books.suggesting.predictor_cache import PredictorCache
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.knowledge import LearnedRule, RuleFilter
from kontier.domain.lines import Line
from kontier.domain.problems import InputError, NotFoundError
from kontier.domain.progress import Progress, silent
from kontier.domain.stored import Page
from kontier.domain.suggestions import Condition, Method
from kontier.graph.anyburl import format_rule
from kontier.graph.topics import normalise
from kontier.predict.rule_search import LearnedRuleTable
from kontier.predict.rules import RuleRanker
from kontier.store import lines
from kontier.store.database import Store

_NO_FILTER = RuleFilter()


class Rules:
    """The rules of the `rules` method, counted over all booked lines as the books stand."""

    def __init__(self, store: Store) -> None:
        self._store, self._learning = store, PredictorCache(store)
        self._rule_list_cache: VersionedCache[LearnedRuleTable] = VersionedCache()

    def list(
        self,
        wanted: RuleFilter = _NO_FILTER,
        offset: int = 0,
        limit: int | None = 100,
        progress: Progress = silent,
    ) -> Page[LearnedRule]:
        """The rules that pass a filter, most confident first."""
        rules = self._rule_list(progress)
        matches = rules.find(wanted)
        return Page(tuple(rules.rules(matches[page_slice(offset, limit)])), len(matches), offset)

    def get(self, key: str, progress: Progress = silent) -> LearnedRule:
        """The rule with this key, with today's counts."""
        rules = self._rule_list(progress)
        for rule in rules.rules(rules.named(key.strip())):
            return rule
        raise NotFoundError("rule.not_found", key=key)

    def postings(
        self,
        conditions: Sequence[Condition],
        account: str,
        *,
        opposing: bool = False,
        offset: int = 0,
        limit: int | None = 100,
    ) -> Page[Line]:
        """The lines behind a rule, newest first: those on its account, or the `opposing` ones."""
        normalized = [Condition(condition.path, normalise(condition.value)) for condition in conditions]
        if not all(condition.value for condition in normalized):
            raise InputError("rule.condition_without_value")
        ids = self._learning.predictor(Method.RULES).trace(normalized, account)[opposing]
        with self._store.reading() as connection:
            return Page(tuple(lines.by_ids(connection, ids[page_slice(offset, limit)])), len(ids), offset)

    def anyburl(self, wanted: RuleFilter = _NO_FILTER, progress: Progress = silent) -> Iterator[str]:
        """The lines of a rule file in AnyBURL's format, with the names of the RDF export."""
        rules = self._rule_list(progress)
        return map(format_rule, rules.rules(rules.find(wanted)))

    def export(
        self,
        target: Target,
        wanted: RuleFilter = _NO_FILTER,
        *,
        replace: bool = False,
        progress: Progress = silent,
    ) -> None:
        """Write the rules that pass a filter to a file in AnyBURL's format."""
        save(target, map(str.encode, self.anyburl(wanted, progress)), replace)

    def _rule_list(self, progress: Progress) -> LearnedRuleTable:
        predictor = self._learning.predictor(Method.RULES, progress=progress)
        counts = cast(RuleRanker, predictor.ranker).counts
        return self._rule_list_cache.get(counts, lambda: LearnedRuleTable(counts, predictor.knowledge.chart))
