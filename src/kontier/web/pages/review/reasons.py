"""A suggestion's evidence, sorted and linked for the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

from markupsafe import Markup

from kontier.domain.lines import Line
from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    Condition,
    DecisionEvidence,
    Evidence,
    ExpertEvidence,
    HandbookEvidence,
    Influence,
    Path,
    RuleEvidence,
    SuccessorEvidence,
    Suggestion,
)
from kontier.web.clients import Client
from kontier.web.pages.local import Local
from kontier.web.pages.rendering import link
from kontier.web.pages.review.marking import marked
from kontier.web.pages.review.picture import Picture, Route, Stop, draw
from kontier.wording.reasons import Wording

E = TypeVar("E")
_LINK = Markup('<a href="{}" data-dialog>{}</a>')


@dataclass(frozen=True)
class Case:
    """A past line with the words marked that it shares with this one. A decision has no `similarity`."""

    line: Line
    supplier: Markup
    description: Markup
    similarity: float | None


@dataclass(frozen=True)
class Reasons:
    """Why one account is suggested. `cited` holds the past lines that the evidence names."""

    client: Client
    local: Local
    advice: Advice
    suggestion: Suggestion
    cited: Mapping[int, Line]

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.local.language, self.advice)

    @property
    def headline(self) -> Markup:
        """The one sentence."""
        evidence = self.suggestion.evidence
        inherited = [each for each in evidence[1:] if isinstance(each, SuccessorEvidence)]
        return Markup(". ").join(map(self.sentence, (*evidence[:1], *inherited)))

    @property
    def rules(self) -> list[Evidence]:
        """What is best said in a sentence: all but past lines and the weighing."""
        apart = CaseEvidence | DecisionEvidence | Influence
        return [each for each in self.suggestion.evidence if not isinstance(each, apart)]

    @cached_property
    def cases(self) -> list[Case]:
        alike: dict[int, float | None] = {each.line_id: None for each in self._all(DecisionEvidence)}
        alike |= {each.line_id: each.similarity for each in self._all(CaseEvidence)}
        return [
            Case(
                line,
                marked(line.supplier, [self.advice.supplier]),
                marked(line.description, [self.advice.description]),
                similarity,
            )
            for line_id, similarity in alike.items()
            if (line := self.cited.get(line_id))
        ]

    @property
    def handbook(self) -> Markup:
        account = self.client.books.accounts.get(self.suggestion.account)
        return marked(account.description, [self.advice.description])

    @property
    def weighing(self) -> str:
        """What put the account ahead of the next one."""
        return " ".join(self.wording.sentence(each, self.suggestion.account) for each in self._all(Influence))

    @property
    def description(self) -> Markup:
        """The line's own text, with the words marked that rules fired on."""
        conditions = (each for rule in self._all(RuleEvidence) for each in rule.conditions)
        return marked(self.advice.description, [each.value for each in conditions if each.path is Path.TOPIC])

    @property
    def picture(self) -> Picture:
        return draw([route for each in self.suggestion.evidence for route in self._routes(each)])

    def sentence(self, evidence: Evidence) -> Markup:
        """Evidence in words, where each count leads to its postings."""
        said = self.wording.sentence(evidence, self.suggestion.account)
        if isinstance(evidence, CaseEvidence | DecisionEvidence):
            return _LINK.format(self.line_url(evidence.line_id), said)
        if not isinstance(evidence, RuleEvidence):
            return Markup.escape(said)
        start = len(self.wording.conditions(evidence.conditions))
        counts = (re.escape(self.wording.number(each)) for each in (evidence.correct, evidence.predicted))
        found = re.fullmatch(r"(\D*)({})(\D+)({})(.*)".format(*counts), said[start:], re.DOTALL)
        if not found:  # "the one earlier line"
            return said[: start + 2] + _LINK.format(self.postings_url(evidence), said[start + 2 :])
        before, correct, between, predicted, after = found.groups()
        agreeing = _LINK.format(self.postings_url(evidence), correct)
        counted = _LINK.format(self.postings_url(evidence, "all"), predicted)
        return Markup().join([said[:start], before, agreeing, between, counted, after])

    def postings_url(self, rule: RuleEvidence, side: str = "") -> str:
        paths, values = [each.path for each in rule.conditions], [each.value for each in rule.conditions]
        return link(f"{self.client.url}/postings", account=rule.account, path=paths, value=values, side=side)

    def line_url(self, line_id: int) -> str:
        return f"{self.client.url}/lines/{line_id}"

    def _routes(self, evidence: Evidence) -> Iterator[Route]:
        """The way through the graph that a piece of evidence takes, if it takes one."""
        local = self.local
        match evidence:
            case RuleEvidence(conditions=conditions) if conditions:
                counts = {"done": local.number(evidence.correct), "total": local.number(evidence.predicted)}
                label = local.gettext("{done} of {total}", **counts)
                stops = tuple(map(self._stop, conditions))
                yield Route(stops, label, evidence.confidence, self.postings_url(evidence))
            case CaseEvidence(line_id, similarity) if self._is_nearest(line_id):
                stop = Stop("case", self.cited[line_id].description or self.cited[line_id].supplier)
                yield Route((stop,), local.percent(similarity), similarity / 2, self.line_url(line_id))
            case DecisionEvidence(line_id) if line_id in self.cited:
                stop = Stop("decision", self.cited[line_id].description or self.advice.supplier)
                yield Route((stop,), local.gettext("confirmed"), 1, self.line_url(line_id))
            case ExpertEvidence(rule_id, note):
                yield Route((Stop("expert", note or str(rule_id)),), local.gettext("applies"), 1)
            case HandbookEvidence(similarity):
                stop = Stop("handbook", self.suggestion.name or self.suggestion.account)
                yield Route((stop,), local.percent(similarity), similarity / 2)

    def _is_nearest(self, line_id: int) -> bool:
        return line_id in self.cited and line_id == self._all(CaseEvidence)[0].line_id

    def _stop(self, condition: Condition) -> Stop:
        path, value = condition.path, condition.value
        own = {
            Path.SUPPLIER: self.advice.supplier,
            Path.AREA: self.advice.area,
            Path.TEXT: self.advice.description,
        }
        if path in (Path.AMOUNT, Path.BAND):
            edges = (self.local.number(Decimal(edge)) if edge else "∞" for edge in value.split(".."))
            value = " – ".join(edges)
        return Stop(path, own.get(path, value))

    def _all(self, kind: type[E]) -> Sequence[E]:
        return [each for each in self.suggestion.evidence if isinstance(each, kind)]
