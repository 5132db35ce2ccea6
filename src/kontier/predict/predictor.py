"""From a history to advice: rank by one method, apply expert rules, then add tax keys and cost centres."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kontier.domain.accounts import current_account
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    Condition,
    Enrichment,
    ExpertEvidence,
    Method,
    SuccessorEvidence,
    Suggestion,
    Unfamiliar,
)
from kontier.graph.atoms import atom_code
from kontier.graph.paths import ColumnarGraph
from kontier.predict.cases import CaseRanker
from kontier.predict.combined import CombinedRanker
from kontier.predict.expert import active_rules, deciding_rules
from kontier.predict.history import FORGOTTEN
from kontier.predict.ranking import RankedAccounts, Ranker
from kontier.predict.rules import RuleRanker
from kontier.predict.usual_coding import usual_coding


@dataclass(frozen=True)
class Predictor:
    """Suggests accounts for lines. It is immutable, so threads may share it."""

    ranker: Ranker
    knowledge: Knowledge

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

    def rank(self, lines: Sequence[Line], top: int = 10, reasons: bool = False) -> list[RankedAccounts]:
        """The accounts for each line, with a firing expert rule's first. A line's own account is ignored."""
        rankings = self.ranker.rank(lines, top, reasons) if lines else []
        for ranked, rule in zip(rankings, deciding_rules(active_rules(self.knowledge), lines), strict=True):
            if rule:
                overruled = (
                    ""
                    if ranked.unfamiliar or ranked.accounts[:1] in ([], [rule.account])
                    else ranked.accounts[0]
                )
                ranked.put_first(rule.account, ExpertEvidence(rule.id, rule.note, overruled))
            del ranked.accounts[top:], ranked.probabilities[top:], ranked.evidence[top:]
        return rankings

    def advise(self, lines: Sequence[Line], top: int = 3) -> list[Advice]:
        """The ranking with its reasons, and each account's name, tax key and cost centre."""
        rankings, history = self.rank(lines, top, reasons=True), self.ranker.history
        codings = {}
        if history.columns["tax_key"].any() or history.columns["cost_centre"].any():
            pairs = ((row, account) for row, ranked in enumerate(rankings) for account in ranked.accounts)
            codings = usual_coding(history, ColumnarGraph(lines, enrich=Enrichment.NONE), pairs)
        return [
            self._advice(line, ranked, [codings.get((row, account), ()) for account in ranked.accounts])
            for row, (line, ranked) in enumerate(zip(lines, rankings, strict=True))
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

    def _advice(self, line: Line, ranked: RankedAccounts, codings: Sequence[Sequence[str]]) -> Advice:
        chart, suggestions = self.knowledge.chart, []
        for account, probability, evidence, coding in zip(
            ranked.accounts, ranked.probabilities, ranked.evidence, codings, strict=True
        ):
            reasons = (*evidence, *self._successor_evidence.get(account, ()))
            if ranked.unfamiliar:  # lines that share only an area or an amount are no precedents
                reasons = (Unfamiliar(), *(item for item in reasons if not isinstance(item, CaseEvidence)))
            suggestions.append(
                Suggestion(
                    account, chart[account].name if account in chart else "", probability, reasons, *coding
                )
            )
        return Advice.on(line, tuple(suggestions), sure=ranked.sure, unfamiliar=ranked.unfamiliar)

    @cached_property
    def _successor_evidence(self) -> dict[str, tuple[SuccessorEvidence]]:
        """For each successor account, the evidence that names the closed accounts whose lines it inherits."""
        history, closed = self.ranker.history, defaultdict(list)
        for place in np.flatnonzero(np.bincount(history.columns["written"])):
            number = history.texts[place]
            if (successor := current_account(number, self.knowledge.chart)) and successor != number:
                closed[successor].append(number)
        return {account: (SuccessorEvidence(tuple(numbers)),) for account, numbers in closed.items()}
