"""From a history to advice: rank by one method, apply expert rules, then complete the codings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from kontier.domain.accounts import current_account
from kontier.domain.coding import Coding, Part
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    Condition,
    Enrichment,
    ExpertEvidence,
    Method,
    Path,
    SuccessorEvidence,
    Suggestion,
    Unfamiliar,
)
from kontier.graph.atoms import atom_code
from kontier.graph.paths import ColumnarGraph
from kontier.predict.cases import CaseRanker
from kontier.predict.combined import CombinedRanker
from kontier.predict.expert import AS_PRINTED, AmountOf, active_rules, deciding_rules
from kontier.predict.history import FORGOTTEN, decision_signature
from kontier.predict.purchases import SplitPurchase
from kontier.predict.ranking import RankedAccounts, Ranker
from kontier.predict.recurring_splits import RecurringSplits
from kontier.predict.rules import RuleRanker
from kontier.predict.split_advice import (
    at_rate_of,
    fits,
    is_already_divided,
    with_spare_accounts,
    with_splits,
)
from kontier.predict.unusual_amounts import unusual_amounts
from kontier.predict.usual_coding import usual_coding


@dataclass(frozen=True)
class Predictor:
    """Suggests accounts for lines. It is immutable, so threads may share it.

    `split_purchases` are those of the history's purchases that went to several accounts or cost centres.
    """

    ranker: Ranker
    knowledge: Knowledge
    split_purchases: Sequence[SplitPurchase] = ()

    @classmethod
    def learn(
        cls,
        history: Sequence[Line],
        knowledge: Knowledge | None = None,
        method: Method = Method.COMBINED,
        enrich: Enrichment = Enrichment.FULL,
    ) -> "Predictor":
        """Learn from booked lines in time order."""
        knowledge = knowledge or Knowledge()
        if method is Method.COMBINED:
            return cls(CombinedRanker.learn(history, knowledge, enrich), knowledge)
        return cls(
            (RuleRanker if method is Method.RULES else CaseRanker)(history, knowledge, enrich), knowledge
        )

    def rank(
        self, lines: Sequence[Line], top: int = 10, reasons: bool = False, amount_of: AmountOf = AS_PRINTED
    ) -> list[RankedAccounts]:
        """The accounts for each line, with a firing expert rule's first. A line's own account is ignored."""
        rankings = self.ranker.rank(lines, top, reasons) if lines else []
        rules = deciding_rules(active_rules(self.knowledge), lines, amount_of)
        for ranked, rule in zip(rankings, rules, strict=True):
            if rule:
                overruled = (
                    ""
                    if ranked.unfamiliar or not ranked.accounts or ranked.accounts[0] in rule.accounts
                    else ranked.accounts[0]
                )
                ranked.put_first(rule.account, ExpertEvidence(rule.id, rule.note, overruled))
            del ranked.accounts[top:], ranked.probabilities[top:], ranked.evidence[top:]
        return rankings

    def advise(self, lines: Sequence[Line], top: int = 3, amount_of: AmountOf = AS_PRINTED) -> list[Advice]:
        """The ranking with its reasons, and each account's name, tax key, cost centre and split."""
        advice = with_spare_accounts(
            lines, top, lambda some, count: self._advise(some, count, amount_of), _spans_accounts
        )
        return [
            replace(given, suggestions=given.suggestions[:top]) if len(given.suggestions) > top else given
            for given in advice
        ]

    def trace(self, conditions: Sequence[Condition], account: str) -> tuple[list[int], list[int]]:
        """The ids of the lines that a rule counts, newest first: those on its account, and the others."""
        history = self.ranker.history
        rows = (
            self.ranker.counted_rows(atom_code(conditions))
            if conditions
            else np.flatnonzero(history.labels != FORGOTTEN)
        )
        rows = rows[::-1]
        on_account = np.array([number == account for number in history.accounts], bool)[history.labels[rows]]
        ids = history.columns["id"][rows]
        return ids[on_account].tolist(), ids[~on_account].tolist()

    def _advise(self, lines: Sequence[Line], top: int, amount_of: AmountOf) -> list[Advice]:
        rankings, history = self.rank(lines, top, True, amount_of), self.ranker.history
        graph, usual = ColumnarGraph(lines, enrich=Enrichment.NONE), {}
        if history.columns["tax_key"].any() or history.columns["cost_centre"].any():
            pairs = ((row, account) for row, ranked in enumerate(rankings) for account in ranked.accounts)
            usual = usual_coding(history, graph, pairs)
        advice = [
            self._advice(line, ranked, [usual.get((row, account), ("", "")) for account in ranked.accounts])
            for row, (line, ranked) in enumerate(zip(lines, rankings, strict=True))
        ]
        if self._rule_codings:
            advice = list(map(self._with_rule_coding, advice, lines))
        if self._splits.accounts:
            advice = list(self._with_splits(advice, graph))
        unusual = unusual_amounts(history, graph.values[Path.SUPPLIER].codes, list(map(amount_of, lines)))
        return [
            given.doubted(doubt) if doubt and given.suggestions else given
            for given, doubt in zip(advice, unusual, strict=True)
        ]

    def _with_rule_coding(self, advice: Advice, line: Line) -> Advice:
        """A rule's split takes the place of its smaller accounts' suggestions."""
        reasons = (reason for first in advice.suggestions[:1] for reason in first.evidence)
        rule_id = next((reason.rule_id for reason in reasons if isinstance(reason, ExpertEvidence)), None)
        if rule_id not in self._rule_codings:
            return advice
        coding, (first, *others) = self._rule_codings[rule_id], advice.suggestions
        if not fits(coding, line):
            coding = (replace(coding[0], percent=None),)
        accounts = {part.account for part in coding}
        probability = sum(other.probability for other in advice.suggestions if other.account in accounts)
        first = with_coding(replace(first, probability=min(probability, 1.0)), coding)
        return replace(
            advice, suggestions=(first, *(other for other in others if other.account not in accounts))
        )

    def _with_splits(self, advice: Sequence[Advice], graph: ColumnarGraph) -> Iterator[Advice]:
        threshold = self.ranker.threshold if isinstance(self.ranker, CombinedRanker) else math.inf
        by_invoice, find = defaultdict(list), cache(self._splits.find)
        for line in graph.lines:
            if line.invoice_id:
                by_invoice[line.invoice_id].append(line)
        codes = zip(graph.values[Path.SUPPLIER].codes, decision_signature(graph), strict=True)
        for given, line, (supplier, signature) in zip(advice, graph.lines, codes, strict=True):
            siblings = by_invoice[line.invoice_id]
            splits = [
                at_rate_of(split, line)
                if split and fits(split.coding, line) and not is_already_divided(line, siblings, split)
                else None
                for split in (find(other.account, supplier, signature) for other in given.suggestions)
            ]
            yield with_splits(given, splits, self._name, threshold) if any(splits) else given

    def _advice(self, line: Line, ranked: RankedAccounts, codings: Sequence[Sequence[str]]) -> Advice:
        suggestions = []
        for account, probability, evidence, (tax_key, centre) in zip(
            ranked.accounts, ranked.probabilities, ranked.evidence, codings, strict=True
        ):
            reasons = (*evidence, *self._successor_evidence.get(account, ()))
            if ranked.unfamiliar:  # lines that share only an area or an amount are no precedents
                reasons = (Unfamiliar(), *(item for item in reasons if not isinstance(item, CaseEvidence)))
            suggestions.append(
                Suggestion(account, self._name(account), probability, reasons, tax_key, centre)
            )
        return Advice.on(line, tuple(suggestions), sure=ranked.sure, unfamiliar=ranked.unfamiliar)

    def _name(self, account: str) -> str:
        return self.knowledge.chart[account].name if account in self.knowledge.chart else ""

    @cached_property
    def _splits(self) -> RecurringSplits:
        return RecurringSplits(self.ranker.history, self.knowledge.chart, self.split_purchases)

    @cached_property
    def _rule_codings(self) -> dict[int, Coding]:
        return {rule.id: rule.coding for rule in self.knowledge.expert_rules if rule.coding}

    @cached_property
    def _successor_evidence(self) -> dict[str, tuple[SuccessorEvidence]]:
        """For each successor account, the evidence that names the closed accounts whose lines it inherits."""
        history, closed = self.ranker.history, defaultdict(list)
        for place in np.flatnonzero(np.bincount(history.columns["written"])):
            number = history.texts[place]
            if (successor := current_account(number, self.knowledge.chart)) and successor != number:
                closed[successor].append(number)
        return {account: (SuccessorEvidence(tuple(numbers)),) for account, numbers in closed.items()}


def with_coding(suggestion: Suggestion, coding: Coding) -> Suggestion:
    """The suggestion with a coding that starts on its account. A mere cost centre needs none."""
    main = coding[0]
    centre = suggestion.cost_centre if main.cost_centre is None else main.cost_centre
    is_plain = coding == (Part(main.account, cost_centre=main.cost_centre),)
    tax_key = suggestion.tax_key if main.tax_key is None else main.tax_key
    return replace(suggestion, tax_key=tax_key, cost_centre=centre, coding=() if is_plain else coding)


def _spans_accounts(_: Line, advice: Advice) -> bool:
    return any(part.account != other.account for other in advice.suggestions for part in other.coding)
