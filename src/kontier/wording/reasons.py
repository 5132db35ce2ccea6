"""Words the evidence behind a suggestion as sentences."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from kontier.domain.suggestions import (
    Advice,
    CaseEvidence,
    Condition,
    CyclicEvidence,
    DecisionEvidence,
    Evidence,
    ExpertEvidence,
    HandbookEvidence,
    Influence,
    Path,
    Remark,
    RuleEvidence,
    SuccessorEvidence,
    Suggestion,
    Unfamiliar,
)
from kontier.i18n.languages import Language
from kontier.i18n.localizer import Localizer
from kontier.wording.coding_reasons import coding_sentence

_LOCALIZERS = {language: Localizer(language) for language in Language}
_MIN_SHARE_TO_MENTION = 0.1
_MAX_ACCURACY_TO_MENTION_STREAK = 0.75


def localizer_for(language: Language | str) -> Localizer:
    """The language's localizer. It is shared, since reasons are worded for thousands of lines."""
    return _LOCALIZERS[Language(language)]


def _readable(pattern: str) -> str:
    """A text pattern with an ellipsis for each number. A text with digits is an example, and stays."""
    return pattern if re.search("[0-9]", pattern) else re.sub("#+(?:[.,]#+)*", "…", pattern)


class Wording:
    """Words evidence in one language. Given the `advice`, conditions are spelled as on its line."""

    def __init__(self, language: Language | str = Language.EN, advice: Advice | None = None) -> None:
        self._localizer = localizer_for(language)
        self._advice = advice

    def reason(self, suggestion: Suggestion) -> str:
        """The reason for a suggestion: its strongest evidence, and any remarks."""
        strongest, others = suggestion.evidence[:1], suggestion.evidence[1:]
        remarks = [evidence for evidence in others if isinstance(evidence, Remark)]
        return ". ".join(self.sentence(evidence, suggestion.account) for evidence in (*strongest, *remarks))

    def sentence(self, evidence: Evidence, account: str) -> str:
        """One piece of evidence for an account, as a sentence without a full stop."""
        _ = self._localizer.gettext
        match evidence:
            case RuleEvidence():
                return self._rule_counts(evidence) + self._rule_streak(evidence)
            case CyclicEvidence():
                return self._cyclic_sentence(evidence, account)
            case CaseEvidence(similarity=similarity):
                return _(
                    "An earlier line that is {similarity:percent} alike went to {account}",
                    similarity=similarity,
                    account=account,
                )
            case ExpertEvidence():
                return self._expert_sentence(evidence, account)
            case SuccessorEvidence(closed):
                return _(
                    "{account} succeeds {closed}, whose postings count for it", account=account, closed=closed
                )
            case Influence():
                return self._influence_sentence(evidence)
            case HandbookEvidence():
                return _("The text resembles the name or handbook entry of {account}", account=account)
            case DecisionEvidence():
                return _("The last line like this one was confirmed on {account}", account=account)
            case Unfamiliar():
                return _("Nothing in the history resembles this line, so this is a guess")
        return coding_sentence(evidence, self._localizer)

    def conditions(self, conditions: Sequence[Condition]) -> str:
        """A rule's conditions, as the start of a sentence."""
        text = self._join_with_and(map(self._condition_phrase, conditions))
        return text if conditions and conditions[0].path is Path.SUPPLIER else text[:1].upper() + text[1:]

    def shares(self, influence: Influence) -> list[tuple[str, float]]:
        """Each kind of evidence by name with how far it moved the answer, the most favourable first."""
        pgettext = self._localizer.pgettext
        named_shares = [
            (pgettext("evidence", "supplier rules"), influence.supplier),
            (pgettext("evidence", "text rules"), influence.text),
            (pgettext("evidence", "area rules"), influence.area),
            (pgettext("evidence", "amount"), influence.amount),
            (pgettext("evidence", "similar lines"), influence.cases),
            (pgettext("evidence", "account profile"), influence.profile),
            (pgettext("evidence", "handbook"), influence.handbook),
            (pgettext("evidence", "recent use"), influence.usage),
        ]
        return sorted(named_shares, key=lambda named_share: -named_share[1])

    def number(self, value: int | Decimal) -> str:
        """A number as the sentences write it: with the language's separators and all its decimals."""
        return self._localizer.number_as(value, ",")

    def _join_with_and(self, phrases: Iterable[str]) -> str:
        """Join as in "a and b and c". Commas would blur with those in suppliers' names."""
        text = ""
        for phrase in phrases:
            text = self._localizer.listing([text, phrase]) if text else phrase
        return text

    def _condition_phrase(self, condition: Condition) -> str:
        _ = self._localizer.gettext
        advice, value = self._advice, condition.value
        match condition.path:
            case Path.SUPPLIER:
                return advice.supplier if advice else value
            case Path.AREA:
                return _("area {value}", value=advice.area if advice else value)
            case Path.TEXT:
                return _("this text") if advice else _("the text '{value}'", value=value)
            case Path.PATTERN:
                return _("this wording") if advice else _("a text like '{value}'", value=_readable(value))
            case Path.TOPIC:
                return _("'{value}'", value=value)
            case Path.ISSUER_TOPIC:
                return _("suppliers with '{value}' in their name", value=value)
            case Path.AREA_TOPIC:
                return _("areas with '{value}' in their name", value=value)
        return self._detail_phrase(condition)

    def _detail_phrase(self, condition: Condition) -> str:
        """A condition on a line's amount, or on a detail that e-invoices give."""
        _ = self._localizer.gettext
        value = condition.value
        match condition.path:
            case Path.AMOUNT:
                amount = self.number(round(Decimal(value), 2))
                return self._amount_range_phrase(amount, amount)
            case Path.BAND:
                low, high = (self.number(int(edge)) if edge else "∞" for edge in value.split(".."))
                return self._amount_range_phrase(low, high)
            case Path.VAT_RATE:
                return _("{value:,}% VAT", value=Decimal(value))
            case Path.ARTICLE:
                return _("article {value}", value=value)
            case Path.QUANTITY:
                return _("a quantity of {value:,}", value=Decimal(value))
            case Path.PAYMENT_METHOD:
                return _("payment by {value}", value=value)
            case Path.ACCOUNT_HINT:
                return _("the account hint '{value}'", value=value)
        raise ValueError(condition.path)

    def _amount_range_phrase(self, low: str, high: str) -> str:
        """A range between two formatted amounts, where "" leaves that end open."""
        _ = self._localizer.gettext
        if low == high:
            return low and _("an amount of {value}", value=low)
        if low and high:
            return _("an amount from {low} to {high}", low=low, high=high)
        return (
            _("an amount of at least {low}", low=low) if low else _("an amount of at most {high}", high=high)
        )

    def _rule_counts(self, rule: RuleEvidence) -> str:
        if not rule.conditions:
            return self._localizer.ngettext(
                "The one earlier line went to {account}",
                "{correct} of all {count} earlier lines went to {account}",
                rule.predicted,
                correct=rule.correct,
                account=rule.account,
            )
        arguments = {
            "conditions": self.conditions(rule.conditions),
            "correct": rule.correct,
            "account": rule.account,
        }
        if rule.newest:
            return self._localizer.ngettext(
                "{conditions}: the last line went to {account}",
                "{conditions}: {correct} of the last {count} lines went to {account}",
                rule.predicted,
                **arguments,
            )
        return self._localizer.ngettext(
            "{conditions}: the one earlier line went to {account}",
            "{conditions}: {correct} of {count} earlier lines went to {account}",
            rule.predicted,
            **arguments,
        )

    def _rule_streak(self, rule: RuleEvidence) -> str:
        """The clause that says that a rule with a mixed record was right lately."""
        if not rule.streak or rule.correct >= _MAX_ACCURACY_TO_MENTION_STREAK * rule.predicted:
            return ""
        return self._localizer.ngettext(", including the last", ", including the last {count:d}", rule.streak)

    def _cyclic_sentence(self, evidence: CyclicEvidence, account: str) -> str:
        return self._localizer.ngettext(
            "{conditions}: once booked to {account}; such a link held {correct} of {count} time",
            "{conditions}: once booked to {account}; such a link held {correct} of {count} times",
            evidence.predicted,
            conditions=self.conditions([evidence.condition]),
            account=account,
            correct=evidence.correct,
        )

    def _expert_sentence(self, evidence: ExpertEvidence, account: str) -> str:
        _ = self._localizer.gettext
        text = _("Your rule {rule:d} says {account}", rule=evidence.rule_id, account=account)
        if evidence.note:
            text += f" ({evidence.note})"
        if evidence.overrules:
            text += _("; the history alone would say {account}", account=evidence.overrules)
        return text

    def _influence_sentence(self, influence: Influence) -> str:
        _ = self._localizer.gettext
        shares, runner_up = self.shares(influence), influence.runner_up
        in_favour = self._join_with_and(name for name, share in shares[:2] if share > _MIN_SHARE_TO_MENTION)
        against = self._join_with_and(
            name for name, share in shares[:-3:-1] if share < -_MIN_SHARE_TO_MENTION
        )
        if in_favour:
            text = _("Ahead of {runner_up} mainly through {kinds}", runner_up=runner_up, kinds=in_favour)
        else:
            text = _("Level with {runner_up}", runner_up=runner_up)
        if against:
            text += _("; for {runner_up}: {kinds}", runner_up=runner_up, kinds=against)
        return text
