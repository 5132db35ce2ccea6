"""The history with the indexes that evidence is looked up in. It is immutable and grows by segments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import Account
from kontier.domain.suggestions import Path
from kontier.graph.atoms import Atoms, Body, find_atoms
from kontier.graph.codes import Array
from kontier.graph.index import InvertedIndex
from kontier.graph.paths import ColumnarGraph
from kontier.predict import profiles, vectors
from kontier.predict.history import History
from kontier.predict.profiles import Profiles
from kontier.predict.threads import run_in_thread

# The rule bodies that the combiner weighs. Those in one slot share their signal columns. Fields that only
# e-invoices have join the slot of the most similar field, so a combiner trained on tables can weigh them too.
SLOTS: tuple[tuple[Body, ...], ...] = (
    ((Path.SUPPLIER,),),
    ((Path.SUPPLIER, Path.AREA),),
    ((Path.ISSUER_TOPIC,),),
    ((Path.TEXT,),),
    ((Path.PATTERN,),),
    ((Path.SUPPLIER, Path.PATTERN), (Path.SUPPLIER, Path.ARTICLE)),
    ((Path.SUPPLIER, Path.AREA, Path.PATTERN),),
    ((Path.TOPIC,), (Path.ACCOUNT_HINT,)),
    ((Path.SUPPLIER, Path.TOPIC), (Path.SUPPLIER, Path.ACCOUNT_HINT)),
    ((Path.AREA, Path.TOPIC),),
    ((Path.AREA,),),
    ((Path.AREA_TOPIC,),),
    ((Path.AREA, Path.BAND),),
    ((Path.SUPPLIER, Path.BAND), (Path.SUPPLIER, Path.VAT_RATE)),
    ((Path.SUPPLIER, Path.AMOUNT),),
    ((Path.AMOUNT,),),
)
BODIES = tuple(body for slot in SLOTS for body in slot)
SLOT_OF_BODY = np.array([index for index, slot in enumerate(SLOTS) for _ in slot])


class EncodedLines:
    """Lines as atoms and as vector features, computed once for both querying and learning."""

    def __init__(self, graph: ColumnarGraph) -> None:
        self.graph = graph
        self.lines = graph.lines

    @cached_property
    def atoms(self) -> Atoms:
        """The lines' atoms for all `BODIES`."""
        return find_atoms(self.graph, BODIES)

    @cached_property
    def features(self) -> list[csr_array]:
        """The lines' hashed features, one matrix per vector field."""
        return vectors.features(self.graph)


@dataclass(frozen=True, slots=True)
class Segment:
    """The indexes of consecutive lines: by atom, as vectors with their norms, and by vector feature.

    The profile weights that these lines add are slow to train, so a thread trains them; calling `profiles`
    waits for it.
    """

    first_row: int
    atoms: InvertedIndex
    vectors: csr_array
    norms: Array
    lines_by_feature: InvertedIndex
    profiles: Callable[[], Profiles]


@dataclass(frozen=True, kw_only=True)
class HistoryIndex(History):
    """The history with its indexes. `idf` holds each vector feature's inverse document frequency."""

    idf: Array
    segments: tuple[Segment, ...] = ()

    @classmethod
    def empty_for(cls, batches: Sequence[EncodedLines]) -> "HistoryIndex":
        """An index without lines, whose document frequencies come from the lines that will be added."""
        return cls(idf=vectors.inverse_document_frequency([encoded.features for encoded in batches]))

    def plus(self, encoded: EncodedLines, chart: Mapping[str, Account]) -> "HistoryIndex":
        """This index with a new segment for some newer booked lines."""
        if not encoded.lines:
            return self
        extended = self.extended(encoded.graph, chart)
        matrix = vectors.vectors(encoded.features, self.idf)
        labels, accounts = extended.labels[len(self) :], len(extended.accounts)
        learned = run_in_thread(len(labels), lambda: profiles.learn(self.profiles, matrix, labels, accounts))
        segment = Segment(
            len(self),
            InvertedIndex.of(encoded.atoms),
            matrix,
            vectors.norms(matrix),
            _index_by_feature(matrix),
            learned,
        )
        return replace(extended, segments=(*self.segments, segment))

    @property
    def profiles(self) -> list[Profiles]:
        """Each segment's profile weights. Waits for any that are still being trained."""
        return [segment.profiles() for segment in self.segments]


def _index_by_feature(matrix: csr_array) -> InvertedIndex:
    used, compact = vectors.drop_unused_columns(matrix)
    by_feature = compact.tocsc()
    return InvertedIndex(used, by_feature.indptr, by_feature.indices)
