"""Prepares a suggestion's evidence for the page: sentences with links, similar lines and the diagram."""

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
    Remark,
    RuleEvidence,
    Suggestion,
)
from kontier.web.clients import Client
from kontier.web.pages.localizer import PageLocalizer
from kontier.web.pages.rendering import link
from kontier.web.pages.review.diagram import Diagram, DiagramLink, DiagramNode, lay_out_diagram
from kontier.web.pages.review.highlighting import highlight_shared_words
from kontier.wording.reasons import Wording

E = TypeVar("E")
_DIALOG_LINK = Markup('<a href="{}" data-dialog>{}</a>')


@dataclass(frozen=True)
class SimilarLine:
    """A past line, with the words it shares with this one highlighted. A decision has no `similarity`."""

    line: Line
    supplier: Markup
    description: Markup
    similarity: float | None


@dataclass(frozen=True)
class SuggestionReasons:
    """Why one account is suggested. `cited` holds the past lines that the evidence names."""

    client: Client
    local: PageLocalizer
    advice: Advice
    suggestion: Suggestion
    cited: Mapping[int, Line]

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.local.language, self.advice)

    @property
    def headline(self) -> Markup:
        """The main reason in one sentence, followed by any remarks, such as why it is split or not sure."""
        evidence = self.suggestion.evidence
        remarks = [other for other in evidence[1:] if isinstance(other, Remark)]
        return Markup(". ").join(map(self.sentence, (*evidence[:1], *remarks)))

    @property
    def rules(self) -> list[Evidence]:
        """The evidence that is listed as sentences: all but similar lines, decisions and influences."""
        shown_elsewhere = CaseEvidence | DecisionEvidence | Influence
        return [
            evidence for evidence in self.suggestion.evidence if not isinstance(evidence, shown_elsewhere)
        ]

    @cached_property
    def cases(self) -> list[SimilarLine]:
        """The past lines that the evidence cites."""
        similarities: dict[int, float | None] = {
            decision.line_id: None for decision in self._evidence_of(DecisionEvidence)
        }
        similarities |= {case.line_id: case.similarity for case in self._evidence_of(CaseEvidence)}
        return [
            SimilarLine(
                line,
                highlight_shared_words(line.supplier, [self.advice.supplier]),
                highlight_shared_words(line.description, [self.advice.description]),
                similarity,
            )
            for line_id, similarity in similarities.items()
            if (line := self.cited.get(line_id))
        ]

    @property
    def handbook(self) -> Markup:
        """The account's handbook text, with the line's words highlighted."""
        account = self.client.books.accounts.get(self.suggestion.account)
        return highlight_shared_words(account.description, [self.advice.description])

    @property
    def influence_text(self) -> str:
        """The sentences on what put the account ahead of the next one."""
        return " ".join(
            self.wording.sentence(influence, self.suggestion.account)
            for influence in self._evidence_of(Influence)
        )

    @property
    def description(self) -> Markup:
        """The line's own text, with the words marked that rules fired on."""
        conditions = (condition for rule in self._evidence_of(RuleEvidence) for condition in rule.conditions)
        return highlight_shared_words(
            self.advice.description,
            [condition.value for condition in conditions if condition.path is Path.TOPIC],
        )

    @property
    def diagram(self) -> Diagram:
        return lay_out_diagram(
            [diagram_link for evidence in self.suggestion.evidence for diagram_link in self._links(evidence)]
        )

    def sentence(self, evidence: Evidence) -> Markup:
        """The evidence as a sentence, in which each count links to its postings."""
        text = self.wording.sentence(evidence, self.suggestion.account)
        if isinstance(evidence, CaseEvidence | DecisionEvidence):
            return _DIALOG_LINK.format(self.line_url(evidence.line_id), text)
        if not isinstance(evidence, RuleEvidence):
            return Markup.escape(text)
        start = len(self.wording.conditions(evidence.conditions))
        counts = (re.escape(self.wording.number(count)) for count in (evidence.correct, evidence.predicted))
        parts = re.fullmatch(r"(\D*)({})(\D+)({})(.*)".format(*counts), text[start:], re.DOTALL)
        if not parts:  # a sentence without digits, such as "the one earlier line"
            return text[: start + 2] + _DIALOG_LINK.format(self.postings_url(evidence), text[start + 2 :])
        before, correct, between, predicted, after = parts.groups()
        agreeing = _DIALOG_LINK.format(self.postings_url(evidence), correct)
        counted = _DIALOG_LINK.format(self.postings_url(evidence, "all"), predicted)
        return Markup().join([text[:start], before, agreeing, between, counted, after])

    def postings_url(self, rule: RuleEvidence, side: str = "") -> str:
        """The URL that lists the lines behind a rule's counts."""
        paths, values = (
            [condition.path for condition in rule.conditions],
            [condition.value for condition in rule.conditions],
        )
        return link(f"{self.client.url}/postings", account=rule.account, path=paths, value=values, side=side)

    def line_url(self, line_id: int) -> str:
        return f"{self.client.url}/lines/{line_id}"

    def _links(self, evidence: Evidence) -> Iterator[DiagramLink]:
        """The diagram's link for this evidence, if it has one."""
        local = self.local
        match evidence:
            case RuleEvidence(conditions=conditions) if conditions:
                label = local.gettext("{done} of {total}", done=evidence.correct, total=evidence.predicted)
                nodes = tuple(map(self._node, conditions))
                yield DiagramLink(nodes, label, evidence.confidence, self.postings_url(evidence))
            case CaseEvidence(line_id, similarity) if self._is_nearest(line_id):
                node = DiagramNode("case", self.cited[line_id].description or self.cited[line_id].supplier)
                yield DiagramLink((node,), local.percent(similarity), similarity / 2, self.line_url(line_id))
            case DecisionEvidence(line_id) if line_id in self.cited:
                node = DiagramNode("decision", self.cited[line_id].description or self.advice.supplier)
                yield DiagramLink((node,), local.gettext("confirmed"), 1, self.line_url(line_id))
            case ExpertEvidence(rule_id, note):
                yield DiagramLink((DiagramNode("expert", note or str(rule_id)),), local.gettext("applies"), 1)
            case HandbookEvidence(similarity):
                node = DiagramNode("handbook", self.suggestion.name or self.suggestion.account)
                yield DiagramLink((node,), local.percent(similarity), similarity / 2)

    def _is_nearest(self, line_id: int) -> bool:
        return line_id in self.cited and line_id == self._evidence_of(CaseEvidence)[0].line_id

    def _node(self, condition: Condition) -> DiagramNode:
        path, value = condition.path, condition.value
        line_values = {
            Path.SUPPLIER: self.advice.supplier,
            Path.AREA: self.advice.area,
            Path.TEXT: self.advice.description,
            Path.PATTERN: self.advice.description,
        }
        if path in (Path.AMOUNT, Path.BAND):
            edges = (self.local.number(Decimal(edge)) if edge else "∞" for edge in value.split(".."))
            value = " – ".join(edges)
        return DiagramNode(path, line_values.get(path, value))

    def _evidence_of(self, kind: type[E]) -> Sequence[E]:
        return [evidence for evidence in self.suggestion.evidence if isinstance(evidence, kind)]
