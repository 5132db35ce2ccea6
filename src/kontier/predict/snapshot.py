"""Converting a learned ranker to plain arrays and back, for a cache that needs no pickles."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial

import msgspec
import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import current_account
from kontier.domain.knowledge import Knowledge
from kontier.graph.codes import Array, encode
from kontier.graph.index import InvertedIndex
from kontier.predict.calibration import Calibration
from kontier.predict.combined import CombinedRanker
from kontier.predict.combiner import Combiner, shipped_combiner
from kontier.predict.history_index import HistoryIndex, Segment
from kontier.predict.profiles import Profiles

_MATRIX_PARTS = ("data", "indices", "indptr", "shape")
_FORMAT_VERSION = 3
"""Raise this when the same history would give other arrays. A new combiner is noticed by itself."""


def cache_key(knowledge: Knowledge) -> int:
    """A code for all that a ranker's arrays depend on besides the history."""
    current_accounts = [
        (number, current_account(number, knowledge.chart))
        for number, account in knowledge.chart.items()
        if account.closed
    ]
    weights = shipped_combiner().score_weights.tobytes()
    return int(encode([repr((_FORMAT_VERSION, knowledge.topics, current_accounts, weights))])[0])


def to_arrays(ranker: CombinedRanker) -> dict[str, Array]:
    """The ranker's history index and calibration as named arrays."""
    history = ranker.history
    names = history.accounts, history.texts, list(history.columns), len(history.segments)
    arrays = {
        "names": np.frombuffer(msgspec.json.encode(names), np.uint8),
        "idf": history.idf,
        **history.columns,
    }
    arrays |= {f"combiner.{name}": array for name, array in ranker.calibration.combiner.to_arrays().items()}
    arrays |= {"confidences": ranker.calibration.confidences, "right": ranker.calibration.right}
    for number, segment in enumerate(history.segments):
        arrays |= {f"{number}.first_row": np.array(segment.first_row), f"{number}.norms": segment.norms}
        arrays |= {f"{number}.squared_gradients": segment.profiles().squared_gradients}
        arrays |= _index_arrays(f"{number}.atoms", segment.atoms)
        arrays |= _index_arrays(f"{number}.lines_by_feature", segment.lines_by_feature)
        for name, matrix in (("vectors", segment.vectors), ("weights", segment.profiles().weights)):
            arrays |= {f"{number}.{name}.{part}": np.asarray(getattr(matrix, part)) for part in _MATRIX_PARTS}
    return arrays


def from_arrays(arrays: Mapping[str, Array], knowledge: Knowledge) -> CombinedRanker:
    """The ranker that `to_arrays` was given, under the same `cache_key` and combiner inputs."""
    accounts, texts, columns, segments = msgspec.json.decode(arrays["names"].tobytes())

    def index(prefix: str) -> InvertedIndex:
        return InvertedIndex(*(arrays[f"{prefix}.{field.name}"] for field in fields(InvertedIndex)))

    def matrix(prefix: str) -> csr_array:
        *stored, shape = (arrays[f"{prefix}.{part}"] for part in _MATRIX_PARTS)
        return csr_array(tuple(stored), shape=tuple(shape))

    history = HistoryIndex(
        tuple(accounts),
        tuple(texts),
        {name: arrays[name] for name in columns},
        idf=arrays["idf"],
        segments=tuple(
            Segment(
                int(arrays[f"{number}.first_row"]),
                index(f"{number}.atoms"),
                matrix(f"{number}.vectors"),
                arrays[f"{number}.norms"],
                index(f"{number}.lines_by_feature"),
                partial(Profiles, matrix(f"{number}.weights"), arrays[f"{number}.squared_gradients"]),
            )
            for number in range(segments)
        ),
    )
    combiner = Combiner.from_arrays(
        {name.removeprefix("combiner."): arrays[name] for name in arrays if name.startswith("combiner.")}
    )
    calibration = Calibration(combiner, arrays["confidences"], arrays["right"])
    return CombinedRanker(history, knowledge, calibration)


def _index_arrays(prefix: str, value: InvertedIndex) -> dict[str, Array]:
    return {f"{prefix}.{field.name}": np.asarray(getattr(value, field.name)) for field in fields(value)}
