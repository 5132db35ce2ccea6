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
from kontier.evaluate.classifiers import Model, train
from kontier.evaluate.figures import share
from kontier.evaluate.hindsight import can_judge
from kontier.evaluate.splits import even_cuts, invoice_starts
from kontier.evaluate.workers import spread
from kontier.reconcile import steps
from kontier.reconcile.matching import Match

FOLDS = 10
TESTED_IN_TIME = 4
"""Of ten consecutive folds, this many of the newest are tested, each after learning all before it."""
ASTAR_NODES = 20_000
"""A fortieth of what `reconcile --solver astar` allows, since each invoice is searched 84 times."""

_Fold = tuple[AblationSplit, Sequence[int], Sequence[int]]


def summed(history: Sequence[Line]) -> Iterator[Pairing]:
    """Each booked invoice beside the journal entry that its lines add up to."""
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
        raise InputError(
            f"The ablation needs at least {FOLDS} invoices with amounts, and the books hold {len(pairings)}.",
            "Import more history, or invoices with their journal.",
        )
    matches = steps.match_all([_unlabelled(each) for each in pairings], progress)
    truth = [
        replace(line, account=line.account if can_judge(line) else forced, origin=None)
        for pairing, match in zip(pairings, matches, strict=True)
        for line, forced in zip(pairing.lines, match.forced(), strict=True)
    ]
    trials = [partial(_fold, knowledge, matches, fold) for fold in _folds(truth)]
    found = defaultdict(list)
    for fold in spread(trials, truth, ProgressStep.TRYING_PSEUDO_LABELS, progress, workers):
        for score in fold:
            found[score.split, score.classifier, score.framework].append(score)
    return Ablation(
        lines=len(truth),
        available=len(truth),
        invoices=len(pairings),
        matched=len(steps.matched_lines(matches, whole_invoices=True)),
        checkable=sum(bool(line.account) for line in truth),
        scores=tuple(map(_mean, found.values())),
    )


def _unlabelled(pairing: Pairing) -> Pairing:
    hidden = (replace(line, account="", origin=None, tax_key="", cost_centre="") for line in pairing.lines)
    return replace(pairing, lines=tuple(hidden))


def _folds(lines: Sequence[Line]) -> Iterator[_Fold]:
    """The invoices to learn from and to test on."""
    starts = invoice_starts(lines)
    invoices = np.searchsorted(starts, np.arange(len(lines)), side="right") - 1
    for sides in GroupKFold(FOLDS).split(invoices, groups=invoices):
        yield (
            AblationSplit.GROUPED,
            np.unique(invoices[sides[0]]).tolist(),
            np.unique(invoices[sides[1]]).tolist(),
        )
    cuts = np.searchsorted(starts, even_cuts(starts, len(lines), FOLDS)).tolist()
    for start, end in pairwise(cuts[-TESTED_IN_TIME - 1 :]):
        yield AblationSplit.TIME, range(start), range(start, end)


def _fold(
    knowledge: Knowledge, matches: Sequence[Match], fold: _Fold, truth: list[Line]
) -> list[AblationScore]:
    split, training, tested = fold[0], [matches[at] for at in fold[1]], [matches[at] for at in fold[2]]
    test = [line for each in tested for line in each.pairing.lines]
    accounts = {line.id: line.account for line in truth}
    size = sum(len(each.pairing.lines) for each in training)
    judges = [row for row, line in enumerate(test) if accounts[line.id]]
    wanted, scores = [accounts[test[row].id] for row in judges], []
    with parallel_config("sequential"):  # the folds have the cores already
        for classifier in Classifier if judges else ():
            for framework, labels, model in _frameworks(classifier, training, knowledge):
                guesses = np.array(model.predict(test))[judges]
                f1 = [float(f1_score(wanted, guesses, average=kind)) for kind in ("weighted", "macro")]
                right = share(line.account == accounts[line.id] for line in labels if accounts[line.id])
                figures = float(np.mean(guesses == wanted)), f1[0], f1[1], 1 - len(labels) / size, right
                scores.append(AblationScore(split, classifier, framework, *figures))
    return scores


def _frameworks(
    classifier: Classifier, matches: Sequence[Match], knowledge: Knowledge
) -> Iterator[tuple[Framework, list[Line], Model]]:
    """Each framework with the labels that it ends up with, and the model that has learned them."""
    matched = steps.matched_lines(matches, whole_invoices=True)
    first = train(classifier, matched, knowledge)
    yield Framework.SUPERVISED, matched, first

    def again(framework: Framework, added: list[Line]) -> tuple[Framework, list[Line], Model]:
        labelled = {line.id: line for line in (*added, *matched) if line.account}
        labels = [labelled[line.id] for each in matches for line in each.pairing.lines if line.id in labelled]
        return framework, labels, train(classifier, labels, knowledge) if labels != matched else first

    known = {line.id for line in matched}
    rest = [each for each in matches if each.pairing.lines[0].id not in known]
    lines = [line for each in rest for line in each.pairing.lines]
    guesses = zip(lines, first.predict(lines), strict=True)
    yield again(Framework.PSEUDO_LABELS, [replace(line, account=account) for line, account in guesses])
    odds = steps.infer(first.odds, rest)
    yield again(
        Framework.VALIDATED, steps.settled_lines(rest, steps.validate_by_astar(rest, odds, ASTAR_NODES))
    )
    if classifier is Classifier.KONTIER:
        yield again(Framework.SOLVED, steps.settled_lines(rest, steps.validate(rest, odds)))


def _mean(folds: Sequence[AblationScore]) -> AblationScore:
    means: dict[str, Any] = {}
    for name in ("accuracy", "weighted_f1", "macro_f1", "discarded", "labels_right"):
        values = [value for each in folds if (value := getattr(each, name)) is not None]
        means[name] = fmean(values) if values else None
    return replace(folds[0], **means)
