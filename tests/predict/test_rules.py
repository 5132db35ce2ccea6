"""The sparse counts and max+ against the definitions, written out with plain loops."""

from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given
from samples.knowledge import histories

from kontier.domain.accounts import Account
from kontier.domain.knowledge import Knowledge, RuleFilter, TopicKind
from kontier.domain.lines import Line
from kontier.graph.topics import normalise, recognise_topics
from kontier.predict.rule_search import LearnedRuleTable
from kontier.predict.rules import DEPTH, RuleRanker

CYCLIC = ("supplier", "text", "topic", "area")


def topics(text, kind):
    occurrences = recognise_topics([normalise(text)], kind)
    return {occurrences.name(entry) for entry in range(len(occurrences.codes))}


def bodies(line):
    supplier, area, words = (
        normalise(line.supplier),
        normalise(line.area),
        topics(line.description, TopicKind.DESCRIPTION),
    )
    band = "" if line.amount is None else {0: "0..1", 1: "10..20", 2: "20..50"}[abs(line.amount) // 10]
    candidates = {
        ("supplier", supplier),
        ("text", normalise(line.description)),
        ("area", area),
        ("article", normalise(line.article)),
        ("account_hint", line.account_hint),
        ("supplier+band", supplier, band),
        *(("topic", word) for word in words),
        *(("issuer_topic", word) for word in topics(line.supplier, TopicKind.ISSUER)),
        *(("supplier+topic", supplier, word) for word in words if " " not in word),
        *(("area+topic", area, word) for word in words if " " not in word),
    }
    return {body for body in candidates if all(body)}


def learn(history):
    """(body, account) -> (correct, predicted) for every rule that is kept."""
    held = [(bodies(line), line.account) for line in history]
    predicted = Counter(body for line_bodies, _ in held for body in line_bodies)
    correct = Counter((body, account) for line_bodies, account in held for body in line_bodies)
    rules = {rule: (count, predicted[rule[0]]) for rule, count in correct.items() if count > 1}
    for account, count in Counter(line.account for line in history).items():
        rules[("empty",), account] = count, len(history)
    for path in CYCLIC:
        guesses = {
            (row, account)
            for row, (line_bodies, _) in enumerate(held)
            for other, (other_bodies, account) in enumerate(held)
            if row != other and any(body[0] == path for body in line_bodies & other_bodies)
        }
        if right := sum(history[row].account == account for row, account in guesses):
            rules[("cyclic", path), ""] = right, len(guesses)
    return rules, held


def strengths(line, account, rules, held):
    """The confidences of an account's rules on a line, as max+ compares them."""
    line_bodies = bodies(line)
    linked = {
        body[0] for other_bodies, booked in held if booked == account for body in line_bodies & other_bodies
    }
    fired = [(body, account) for body in (*line_bodies, ("empty",))] + [
        (("cyclic", path), "") for path in linked
    ]
    confidences = sorted(
        (np.float32(rules[r][0] / (rules[r][1] + 5)) for r in fired if r in rules), reverse=True
    )
    return (confidences + [0] * DEPTH)[:DEPTH]


def body_of(rule):
    values = (
        condition.path if rule.kind == "cyclic" else normalise(condition.value)
        for condition in rule.conditions
    )
    return rule.kind, *values


@given(histories)
def test_every_rule_is_counted_exactly(history):
    listing = LearnedRuleTable(RuleRanker(history, Knowledge()).counts, {})
    rules = list(listing.rules(listing.find(RuleFilter())))
    assert {(body_of(rule), rule.account): (rule.correct, rule.predicted) for rule in rules} == learn(
        history
    )[0]
    assert [rule.confidence for rule in rules] == sorted(
        (r.correct / (r.predicted + 5) for r in rules), reverse=True
    )
    assert len({rule.key for rule in rules}) == len(rules)


@given(histories)
def test_accounts_are_ordered_by_max_plus(lines):
    history, asked = lines[3:], [*lines[:3], Line()]
    rules, held = learn(history)
    ranker = RuleRanker(history, Knowledge())
    for line, ranked, first in zip(
        asked, ranker.rank(asked, 10, True), ranker.rank(asked, 1, False), strict=True
    ):
        assert sorted(ranked.accounts) == sorted({booked.account for booked in history})
        expected = [strengths(line, account, rules, held) for account in ranked.accounts]
        assert expected == sorted(expected, reverse=True)
        assert np.allclose(ranked.probabilities, [confidences[0] for confidences in expected], atol=1e-6)
        assert first.accounts == ranked.accounts[:1]
        assert all(ranked.evidence)


@given(histories)
def test_a_closed_account_counts_for_its_successor(history):
    chart = {"0480": Account("0480", closed=True, successor="4930"), "5912": Account("5912", closed=True)}
    moved = [replace(line, account="4930") if line.account == "0480" else line for line in history]
    ranked = RuleRanker(history, Knowledge(chart)).rank(history, 10, True)
    assert ranked == RuleRanker(moved, Knowledge(chart)).rank(history, 10, True)
    assert not {"0480", "5912"} & {account for ranking in ranked for account in ranking.accounts}


def test_an_empty_history_ranks_nothing():
    (ranked,) = RuleRanker([], Knowledge()).rank([Line("A", "b")], 3, True)
    assert (ranked.accounts, ranked.unfamiliar) == ([], True)
