"""Telling when a line is like nothing before."""

import numpy as np

from kontier.domain.suggestions import Path
from kontier.graph.codes import Array
from kontier.graph.index import newest
from kontier.predict.history_index import BODIES, EncodedLines, HistoryIndex
from kontier.predict.signals import Signals
from kontier.predict.tallies import NEWEST

# An area or an amount is shared by lines that have nothing to do with each other.
_TELLING = np.array([bool({*body} - {Path.AREA, Path.AREA_TOPIC, Path.BAND, Path.AMOUNT}) for body in BODIES])
_RESEMBLANCE = 0.4


def unfamiliar_lines(memory: HistoryIndex, batch: EncodedLines, signals: Signals) -> Array:
    """Mark lines that share no supplier or topic with the history, and resemble no text or account."""
    tallies, pieces = signals.tallies, batch.features[0]
    strange = signals.handbook.max(axis=1) < _RESEMBLANCE
    strange[tallies.row[_TELLING[batch.atoms.bodies[tallies.atom]]]] = False
    indexes = [(each.holders, each.first_row) for each in memory.stretches]
    for row in np.flatnonzero(strange):
        own = pieces.indices[pieces.indptr[row] : pieces.indptr[row + 1]]
        shared = np.unique_counts(newest(indexes, own, NEWEST)[2]).counts
        strange[row] = shared.max(initial=0) <= _RESEMBLANCE * len(own)
    return np.asarray(strange)
