"""Telling that the account to which a line would usually go has been closed."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection

from kontier.domain.accounts import current_account
from kontier.domain.knowledge import ExpertRule, Knowledge
from kontier.domain.lines import Line
from kontier.domain.suggestions import Advice, ClosedAccount, DecisionEvidence, ExpertEvidence
from kontier.graph.topics import phrase
from kontier.predict.expert import AmountOf, active_rules, deciding_rules
from kontier.store.knowledge import latest_bookings

_LINES_SEARCHED, _LINES_COUNTED = 200, 10


def with_closed_accounts(
    connection: Connection, known: Knowledge, lines: Sequence[Line], advice: list[Advice], amount_of: AmountOf
) -> list[Advice]:
    """The advice, no longer sure where a closed account has taken a rule or the supplier's habit away."""
    closed = {number for number, account in known.chart.items() if account.closed}
    if not closed:
        return advice
    off = set(known.expert_rules) - set(active_rules(known))
    rules = deciding_rules(known.expert_rules if off else (), lines, amount_of)
    ended = {number for number in closed if not current_account(number, known.chart)}
    bookings = latest_bookings(connection, {line.supplier for line in lines} - {""}, ended, _LINES_SEARCHED)
    habits = {supplier: _Habit(booked) for supplier, booked in bookings.items()}
    told = []
    for line, given, rule in zip(lines, advice, rules, strict=True):
        usual = habits[line.supplier].account(line) if line.supplier in habits else ""
        reason = ClosedAccount(usual) if usual in ended and not _is_decided(given) else None
        if rule and rule in off:
            reason = _switched_off(rule, given, known)
        told.append(given.doubted(reason) if reason and given.suggestions else given)
    return told


class _Habit:
    """Where a supplier's lines went, from their descriptions and accounts, the latest first."""

    def __init__(self, booked: Sequence[tuple[str, str]]) -> None:
        self._by_text = {phrase(description): account for description, account in reversed(booked)}
        latest = [account for _, account in booked[:_LINES_COUNTED]]
        ((account, count),) = Counter(latest).most_common(1)
        self._usual = account if 2 * count > len(latest) else ""

    def account(self, line: Line) -> str:
        """That of the last line with this text, or else that of most of the last lines."""
        return self._by_text.get(phrase(line.description), self._usual)


def _is_decided(advice: Advice) -> bool:
    reasons = (reason for first in advice.suggestions[:1] for reason in first.evidence)
    return any(isinstance(reason, ExpertEvidence | DecisionEvidence) for reason in reasons)


def _switched_off(rule: ExpertRule, advice: Advice, known: Knowledge) -> ClosedAccount | None:
    """Nothing needs saying where a plain rule's successor account comes first anyway."""
    account = next(number for number in rule.accounts if current_account(number, known.chart) != number)
    first_accounts = [first.account for first in advice.suggestions[:1]]
    is_followed = not rule.coding and first_accounts == [current_account(account, known.chart)]
    return None if is_followed else ClosedAccount(account, rule.id)
