"""The accounts that are missed most often, and expert rules that would have found them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from kontier.domain.accounts import Account, current_account
from kontier.domain.knowledge import ExpertRule, Knowledge, MissedLine, Proposal, TopicKind, WeakAccount
from kontier.domain.lines import Line
from kontier.graph.codes import Array
from kontier.graph.topics import contains, normalise, phrase, recognise_topics
from kontier.predict.expert import (
    ExpertRuleMatcher,
    active_rules,
    count_conditions,
    deciding_rules,
    rule_hash,
)
from kontier.predict.history import invoice_indices
from kontier.predict.ranking import RankedAccounts

_WORST_ACCOUNTS = 5
_TRAINING_LINES = 20_000
_SEED_LINES = 300
_MAX_CANDIDATE_RULES = 600
_RULES_PER_ACCOUNT = 3
_MIN_INVOICES = 2
_MIN_PRECISION = 0.7
_DECAY = 0.9
"""How much less each invoice counts than the next that a rule fires on."""
_SMOOTHING = 1.0
"""Added to a rule's invoices as if wrong, so that a rule with few of them looks less precise."""
_BREAK_COST = 2
"""How many fixed suggestions make up for one right suggestion that a rule would break."""


def weak_accounts(
    training: Sequence[Line],
    validation: Sequence[Line],
    rankings: Sequence[RankedAccounts],
    knowledge: Knowledge,
    refused: Sequence[ExpertRule] = (),
) -> Iterator[WeakAccount]:
    """The open accounts by how many of their validation lines were missed, each with rules that would help.

    Args:
        training: The booked lines before the validation lines, in time order.
        validation: Later booked lines, in time order.
        rankings: What was suggested for each validation line. The expert rules are applied on top.
        knowledge: The chart, the choice of topics, and the expert rules that there are already.
        refused: Rules that a person dismissed or removed. Nothing is proposed for the sake of their lines.
    """
    replay = _Replay(training[-_TRAINING_LINES:], validation, rankings, knowledge)
    return (replay.examine(account, refused) for account in replay.most_missed())


def propose_rules(
    training: Sequence[Line],
    validation: Sequence[Line],
    rankings: Sequence[RankedAccounts],
    knowledge: Knowledge | None = None,
) -> tuple[ExpertRule, ...]:
    """Simulated expert knowledge: the rules proposed for the five worst accounts, numbered from 1."""
    weak = islice(weak_accounts(training, validation, rankings, knowledge or Knowledge()), _WORST_ACCOUNTS)
    rules = (proposal.rule for account in weak for proposal in account.proposals)
    return tuple(replace(rule, id=number) for number, rule in enumerate(rules, 1))


def draft_rule(line: Line, account: str, booked: ExpertRuleMatcher, knowledge: Knowledge) -> ExpertRule:
    """The rule on a line's supplier, with or without one of its words, that fits the booked lines best."""
    base = ExpertRule(account, supplier=line.supplier)
    with_topic = [replace(base, topics=(word,)) for word in _topic_words(line, knowledge)]

    def score(rule: ExpertRule) -> tuple[int, bool, int]:
        accounts = [current_account(booked.lines[row].account, knowledge.chart) for row in booked.rows(rule)]
        right = accounts.count(account)
        # Where the history does not choose, the narrower rule is safer, and a long word tells more.
        return right - _BREAK_COST * (len(accounts) - right), bool(rule.topics), len("".join(rule.topics))

    return max([*with_topic, *[base] * bool(line.supplier)], key=score, default=replace(base, area=line.area))


def _topic_words(line: Line, knowledge: Knowledge) -> list[str]:
    """A description's one-word topics and added phrases, but for numbers and the supplier's name."""
    topics = recognise_topics([normalise(line.description)], TopicKind.DESCRIPTION, knowledge.topics)
    names, supplier = (
        dict.fromkeys(map(topics.name, np.flatnonzero(topics.sizes == 1).tolist())),
        phrase(line.supplier),
    )
    return [name for name in names if not name.isdigit() and not contains(supplier, name)]


