"""Learned rules and expert rules as sentences."""

import datetime
from decimal import Decimal

from kontier.domain.knowledge import ExpertRule, LearnedRule, RuleKind
from kontier.domain.suggestions import Condition, Path, RuleEvidence
from kontier.wording.reasons import Wording

_PHRASES: dict[str, tuple[str, str, str]] = {
    "cyclic": (
        "Same account as another line with {same}: right {correct} of {predicted} times",
        "Konto einer anderen Position mit {same}: richtig in {correct} von {predicted} Fällen",
        "Stesso conto di un'altra riga con {same}: giusto {correct} volte su {predicted}",
    ),
    "supplier": ("the same supplier", "demselben Lieferanten", "lo stesso fornitore"),
    "text": ("the same text", "demselben Text", "lo stesso testo"),
    "topic": ("a topic in common", "einem gemeinsamen Thema", "un argomento in comune"),
    "area": ("the same area", "demselben Bereich", "la stessa area"),
    "amount from to": (
        "an amount from {low} to {high}",
        "Betrag von {low} bis {high}",
        "importo da {low} a {high}",
    ),
    "amount from": ("an amount of at least {low}", "Betrag ab {low}", "importo di almeno {low}"),
    "amount to": ("an amount of at most {high}", "Betrag bis {high}", "importo fino a {high}"),
    "amount of": ("an amount of {low}", "Betrag {low}", "importo di {low}"),
    "date from to": ("dated {low} to {high}", "Datum vom {low} bis {high}", "data dal {low} al {high}"),
    "date from": ("dated from {low}", "Datum ab {low}", "data dal {low}"),
    "date to": ("dated up to {high}", "Datum bis {high}", "data fino al {high}"),
    "date of": ("dated {low}", "Datum {low}", "data {low}"),
    "day": ("{0:%Y-%m-%d}", "{0:%d.%m.%Y}", "{0:%d/%m/%Y}"),
}


class RuleWording(Wording):
    """Also puts whole rules into words."""

    def learned(self, rule: LearnedRule) -> str:
        """A learned rule with its counts."""
        if rule.kind is RuleKind.CYCLIC:
            counts = {"correct": self.number(rule.correct), "predicted": self.number(rule.predicted)}
            return self._phrase("cyclic").format(same=self._phrase(rule.conditions[0].path), **counts)
        evidence = RuleEvidence(rule.conditions, rule.account, rule.correct, rule.predicted, rule.confidence)
        return self.sentence(evidence, rule.account)

    def expert(self, rule: ExpertRule) -> str:
        """The conditions of an expert rule, as the start of a sentence."""
        named = (
            (Path.SUPPLIER, rule.supplier),
            (Path.AREA, rule.area),
            *((Path.TOPIC, each) for each in rule.topics),
        )
        parts = [self._condition(Condition(path, value)) for path, value in named if value]
        amounts = ("" if each is None else self._amount(each) for each in (rule.min_amount, rule.max_amount))
        parts += [
            self._range("amount", *amounts),
            self._range("date", *map(self._day, (rule.valid_from, rule.valid_to))),
        ]
        text = self._say("and").join(filter(None, parts))
        return text if rule.supplier else text[:1].upper() + text[1:]

    def _phrase(self, key: str) -> str:
        return _PHRASES[key][self._column]

    def _range(self, subject: str, low: str, high: str) -> str:
        ends = " of" if low == high else " from" * bool(low) + " to" * bool(high)
        return self._phrase(subject + ends).format(low=low, high=high) if low or high else ""

    def _amount(self, amount: Decimal) -> str:
        return self.number(amount + Decimal("0.00"))

    def _day(self, day: datetime.date | None) -> str:
        return self._phrase("day").format(day) if day else ""
