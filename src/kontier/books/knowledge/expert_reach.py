"""Which lines really follow an expert rule, given the other rules and what the documents say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection

from kontier.books.changes import rule_label
from kontier.books.paging import page_slice
from kontier.books.posting.poster import Poster
from kontier.books.suggesting.document_advice import DocumentAdviser
from kontier.books.suggesting.excluded_lines import excluded_line_ids
from kontier.books.suggesting.ledger_amounts import LedgerAmounts, is_foreign
from kontier.books.suggesting.predictor_cache import PredictorCache
from kontier.domain.accounts import current_account
from kontier.domain.charts import AccountKind
from kontier.domain.knowledge import ExpertRule, Knowledge, Preview, RuleOverlap
from kontier.domain.lines import Line
from kontier.domain.suggestions import ExpertEvidence, Method
from kontier.i18n.messages import Message
from kontier.predict.expert import (
    AS_PRINTED,
    AmountOf,
    ExpertRuleMatcher,
    active_rules,
    deciding_rules,
    normalised_conditions,
    precedence,
    rule_hash,
)
from kontier.predict.predictor import Predictor
from kontier.store import knowledge, lines

_UNSTORED_ID = 2**31  # newer than every stored rule
_MOST_RULES_TOLD = 3


class RuleReach:
    """Tries rules on the books within one transaction, without the learned model."""

    def __init__(self, connection: Connection, learning: PredictorCache) -> None:
        self._connection, self._learning = connection, learning
        self._knowledge = knowledge.knowledge(connection)

    def preview(self, rule: ExpertRule, booked: ExpertRuleMatcher, limit: int | None) -> Preview:
        """What a rule would do if it were stored, in place of the one with its id."""
        rule, trial = self._with_rule(rule)
        by_id = {other.id: other for other in trial.expert_rules}
        matches = self._matches(self._open, [rule])
        winners = self._winners(matches, trial)
        following = [line for line in matches if winners.get(line.id) == rule.id]
        others = replace(trial, expert_rules=tuple(other for other in by_id.values() if other is not rule))
        past, chart = self._decided_by(rule, booked, trial), trial.chart
        own = {number for number in chart if current_account(number, chart) in rule.accounts}.union(
            rule.accounts
        )
        right = [line for line in past if line.account in own]
        wrong = [line for line in past if line.account not in own]
        lost = Counter(winners.get(line.id, 0) for line in matches if winners.get(line.id) != rule.id)
        taken = Counter(self._winners(following, others).values())
        is_closed = any(current_account(number, chart) != number for number in rule.accounts)
        shown = page_slice(0, limit)
        return Preview(
            len(right),
            len(wrong),
            len(following),
            tuple(right[shown]),
            tuple(wrong[shown]),
            tuple(following[shown]),
            overruled_by=tuple(RuleOverlap(by_id[key], count) for key, count in lost.most_common() if key),
            overrules=tuple(RuleOverlap(by_id[key], count) for key, count in taken.most_common()),
            by_document=0 if is_closed else lost[0],
            active=not is_closed,
        )

    def effects_since(self) -> list[Message]:
        """The rules that decide more or fewer open lines than when this object was made."""
        before, after = self._knowledge, knowledge.knowledge(self._connection)
        matches = self._matches(self._open, set(before.expert_rules) ^ set(after.expert_rules))
        old, new = (Counter(self._winners(matches, known).values()) for known in (before, after))
        rules = {rule.id: rule for rule in (*before.expert_rules, *after.expert_rules)}
        return [
            Message(
                "change.rule_gains" if gains else "change.rule_loses",
                rule=rule_label(rules[key]),
                count=count,
            )
            for gains, counts in ((True, new - old), (False, old - new))
            for key, count in counts.most_common(_MOST_RULES_TOLD)
        ]

    def _with_rule(self, rule: ExpertRule) -> tuple[ExpertRule, Knowledge]:
        """A rule with the conditions of an active one cannot be stored, so that one wins."""
        stored = {other.id: other for other in self._knowledge.expert_rules}
        rule = rule if rule.id in stored else replace(rule, id=_UNSTORED_ID)
        for other in active_rules(self._knowledge):
            if rule.id not in stored and normalised_conditions(other) == normalised_conditions(rule):
                rule = replace(rule, id=other.id if rule_hash(other) == rule_hash(rule) else -1)
        return rule, replace(self._knowledge, expert_rules=tuple((stored | {rule.id: rule}).values()))

    def _decided_by(self, rule: ExpertRule, booked: ExpertRuleMatcher, trial: Knowledge) -> list[Line]:
        matches = self._matches(booked, [rule])
        stronger = [other for other in active_rules(trial) if precedence(other) > precedence(rule)]
        winners = deciding_rules(stronger, matches, self._amounts(matches, stronger))
        return [line for line, winner in zip(matches, winners, strict=True) if not winner]

    def _matches(self, matcher: ExpertRuleMatcher, rules: Iterable[ExpertRule]) -> list[Line]:
        """The lines that meet the conditions of any of these rules, newest first."""
        rows: set[int] = set()
        for rule in rules:
            wider = (
                matcher.lines[row] for row in matcher.rows(replace(rule, min_amount=None, max_amount=None))
            )
            rows.update(matcher.rows(rule, self._amounts(wider, [rule])))
        return [matcher.lines[row] for row in sorted(rows, reverse=True)]

    def _winners(self, open_lines: Sequence[Line], known: Knowledge) -> dict[int, int]:
        """By line id, the id of the rule that gives its first suggestion."""
        rules = active_rules(known)
        deciding = deciding_rules(rules, open_lines, self._amounts(open_lines, rules))
        ruled = [(line, rule) for line, rule in zip(open_lines, deciding, strict=True) if rule]
        overruled = self._overruled_by_document(ruled, known) if ruled else set()
        return {line.id: rule.id for line, rule in ruled if line.id not in overruled}

    def _overruled_by_document(self, ruled: Sequence[tuple[Line, ExpertRule]], known: Knowledge) -> set[int]:
        """The lines that follow the invoice that they credit, a deposit's account or the limit for assets."""
        client, accounts = self._learning.client(self._connection)
        special = accounts.of_kind(AccountKind.ASSET, AccountKind.LOW_VALUE_ASSET, AccountKind.ADVANCE)
        invoice_ids = {
            line.invoice_id
            for line, rule in ruled
            if line.invoice_id in self._linked or rule.account in special
        }
        if not (asked := [line for line in self._open.lines if line.invoice_id in invoice_ids]):
            return set()
        poster = Poster(self._connection, client)
        adviser = DocumentAdviser(self._connection, poster, accounts, {}, lambda party: (0, party))
        return {
            advice.line_id
            for advice in adviser.advise(Predictor.learn([], known, Method.RULES), asked, 1)
            if not any(
                isinstance(why, ExpertEvidence) for first in advice.suggestions for why in first.evidence
            )
        }

    def _amounts(self, some_lines: Iterable[Line], rules: Iterable[ExpertRule]) -> AmountOf:
        """Converts these lines, if a rule asks for an amount."""
        if all(rule.min_amount is None and rule.max_amount is None for rule in rules):
            return AS_PRINTED
        client, _ = self._learning.client(self._connection)
        foreign = {line.invoice_id for line in some_lines if is_foreign(line, client)}
        return LedgerAmounts(client, Poster(self._connection, client).posted(foreign) if foreign else ())

    @cached_property
    def _open(self) -> ExpertRuleMatcher:
        excluded = excluded_line_ids(self._connection)
        return ExpertRuleMatcher(
            [line for line in lines.open_lines(self._connection) if line.id not in excluded]
        )

    @cached_property
    def _linked(self) -> set[int]:
        return knowledge.referring_invoice_ids(self._connection)