class _Replay:
    """The training lines followed by the validation lines, with which of the latter were hit or missed."""

    def __init__(
        self,
        training: Sequence[Line],
        validation: Sequence[Line],
        rankings: Sequence[RankedAccounts],
        knowledge: Knowledge,
    ) -> None:
        self._knowledge, self._lines = knowledge, [*training, *validation]
        self._matcher = ExpertRuleMatcher(self._lines)
        self._invoices = invoice_indices(self._lines)
        self._accounts = np.array(
            [current_account(line.account, knowledge.chart) or "" for line in self._lines], object
        )
        decided = zip(deciding_rules(active_rules(knowledge), validation), rankings, strict=True)
        first_accounts = [rule.account if rule else "".join(ranked.accounts[:1]) for rule, ranked in decided]
        self._suggested = np.array([""] * len(training) + first_accounts, object)
        self._replayed = (np.arange(len(self._lines)) >= len(training)) & (self._accounts != "")
        self._hit = self._replayed & (self._suggested == self._accounts)
        self._missed = self._replayed & ~self._hit

    def most_missed(self) -> list[str]:
        """The accounts with missed lines, most misses first."""
        return [account for account, _ in Counter(self._accounts[self._missed]).most_common()]

    def examine(self, account: str, refused: Sequence[ExpertRule]) -> WeakAccount:
        """An account's missed lines, with rules for misses that no present or refused rule covers."""
        on_account = self._accounts == account
        missed = np.flatnonzero(on_account & self._missed)[::-1]
        uncovered = on_account & self._missed
        for rule in (*refused, *self._knowledge.expert_rules):
            if current_account(rule.account, self._knowledge.chart) == account:
                uncovered[self._matcher.rows(rule)] = False
        return WeakAccount(
            self._knowledge.chart.get(account, Account(account)),
            int((on_account & self._replayed).sum()),
            len(missed),
            tuple(MissedLine(self._lines[row], self._suggested[row]) for row in missed),
            tuple(self._choose(account, on_account, uncovered)),
        )

    def _choose(self, account: str, on_account: Array, uncovered: Array) -> Iterator[Proposal]:
        """Choose greedily: the reliable rule that fixes most `uncovered` lines, then the next best."""
        reliable = []
        for rule in self._candidates(account, np.flatnonzero(uncovered)[::-1][:_SEED_LINES]):
            rows = np.array(self._matcher.rows(rule), np.int64)
            if (
                self._still_missed(rows, on_account)
                and (precision := self._precision(rows, on_account)) >= _MIN_PRECISION
            ):
                reliable.append((rule, rows, rows[self._hit[rows] & ~on_account[rows]], precision))
        for _ in range(_RULES_PER_ACCOUNT * bool(reliable)):
            scores = [
                (
                    self._invoice_count(rows[uncovered[rows]]) - _BREAK_COST * self._invoice_count(broken),
                    precision,
                    -count_conditions(rule),
                )
                for rule, rows, broken, precision in reliable
            ]
            if max(scores)[0] < _MIN_INVOICES:
                return
            rule, rows, broken, _ = reliable[scores.index(max(scores))]
            yield Proposal(rule_hash(rule), rule, int((on_account & self._missed)[rows].sum()), len(broken))
            uncovered[rows] = False

    def _candidates(self, account: str, rows: Array) -> list[ExpertRule]:
        """The combinations of conditions that the lines of several invoices share."""
        invoices = defaultdict(set)
        for row in rows:
            line = self._lines[row]
            topics = [(), *((word,) for word in _topic_words(line, self._knowledge))]
            for combination in product(topics, ("", line.supplier), ("", line.area), [None]):
                invoices[combination].add(self._invoices[row])
            invoices[(), line.supplier, "", line.amount if line.supplier else None].add(self._invoices[row])
        shared = [
            combination
            for combination in invoices
            if any(combination[:3]) and len(invoices[combination]) >= _MIN_INVOICES
        ]
        shared.sort(key=lambda combination: -len(invoices[combination]))
        return [
            ExpertRule(account, topics, supplier, area, amount, amount)
            for topics, supplier, area, amount in shared[:_MAX_CANDIDATE_RULES]
        ]

    def _still_missed(self, rows: Array, on_account: Array) -> bool:
        """Whether the rule's newest invoice was missed. If not, learning caught up or practice changed."""
        newest = rows[self._invoices[rows] == self._invoices[rows[-1:]]]
        return bool((self._missed[newest] & on_account[newest]).any())

    def _precision(self, rows: Array, on_account: Array) -> float:
        """The share of a rule's lines on its account. Invoices count alike, the newest most."""
        _, places, sizes = np.unique(self._invoices[rows], return_inverse=True, return_counts=True)
        weights = _DECAY ** np.arange(len(sizes))[::-1]
        return float(weights @ (np.bincount(places, on_account[rows]) / sizes) / (weights.sum() + _SMOOTHING))

    def _invoice_count(self, rows: Array) -> int:
        return len(set(self._invoices[rows].tolist()))
