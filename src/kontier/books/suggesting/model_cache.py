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

_FILE = "model.npz"


@dataclass(frozen=True, slots=True)
class Stamp:
    """What a model was learned from."""

    epoch: int
    premises: int
    revision: int

    def leads_to(self, later: "Stamp") -> bool:
        """Whether the lines that changed since are all that a model with this stamp lacks."""
        return (self.epoch, self.premises) == (
            later.epoch,
            later.premises,
        ) and self.revision <= later.revision


def load(store: Store, now: Stamp, knowledge: Knowledge) -> tuple[Stamp, CombinedRanker] | None:
    """The cached model, unless it is missing, damaged or outdated."""
    try:
        with (store.cache_folder / _FILE).open("rb") as file, np.load(file) as arrays:
            stamp = Stamp(*arrays["stamp"].tolist())
            return (stamp, snapshot.from_arrays(arrays, knowledge)) if stamp.leads_to(now) else None
    except Exception as error:  # a damaged archive fails in many ways, and learning anew mends them all
        logging.getLogger(__name__).debug("The model cache is not usable: %r", error)
        return None


def save(store: Store, stamp: Stamp, ranker: CombinedRanker) -> None:
    """Replace the cached model. Where nothing can be written, the next process simply learns again."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=store.cache_folder) as scratch:
        draft = Path(scratch, _FILE)
        np.savez(
            draft, allow_pickle=False, stamp=np.array(astuple(stamp), np.uint64), **snapshot.to_arrays(ranker)
        )
        draft.chmod(0o600)
        draft.replace(draft.parent.with_name(_FILE))
