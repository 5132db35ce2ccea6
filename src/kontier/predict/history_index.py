"""The booked lines in the form that evidence is drawn from. It grows by stretches and never changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from kontier.domain.accounts import Account
from kontier.domain.suggestions import Path
from kontier.graph.atoms import Atoms, Body, atoms
from kontier.graph.codes import Array
from kontier.graph.index import Index
from kontier.graph.paths import PathGraph
from kontier.predict import profiles, vectors
from kontier.predict.history import History
from kontier.predict.profiles import Profiles
from kontier.predict.threads import run_in_thread

# The rule bodies that the combiner hears, by the slot that they speak through. Fields that only e-invoices
# have share the slot of their closest kin, so a combiner trained on tables can weigh them too.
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
    """Some lines, prepared once for both asking and learning."""

    def __init__(self, graph: PathGraph) -> None:
        self.graph = graph
        self.lines = graph.lines

    @cached_property
    def atoms(self) -> Atoms:
        return atoms(self.graph, BODIES)

    @cached_property
    def features(self) -> list[csr_array]:
        return vectors.features(self.graph)


@dataclass(frozen=True, slots=True)
class Segment:
    """Consecutive lines: by atom, as vectors, by vector feature, and what they taught the profiles.

    Those take longest, and are learned aside until someone asks for them.
    """

    first_row: int
    atoms: Index
    vectors: csr_array
    lengths: Array
    holders: Index
    profiles: Callable[[], Profiles]


@dataclass(frozen=True, kw_only=True)
class HistoryIndex(History):
    """The history with its indexes. `rarities` weigh the vectors' features."""

    rarities: Array
    stretches: tuple[Segment, ...] = ()

    @classmethod
    def before(cls, coming: Sequence[EncodedLines]) -> "HistoryIndex":
        """A memory without lines, which takes from the coming ones how rare each feature is."""
        return cls(rarities=vectors.rarity([batch.features for batch in coming]))

    def plus(self, batch: EncodedLines, chart: Mapping[str, Account]) -> "HistoryIndex":
        """This memory and some newer booked lines."""
        if not batch.lines:
            return self
        grown = self.extended(batch.graph, chart)
        matrix = vectors.vectors(batch.features, self.rarities)
        labels, accounts = grown.labels[len(self) :], len(grown.accounts)
        learned = run_in_thread(len(labels), lambda: profiles.learn(self.profiles, matrix, labels, accounts))
        stretch = Segment(
            len(self), Index.of(batch.atoms), matrix, vectors.lengths(matrix), _holders(matrix), learned
        )
        return replace(grown, stretches=(*self.stretches, stretch))

    @property
    def profiles(self) -> list[Profiles]:
        return [stretch.profiles() for stretch in self.stretches]


def _holders(matrix: csr_array) -> Index:
    used, compact = vectors.narrowed(matrix)
    by_feature = compact.tocsc()
    return Index(used, by_feature.indptr, by_feature.indices)
