"""The learned model on disk, so that a new process need not learn it again. It can always be deleted."""

import logging
import tempfile
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from kontier.domain.knowledge import Knowledge
from kontier.predict import snapshot
from kontier.predict.combined import CombinedRanker
from kontier.store.database import Store

_FILE_NAME = "model.npz"


@dataclass(frozen=True, slots=True)
class ModelVersion:
    """The state of the books that a model was trained on. `knowledge_key` is a hash of its `Knowledge`."""

    epoch: int
    knowledge_key: int
    revision: int

    def can_update_to(self, later: "ModelVersion") -> bool:
        """Whether adding the lines that changed since brings a model of this version to the later one."""
        same_basis = (self.epoch, self.knowledge_key) == (later.epoch, later.knowledge_key)
        return same_basis and self.revision <= later.revision


def load(
    store: Store, current_version: ModelVersion, knowledge: Knowledge
) -> tuple[ModelVersion, CombinedRanker] | None:
    """The cached model, unless it is missing, damaged or outdated."""
    try:
        with (store.cache_folder / _FILE_NAME).open("rb") as file, np.load(file) as arrays:
            cached_version = ModelVersion(*arrays["stamp"].tolist())
            return (
                (cached_version, snapshot.from_arrays(arrays, knowledge))
                if cached_version.can_update_to(current_version)
                else None
            )
    except Exception as error:  # a damaged archive fails in many ways, and learning anew mends them all
        logging.getLogger(__name__).debug("The model cache is not usable: %r", error)
        return None


def save(store: Store, version: ModelVersion, ranker: CombinedRanker) -> None:
    """Replace the cached model. Where nothing can be written, the next process simply learns again."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=store.cache_folder) as scratch:
        draft = Path(scratch, _FILE_NAME)
        np.savez(
            draft,
            allow_pickle=False,
            stamp=np.array(astuple(version), np.uint64),
            **snapshot.to_arrays(ranker),
        )
        draft.chmod(0o600)
        draft.replace(draft.parent.with_name(_FILE_NAME))
