"""Evidence as sentences."""

from collections.abc import Sequence
from dataclasses import fields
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
    RuleEvidence,
    SuccessorEvidence,
    Suggestion,
    Unfamiliar,
)
from kontier.i18n.languages import Language
from kontier.wording.phrases import PHRASES

_NOTEWORTHY = 0.1
_CONTINENTAL = str.maketrans(",.", ".,")


class Wording:
    """Puts evidence into one language. Given the `advice`, conditions are spelled as on its line."""

    def __init__(self, language: Language | str = Language.EN, advice: Advice | None = None) -> None:
        self._column = list(Language).index(Language(language))
        self._advice = advice

    def reason(self, suggestion: Suggestion) -> str:
        """The one sentence for a suggestion: its strongest evidence, and whose postings it inherited."""
        inherited = [each for each in suggestion.evidence[1:] if isinstance(each, SuccessorEvidence)]
        return ". ".join(
            self.sentence(each, suggestion.account) for each in (*suggestion.evidence[:1], *inherited)
        )

    def sentence(self, evidence: Evidence, account: str) -> str:
        """One piece of evidence for an account."""
        match evidence:
            case RuleEvidence():
                return self._rule(evidence)
            case CyclicEvidence(condition, correct, predicted):
                counts = {"correct": self.number(correct), "predicted": self.number(predicted)}
                return self._say("cyclic", conditions=self.conditions([condition]), account=account, **counts)
            case CaseEvidence(similarity=similarity):
                return self._say("case", similarity=f"{similarity:.0%}", account=account)
            case ExpertEvidence(rule, note, overrules):
                said = self._say("expert", rule=rule, account=account) + (f" ({note})" if note else "")
                return said + (self._say("overrules", account=overrules) if overrules else "")
            case SuccessorEvidence(closed):
                return self._say("successor", account=account, closed=", ".join(closed))
            case Influence():
                return self._influence(evidence)
            case HandbookEvidence() | DecisionEvidence() | Unfamiliar():
                return self._say(evidence.kind, account=account)

    def conditions(self, conditions: Sequence[Condition]) -> str:
        """A rule's conditions, as the start of a sentence."""
        text = self._say("and").join(map(self._condition, conditions))
        return text if conditions and conditions[0].path is Path.SUPPLIER else text[:1].upper() + text[1:]

    def shares(self, influence: Influence) -> list[tuple[str, float]]:
        """Each kind of evidence by name with how far it moved the answer, the most favourable first."""
        shares = [(field.name, getattr(influence, field.name)) for field in fields(influence)]
        named = [(self._say(f"kind {kind}"), share) for kind, share in shares if not isinstance(share, str)]
        return sorted(named, key=lambda pair: -pair[1])

    def number(self, value: int | Decimal) -> str:
        """A number with the language's separators."""
        return f"{value:,}".translate(_CONTINENTAL) if self._column else f"{value:,}"

    def _say(self, key: str, **values: object) -> str:
        return PHRASES[key][self._column].format(**values)

    def _condition(self, condition: Condition) -> str:
        path, value = condition.path, condition.value
        if self._advice and path in (Path.TEXT, Path.PATTERN):
            return self._say(f"same {path}")
        if self._advice and path in (Path.SUPPLIER, Path.AREA):
            value = getattr(self._advice, path)
        if path is Path.BAND:
            low, high = (self.number(int(edge)) if edge else "∞" for edge in value.split(".."))
            return self._say(path, low=low, high=high)
        if path in (Path.AMOUNT, Path.VAT_RATE, Path.QUANTITY):
            value = self.number(round(Decimal(value), 2) if path is Path.AMOUNT else Decimal(value))
        return self._say(path, value=value)

    def _rule(self, rule: RuleEvidence) -> str:
        key = "rule, newest" if rule.newest else "rule, one" if rule.predicted == 1 else "rule"
        said = self._say(
            key if rule.conditions else "rule, empty",
            conditions=self.conditions(rule.conditions),
            correct=self.number(rule.correct),
            predicted=self.number(rule.predicted),
            account=rule.account,
        )
        if rule.streak and rule.correct < 0.75 * rule.predicted:
            said += self._say("streak" if rule.streak > 1 else "streak, one", streak=rule.streak)
        return said

    def _influence(self, influence: Influence) -> str:
        shares, rival, joined = self.shares(influence), influence.runner_up, self._say("and").join
        ahead = [name for name, share in shares[:2] if share > _NOTEWORTHY]
        behind = [name for name, share in shares[:-3:-1] if share < -_NOTEWORTHY]
        said = self._say("influence" if ahead else "influence, level", runner_up=rival, kinds=joined(ahead))
        return said + (
            self._say("influence, against", runner_up=rival, kinds=joined(behind)) if behind else ""
        )
