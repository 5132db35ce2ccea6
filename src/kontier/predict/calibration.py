"""Adapting the combiner to the user's books, and finding from which probability a line is sure."""

from dataclasses import astuple, dataclass, field

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.combiner import Combiner, candidate_probabilities, shipped_combiner
from kontier.predict.training import refine
from kontier.predict.training_samples import TrainingSet

NEVER = 2.0
"""A threshold that no probability reaches."""
_EPOCHS, _LEARNING_RATE = 3, 2e-3
_MARGIN = 1.0
"""In standard deviations: how far the replay's errors must stay below what the precision allows."""
_MAX_ERROR_FACTOR = 3.5
"""However well the others do, no sure line may be this many times likelier to be wrong than is allowed."""
_SHORTFALLS = {50: 0.3, 100: 0.2, 200: 0.15}
"""Practice has changed if the hit rate of so many latest lines falls this far short of what was expected."""
_MIN_MISSED_ACCOUNTS = 3


@dataclass(frozen=True, slots=True)
class Calibration:
    """What a replay of the newest history showed.

    `confidences` and `right` describe the first suggestions of the adapted `combiner`. They are empty where
    there was nothing to replay, or where the replay ended in a change of practice.
    """

    combiner: Combiner = field(default_factory=shipped_combiner)
    confidences: Array = field(default_factory=lambda: np.zeros(0))
    right: Array = field(default_factory=lambda: np.zeros(0, bool))

    def fitted_to(self, replay: TrainingSet, accounts: Array) -> "Calibration":
        """The calibration after fine-tuning on replayed lines in time order, booked to these accounts."""
        if not len(accounts):
            return self
        # Going only halfway keeps what the books need changed, and halves the noise of one short replay.
        ends = astuple(self.combiner), astuple(refine(self.combiner, replay, _EPOCHS, _LEARNING_RATE))
        adapted = Combiner(*((start + end) / 2 for start, end in zip(*ends, strict=True)))
        latest = np.arange(len(accounts))[-max(_SHORTFALLS) :]
        if _practice_changed(*_first_suggestions(self.combiner, replay.take(latest)), accounts[latest]):
            return Calibration(adapted)
        return Calibration(adapted, *_first_suggestions(adapted, replay))

    def threshold(self, precision: float) -> float:
        """The lowest probability above which the replay was precise enough, or `NEVER`.

        Errors are taken as the mean of those made and those expected, which steadies a short replay.
        """
        order = np.argsort(-self.confidences, kind="stable")
        errors = np.cumsum(~self.right[order] + 1 - self.confidences[order]) / 2
        allowed = (1 - precision) * np.arange(1, len(order) + 1)
        precise_enough = np.flatnonzero(errors + 1 + _MARGIN * np.sqrt(allowed) <= allowed)
        if not len(precise_enough):
            return NEVER
        return max(
            float(self.confidences[order[precise_enough[-1]]]), 1 - _MAX_ERROR_FACTOR * (1 - precision)
        )


def _first_suggestions(combiner: Combiner, lines: TrainingSet) -> tuple[Array, Array]:
    """Each line's highest probability, and whether that candidate is the right account."""
    probabilities = candidate_probabilities(
        combiner.score_candidates(lines.values, lines.context), lines.valid
    )[:, :-1]
    return probabilities.max(axis=1), probabilities.argmax(axis=1) == lines.answers


def _practice_changed(confidences: Array, right: Array, accounts: Array) -> bool:
    """Whether the latest lines were right much less often than their probabilities promised.

    Several accounts must have been missed, since one odd invoice or supplier is no change of practice.
    """
    return any(
        (confidences - right)[-lines:].mean() > shortfall
        and len(np.unique(accounts[-lines:][~right[-lines:]])) >= _MIN_MISSED_ACCOUNTS
        for lines, shortfall in _SHORTFALLS.items()
    )
