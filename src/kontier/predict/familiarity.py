"""Detecting unfamiliar lines, which resemble nothing in the history."""

import numpy as np

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array
from kontier.graph.index import newest_lines
from kontier.predict.history_index import BODIES, EncodedLines, HistoryIndex
from kontier.predict.signals import Signals
from kontier.predict.tallies import NEWEST

# An area or an amount is shared by lines that have nothing to do with each other.
_IS_SPECIFIC_BODY = np.array(
    [bool({*body} - {Path.AREA, Path.AREA_TOPIC, Path.BAND, Path.AMOUNT}) for body in BODIES]
)
_MIN_RESEMBLANCE = 0.4


def unfamiliar_lines(history: HistoryIndex, encoded: EncodedLines, signals: Signals) -> Array:
    """Mark lines that share no supplier or topic with the history, and resemble no text or account."""
    tallies, ngrams = signals.tallies, encoded.features[0]
    unfamiliar = signals.handbook.max(axis=1) < _MIN_RESEMBLANCE
    unfamiliar[tallies.row[_IS_SPECIFIC_BODY[encoded.atoms.bodies[tallies.atom]]]] = False
    indexes = [(segment.lines_by_feature, segment.first_row) for segment in history.segments]
    for row in np.flatnonzero(unfamiliar):
        line_ngrams = ngrams.indices[ngrams.indptr[row] : ngrams.indptr[row + 1]]
        shared = np.unique_counts(newest_lines(indexes, line_ngrams, NEWEST)[2]).counts
        unfamiliar[row] = shared.max(initial=0) <= _MIN_RESEMBLANCE * len(line_ngrams)
    return np.asarray(unfamiliar)
