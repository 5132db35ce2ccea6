import datetime
from dataclasses import replace

import pytest
from samples.purchases import FIRST_DAY, purchases

from kontier.domain.accounts import Account
from kontier.domain.evaluation import Approach
from kontier.domain.knowledge import CaseWeights, ExpertRule, Knowledge
from kontier.domain.progress import silent
from kontier.domain.suggestions import Enrichment
from kontier.evaluate.comparison import predict_run
from kontier.evaluate.replay import ReplaySchedule, replay
from kontier.evaluate.splits import run_splits

LINES = purchases(noise=0.2)
SCHEDULE = ReplaySchedule(lines=1000, steps=100, stages=2)


def relabelled(rows):
    """The books as they would be had these rows gone to a new account, whose name fits them well."""
    lines = [replace(line, account="9999") if row in rows else line for row, line in enumerate(LINES)]
    chart = {"9999": Account("9999", "Kopierpapier Diesel Mobilfunk Bewirtung")}
    return lines, Knowledge(chart, case_weights=CaseWeights(0, 0, 3, 0, 0))


@pytest.mark.parametrize("shuffled", [False, True])
def test_no_label_outside_training_and_validation_changes_a_run(shuffled):
    folds = run_splits(LINES, shuffled=shuffled)[3]
    lines, knowledge = relabelled(set(range(len(LINES))) - {*folds.training, *folds.validation})
    before, after = (
        predict_run(Knowledge(), folds, Enrichment.FULL, LINES),
        predict_run(knowledge, folds, Enrichment.FULL, lines),
    )
    assert (before.accounts, before.case_weights, before.simulated_rules) == (
        after.accounts,
        after.case_weights,
        after.simulated_rules,
    )


def test_the_validation_fold_only_tunes():
    folds = run_splits(LINES)[3]
    lines, knowledge = relabelled({*folds.validation})
    before, after = (
        predict_run(Knowledge(), folds, Enrichment.FULL, LINES),
        predict_run(knowledge, folds, Enrichment.FULL, lines),
    )
    for approach in (Approach.COMBINED, Approach.RULES, Approach.LAST_ACCOUNT):
        assert before.accounts[approach] == after.accounts[approach]


def test_later_labels_cannot_change_an_earlier_suggestion_in_the_replay():
    before = replay(LINES, Knowledge(), SCHEDULE, silent, 1)
    day = sorted({outcome.step for outcome in before})[4]
    after = replay(*relabelled(range(day, len(LINES))), SCHEDULE, silent, 1)
    until = sum(outcome.step <= day for outcome in before)
    assert before[:until] == after[:until]
    assert any("9999" in outcome.accounts for outcome in after[until:]), (
        "a day's bookings must count on the next"
    )


def test_a_rule_counts_only_after_the_day_it_was_written():
    written = FIRST_DAY + datetime.timedelta(22)
    knowledge = Knowledge(
        expert_rules=(ExpertRule("7000", supplier="Gasthof Fiktiv", id=1, created=written),)
    )
    for outcome in replay(LINES, knowledge, SCHEDULE, silent, 1):
        line = LINES[outcome.row]
        assert (outcome.accounts[0] == "7000") == (line.supplier == "Gasthof Fiktiv" and line.date > written)

    predictions = predict_run(knowledge, run_splits(LINES)[-1], Enrichment.FULL, LINES).accounts
    following = {
        approach for approach, ranked in predictions.items() if any("7000" in accounts for accounts in ranked)
    }
    assert following == {Approach.COMBINED, Approach.RULES_OWN}


def test_simulated_knowledge_comes_from_the_validation_fold():
    lines = purchases(400)
    folds = run_splits(lines)[-1]
    changed = [
        replace(line, supplier="Ladesäule Fiktiv", account="4531")
        if row >= folds.validation[0] and "Tank" in line.supplier
        else line
        for row, line in enumerate(lines)
    ]
    predictions = predict_run(Knowledge(), folds, Enrichment.FULL, changed)
    assert {rule.account for rule in predictions.simulated_rules} == {"4531"}
    assert any(accounts[0] == "4531" for accounts in predictions.accounts[Approach.RULES_SIMULATED])
    assert not any("4531" in accounts for accounts in predictions.accounts[Approach.RULES])
