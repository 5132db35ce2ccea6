"""The ablation of Panichi and Lazzeri (section 5.3): what validating pseudo-labels is worth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any

import numpy as np
from joblib import parallel_config
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold

from kontier.domain.evaluation import Ablation, AblationScore, AblationSplit, Classifier, Framework
from kontier.domain.journal import Posting
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line, Origin
from kontier.domain.problems import InputError
from kontier.domain.progress import Progress, ProgressStep
from kontier.domain.reconciliation import Pairing
from kontier.evaluate.classifiers import TrainedClassifier, train
from kontier.evaluate.metrics import share
from kontier.evaluate.parallel import run_trials
from kontier.evaluate.point_in_time import has_ground_truth
from kontier.evaluate.splits import even_cuts, invoice_starts
from kontier.reconcile import steps
from kontier.reconcile.matching import Match

FOLDS = 10
TIME_ORDERED_TEST_FOLDS = 4
"""Of ten consecutive folds, this many of the newest are tested, each after learning all before it."""
ASTAR_NODES = 20_000
"""A fortieth of what `reconcile --solver astar` allows, since each invoice is searched 84 times."""

_Fold = tuple[AblationSplit, Sequence[int], Sequence[int]]


def pair_with_summed_entries(history: Sequence[Line]) -> Iterator[Pairing]:
    """Pair each booked invoice with a journal entry made by summing its lines per account."""
    for _, group in groupby(history, lambda line: line.invoice_id):
        lines, totals = tuple(group), defaultdict[str, Decimal](Decimal)
        if all(line.amount is not None and line.origin is not Origin.JOURNAL for line in lines):
            for line in lines:
                totals[line.account] += line.amount or 0
            yield Pairing(lines, tuple(Posting(account, total) for account, total in totals.items()))


def ablate(
    pairings: Sequence[Pairing], knowledge: Knowledge, progress: Progress, workers: int | None
) -> Ablation:
    """Hide the accounts of these invoices, given in time order, and score each way to get them back."""
    if len(pairings) < FOLDS:
        raise InputError("evaluation.too_few_invoices_for_ablation", minimum=FOLDS, invoices=len(pairings))
    matches = steps.match_all([_without_accounts(pairing) for pairing in pairings], progress)
    truth = [
        replace(line, account=line.account if has_ground_truth(line) else forced, origin=None)
        for pairing, match in zip(pairings, matches, strict=True)
        for line, forced in zip(pairing.lines, match.forced(), strict=True)
    ]
    trials = [partial(_score_fold, knowledge, matches, fold) for fold in _folds(truth)]
    scores_by_setup = defaultdict(list)
    for fold in run_trials(trials, truth, ProgressStep.TRYING_PSEUDO_LABELS, progress, workers):
        for score in fold:
            scores_by_setup[score.split, score.classifier, score.framework].append(score)
    return Ablation(
        lines=len(truth),
        available=len(truth),
        invoices=len(pairings),
        matched=len(steps.matched_lines(matches, whole_invoices=True)),
        checkable=sum(bool(line.account) for line in truth),
        scores=tuple(map(_mean_score, scores_by_setup.values())),
    )


def _without_accounts(pairing: Pairing) -> Pairing:
    hidden = (replace(line, account="", origin=None, tax_key="", cost_centre="") for line in pairing.lines)
    return replace(pairing, lines=tuple(hidden))


def _folds(lines: Sequence[Line]) -> Iterator[_Fold]:
    """The folds of both splits, each with the indexes of the invoices to learn from and to test on."""
    starts = invoice_starts(lines)
    invoices = np.searchsorted(starts, np.arange(len(lines)), side="right") - 1
    for train_and_test in GroupKFold(FOLDS).split(invoices, groups=invoices):
        yield (
            AblationSplit.GROUPED,
            np.unique(invoices[train_and_test[0]]).tolist(),
            np.unique(invoices[train_and_test[1]]).tolist(),
        )
    cuts = np.searchsorted(starts, even_cuts(starts, len(lines), FOLDS)).tolist()
    for start, end in pairwise(cuts[-TIME_ORDERED_TEST_FOLDS - 1 :]):
        yield AblationSplit.TIME, range(start), range(start, end)


def _score_fold(
    knowledge: Knowledge, matches: Sequence[Match], fold: _Fold, truth: list[Line]
) -> list[AblationScore]:
    """Score every classifier and framework on one fold."""
    split, training, tested = (
        fold[0],
        [matches[index] for index in fold[1]],
        [matches[index] for index in fold[2]],
    )
    test = [line for match in tested for line in match.pairing.lines]
    accounts = {line.id: line.account for line in truth}
    size = sum(len(match.pairing.lines) for match in training)
    checkable_rows = [row for row, line in enumerate(test) if accounts[line.id]]
    true_accounts, scores = [accounts[test[row].id] for row in checkable_rows], []
    with parallel_config("sequential"):  # the folds have the cores already
        for classifier in Classifier if checkable_rows else ():
            for framework, labels, model in _train_frameworks(classifier, training, knowledge):
                predicted = np.array(model.predict(test))[checkable_rows]
                f1 = [
                    float(f1_score(true_accounts, predicted, average=kind)) for kind in ("weighted", "macro")
                ]
                labels_right = share(
                    line.account == accounts[line.id] for line in labels if accounts[line.id]
                )
                figures = (
                    float(np.mean(predicted == true_accounts)),
                    f1[0],
                    f1[1],
                    1 - len(labels) / size,
                    labels_right,
                )
                scores.append(AblationScore(split, classifier, framework, *figures))
    return scores


def _train_frameworks(
    classifier: Classifier, matches: Sequence[Match], knowledge: Knowledge
) -> Iterator[tuple[Framework, list[Line], TrainedClassifier]]:
    """Each framework with the labels that it ends up with, and the model that has learned them."""
    matched = steps.matched_lines(matches, whole_invoices=True)
    supervised_model = train(classifier, matched, knowledge)
    yield Framework.SUPERVISED, matched, supervised_model

    def retrain(framework: Framework, added: list[Line]) -> tuple[Framework, list[Line], TrainedClassifier]:
        labelled = {line.id: line for line in (*added, *matched) if line.account}
        labels = [
            labelled[line.id] for match in matches for line in match.pairing.lines if line.id in labelled
        ]
        return (
            framework,
            labels,
            train(classifier, labels, knowledge) if labels != matched else supervised_model,
        )

    matched_ids = {line.id for line in matched}
    unlabelled_matches = [match for match in matches if match.pairing.lines[0].id not in matched_ids]
    lines = [line for match in unlabelled_matches for line in match.pairing.lines]
    guesses = zip(lines, supervised_model.predict(lines), strict=True)
    yield retrain(Framework.PSEUDO_LABELS, [replace(line, account=account) for line, account in guesses])
    odds = steps.infer(supervised_model.odds, unlabelled_matches)
    yield retrain(
        Framework.VALIDATED,
        steps.settled_lines(
            unlabelled_matches, steps.validate_by_astar(unlabelled_matches, odds, ASTAR_NODES)
        ),
    )
    if classifier is Classifier.KONTIER:
        yield retrain(
            Framework.SOLVED,
            steps.settled_lines(unlabelled_matches, steps.validate(unlabelled_matches, odds)),
        )


def _mean_score(folds: Sequence[AblationScore]) -> AblationScore:
    means: dict[str, Any] = {}
    for name in ("accuracy", "weighted_f1", "macro_f1", "discarded", "labels_right"):
        values = [value for fold in folds if (value := getattr(fold, name)) is not None]
        means[name] = fmean(values) if values else None
    return replace(folds[0], **means)
