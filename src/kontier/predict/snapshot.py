"""A learned ranker as plain arrays, for a cache that holds no code."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import msgspec
import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import current_account
from kontier.domain.knowledge import Knowledge
from kontier.graph.codes import Array, encode
from kontier.graph.index import Index
from kontier.predict.calibration import Calibration
from kontier.predict.combined import CombinedRanker
from kontier.predict.combiner import Combiner, shipped
from kontier.predict.history_index import HistoryIndex, Segment
from kontier.predict.profiles import Profiles

_MATRIX = ("data", "indices", "indptr", "shape")
_LAYOUT = 2
"""Raise this when the same history would give other arrays. A new combiner is noticed by itself."""


def cache_key(knowledge: Knowledge) -> int:
    """A code for all that a ranker's arrays depend on besides the history."""
    heirs = [
        (number, current_account(number, knowledge.chart))
        for number, each in knowledge.chart.items()
        if each.closed
    ]
    return int(encode([repr((_LAYOUT, knowledge.topics, heirs, shipped().score_weights.tobytes()))])[0])


def to_arrays(ranker: CombinedRanker) -> dict[str, Array]:
    """The ranker's memory and calibration."""
    memory = ranker.history
    names = memory.accounts, memory.texts, list(memory.columns), len(memory.stretches)
    arrays = {
        "names": np.frombuffer(msgspec.json.encode(names), np.uint8),
        "rarities": memory.rarities,
        **memory.columns,
    }
    arrays |= _fields("combiner", ranker.calibration.combiner)
    arrays |= {"confidences": ranker.calibration.confidences, "right": ranker.calibration.right}
    for number, stretch in enumerate(memory.stretches):
        arrays |= {f"{number}.first_row": np.array(stretch.first_row), f"{number}.lengths": stretch.lengths}
        arrays |= {f"{number}.effort": stretch.profiles().effort}
        arrays |= _fields(f"{number}.atoms", stretch.atoms) | _fields(f"{number}.holders", stretch.holders)
        for name, matrix in (("vectors", stretch.vectors), ("weights", stretch.profiles().weights)):
            arrays |= {f"{number}.{name}.{part}": np.asarray(getattr(matrix, part)) for part in _MATRIX}
    return arrays


def from_arrays(arrays: Mapping[str, Array], knowledge: Knowledge) -> CombinedRanker:
    """The ranker that `to_arrays` was given, under the same `cache_key`."""
    accounts, texts, columns, stretches = msgspec.json.decode(arrays["names"].tobytes())

    def parts(prefix: str, kind: type[Index | Combiner]) -> list[Any]:
        return [arrays[f"{prefix}.{field.name}"] for field in fields(kind)]

    def matrix(prefix: str) -> csr_array:
        *stored, shape = (arrays[f"{prefix}.{part}"] for part in _MATRIX)
        return csr_array(tuple(stored), shape=tuple(shape))

    memory = HistoryIndex(
        tuple(accounts),
        tuple(texts),
        {name: arrays[name] for name in columns},
        rarities=arrays["rarities"],
        stretches=tuple(
            Segment(
                int(arrays[f"{number}.first_row"]),
                Index(*parts(f"{number}.atoms", Index)),
                matrix(f"{number}.vectors"),
                arrays[f"{number}.lengths"],
                Index(*parts(f"{number}.holders", Index)),
                partial(Profiles, matrix(f"{number}.weights"), arrays[f"{number}.effort"]),
            )
            for number in range(stretches)
        ),
    )
    calibration = Calibration(Combiner(*parts("combiner", Combiner)), arrays["confidences"], arrays["right"])
    return CombinedRanker(memory, knowledge, calibration)


def _fields(prefix: str, value: Index | Combiner) -> dict[str, Array]:
    return {f"{prefix}.{field.name}": np.asarray(getattr(value, field.name)) for field in fields(value)}
