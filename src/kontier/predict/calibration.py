"""Fitting probabilities to the user's books, and finding from which one a line is sure."""

from dataclasses import dataclass, field

import numpy as np

from kontier.graph.codes import Array
from kontier.predict.combiner import probabilities

_PRIOR_LINES = 300
"""The shipped combiner's word counts as much as this many replayed lines."""
_MARGIN = 0.5
"""In standard deviations: how far the replay's errors must stay below what the precision allows."""
_LATEST = 150


@dataclass(frozen=True, slots=True)
class Calibration:
    """What a replay of the newest history showed.

    Scores are multiplied by `scale`, and "none of these" scores `none`. `confidences` and `right` describe the
    replayed lines' first suggestions, in time order.
    """

    scale: float = 1.0
    none: float = 0.0
    confidences: Array = field(default_factory=lambda: np.zeros(0))
    right: Array = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, scores: Array, valid: Array, answers: Array) -> "Calibration":
        chances = probabilities(scores, valid)[:, :-1]
        return cls(1.0, 0.0, chances.max(axis=1), chances.argmax(axis=1) == answers)

    def probabilities(self, scores: Array, valid: Array) -> Array:
        return probabilities(scores * np.float32(self.scale), valid, self.none)[:, :-1]

    def threshold(self, precision: float) -> float:
        """The lowest probability above which the replay was precise enough; above 1 where there is none."""
        order = np.argsort(-self.confidences, kind="stable")
        errors = np.cumsum(~self.right[order])
        allowed = (1 - precision) * np.arange(1, len(order) + 1)
        enough = np.flatnonzero(errors + 1 + _MARGIN * np.sqrt(allowed) <= allowed)
        return float(self.confidences[order[enough[-1]]]) if len(enough) else 2.0
