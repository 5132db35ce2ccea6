"""Words learned rules and expert rules as sentences."""

import datetime
from decimal import Decimal

from kontier.domain.knowledge import ExpertRule, LearnedRule, Preview, RuleKind
from kontier.domain.suggestions import Condition, Path, RuleEvidence
from kontier.i18n.localizer import Localizer
from kontier.wording.reasons import Wording
from kontier.wording.treatments import describe_coding


class RuleWording(Wording):
    """Words whole rules in one language, as well as evidence."""

    def learned(self, rule: LearnedRule) -> str:
        """A learned rule with its counts, as a sentence."""
        if rule.kind is RuleKind.CYCLIC:
            return self._localizer.ngettext(
                "Same account as another line with {same}: right {correct} of {count} time",
                "Same account as another line with {same}: right {correct} of {count} times",
                rule.predicted,
                same=self._shared_attribute_phrase(rule.conditions[0].path),
                correct=rule.correct,
            )
        evidence = RuleEvidence(rule.conditions, rule.account, rule.correct, rule.predicted, rule.confidence)
        return self.sentence(evidence, rule.account)

    def expert(self, rule: ExpertRule) -> str:
        """The conditions of an expert rule, as the start of a sentence."""
        conditions = [Condition(Path.SUPPLIER, rule.supplier), Condition(Path.AREA, rule.area)]
        conditions += [Condition(Path.TOPIC, topic) for topic in rule.topics]
        phrases = [self._condition_phrase(condition) for condition in conditions if condition.value]
        phrases += [
            self._amount_range_phrase(
                self._format_limit(rule.min_amount), self._format_limit(rule.max_amount)
            ),
            self._date_range_phrase(rule.valid_from, rule.valid_to),
        ]
        text = self._join_with_and(filter(None, phrases))
        return text if rule.supplier else text[:1].upper() + text[1:]

    def coding(self, rule: ExpertRule) -> str:
        """What an expert rule books, or "" if that is only its account."""
        return describe_coding(rule.coding, self._localizer) if rule.coding else ""

    def _shared_attribute_phrase(self, path: Path) -> str:
        """What two lines have in common when a cyclic rule links them."""
        pgettext = self._localizer.pgettext
        return {
            Path.SUPPLIER: pgettext("a line with", "the same supplier"),
            Path.TEXT: pgettext("a line with", "the same text"),
            Path.TOPIC: pgettext("a line with", "a topic in common"),
            Path.AREA: pgettext("a line with", "the same area"),
        }[path]

    def _format_limit(self, amount: Decimal | None) -> str:
        """An amount with at least two decimals, or "" where the rule sets no limit."""
        return "" if amount is None else self.number(amount + Decimal("0.00"))

    def _date_range_phrase(self, low: datetime.date | None, high: datetime.date | None) -> str:
        _ = self._localizer.gettext
        if low == high:
            return _("dated {low}", low=low) if low else ""
        if low and high:
            return _("dated {low} to {high}", low=low, high=high)
        return _("dated from {low}", low=low) if low else _("dated up to {high}", high=high)


def preview_remarks(preview: Preview, localizer: Localizer) -> list[str]:
    """Why fewer lines follow a rule than meet its conditions, and which rules it overrules."""
    wording, ngettext = RuleWording(localizer.language), localizer.ngettext

    def named(rule: ExpertRule) -> str:
        return f"{rule.id} ({wording.expert(rule)} → {', '.join(rule.accounts)})"

    remarks = [] if preview.active else [localizer.gettext("Its account is closed, so no line follows it.")]
    remarks += [
        ngettext(
            "On {count} open line, rule {rule} wins.",
            "On {count} open lines, rule {rule} wins.",
            other.lines,
            rule=named(other.rule),
        )
        for other in preview.overruled_by
    ]
    remarks += [
        ngettext(
            "On {count} open line, it wins over rule {rule}.",
            "On {count} open lines, it wins over rule {rule}.",
            other.lines,
            rule=named(other.rule),
        )
        for other in preview.overrules
    ]
    if preview.by_document:
        remarks.append(
            ngettext(
                "{count} open line is coded as a credit note, a deposit or an asset instead.",
                "{count} open lines are coded as credit notes, deposits or assets instead.",
                preview.by_document,
            )
        )
    return remarks
