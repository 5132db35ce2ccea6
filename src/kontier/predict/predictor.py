"""From a history to advice: one of the methods, then expert rules, then what goes with each account."""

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
from kontier.graph.atoms import code_of
from kontier.graph.paths import PathGraph
from kontier.predict.cases import CaseRanker
from kontier.predict.combined import CombinedRanker
from kontier.predict.expert import active, firing
from kontier.predict.history import FORGOTTEN
from kontier.predict.ranking import Ranked, Ranker
from kontier.predict.rules import RuleRanker
from kontier.predict.usual_coding import usual_coding


@dataclass(frozen=True)
class Predictor:
    """Suggests accounts. It never changes, so threads may share it."""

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

    def rank(self, lines: Sequence[Line], top: int = 10, reasons: bool = False) -> list[Ranked]:
        """The accounts for each line, that of a firing expert rule first. Its own account is ignored."""
        result = self.ranker.rank(lines, top, reasons) if lines else []
        for ranked, rule in zip(result, firing(active(self.knowledge), lines), strict=True):
            if rule:
                rival = (
                    ""
                    if ranked.unfamiliar or ranked.accounts[:1] in ([], [rule.account])
                    else ranked.accounts[0]
                )
                ranked.put_first(rule.account, ExpertEvidence(rule.id, rule.note, rival))
            del ranked.accounts[top:], ranked.probabilities[top:], ranked.evidence[top:]
        return result

    def advise(self, lines: Sequence[Line], top: int = 3) -> list[Advice]:
        """The ranking with its reasons, and each account's name, tax key and cost centre."""
        result, history = self.rank(lines, top, reasons=True), self.ranker.history
        usual = {}
        if history.columns["tax_key"].any() or history.columns["cost_centre"].any():
            wanted = ((row, account) for row, ranked in enumerate(result) for account in ranked.accounts)
            usual = usual_coding(history, PathGraph(lines, enrich=Enrichment.NONE), wanted)
        return [
            self._advice(line, ranked, [usual.get((row, account), ()) for account in ranked.accounts])
            for row, (line, ranked) in enumerate(zip(lines, result, strict=True))
        ]

    def trace(self, conditions: Sequence[Condition], account: str) -> tuple[list[int], list[int]]:
        """The ids of the lines that a rule counts, newest first: those on its account, and the others."""
        history = self.ranker.history
        rows = (
            self.ranker.counted(code_of(conditions))
            if conditions
            else np.flatnonzero(history.labels != FORGOTTEN)
        )
        rows = rows[::-1]
        on_account = np.array([each == account for each in history.accounts], bool)[history.labels[rows]]
        return history.columns["id"][rows[on_account]].tolist(), history.columns["id"][
            rows[~on_account]
        ].tolist()

    def _advice(self, line: Line, ranked: Ranked, usual: Sequence[Sequence[str]]) -> Advice:
        chart, suggestions = self.knowledge.chart, []
        for account, chance, evidence, each in zip(
            ranked.accounts, ranked.probabilities, ranked.evidence, usual, strict=True
        ):
            found = (*evidence, *self._inherited.get(account, ()))
            if ranked.unfamiliar:  # lines that share only an area or an amount are no precedents
                found = (Unfamiliar(), *(each for each in found if not isinstance(each, CaseEvidence)))
            suggestions.append(
                Suggestion(account, chart[account].name if account in chart else "", chance, found, *each)
            )
        return Advice.on(line, tuple(suggestions), sure=ranked.sure, unfamiliar=ranked.unfamiliar)

    @cached_property
    def _inherited(self) -> dict[str, tuple[SuccessorEvidence]]:
        history, closed = self.ranker.history, defaultdict(list)
        for place in np.flatnonzero(np.bincount(history.columns["written"])):
            number = history.texts[place]
            if (successor := current_account(number, self.knowledge.chart)) and successor != number:
                closed[successor].append(number)
        return {account: (SuccessorEvidence(tuple(numbers)),) for account, numbers in closed.items()}
