"""Training the predictor, and keeping it up to date with the books."""

import threading
from dataclasses import replace
from operator import mul

from sqlalchemy import Connection

from kontier.books.posting.client_chart import load_chart
from kontier.books.posting.profile_inference import load_profile
from kontier.books.suggesting import model_cache
from kontier.books.suggesting.booked_splits import splits_in_codings, splits_in_rows
from kontier.books.suggesting.model_cache import ModelVersion
from kontier.books.suggesting.purchase_accounts import PurchaseAccounts
from kontier.books.versioned_cache import VersionedCache
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Origin
from kontier.domain.profile import ClientProfile
from kontier.domain.progress import Progress, ProgressStep, silent
from kontier.domain.suggestions import Enrichment, Method
from kontier.predict.combined import CombinedRanker
from kontier.predict.history import FORGOTTEN
from kontier.predict.predictor import Predictor
from kontier.predict.purchases import SplitPurchase
from kontier.predict.ranking import Ranker
from kontier.predict.snapshot import cache_key
from kontier.store import lines
from kontier.store.accounts import chart
from kontier.store.database import Store
from kontier.store.knowledge import knowledge as load_knowledge
from kontier.store.state import Version, version
from kontier.store.training_checksum import checksum

_RETRAIN_SHARE, _RETRAIN_LINES = 0.05, 2000
"""Once decisions have added this share or this many lines, the history is learned and calibrated anew."""
_MIN_LINES_FOR_DISK_CACHE = 1000
_DEFAULT_VARIANT = Method.COMBINED, Enrichment.FULL


class PredictorCache:
    """Hands out a predictor that knows every decision made so far, by any process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._version: Version | None = None
        self._predictors: dict[tuple[Method, Enrichment], Predictor] = {}
        self._model: tuple[ModelVersion, CombinedRanker] | None = None
        self._learned_lines = 0
        self._splits_in_rows: list[SplitPurchase] = []
        self._client: VersionedCache[tuple[ClientProfile, PurchaseAccounts]] = VersionedCache()

    def predictor(
        self,
        method: Method = Method.COMBINED,
        enrich: Enrichment = Enrichment.FULL,
        progress: Progress = silent,
    ) -> Predictor:
        """The predictor for the books as they stand."""
        with self._lock, self._store.reading() as connection:
            now = version(connection)
            if now != self._version:
                if self._version and self._version.identity != now.identity:
                    self._model = None
                self._version, self._predictors = now, {}
            if (method, enrich) not in self._predictors:
                self._predictors[method, enrich] = self._learn(connection, now, method, enrich, progress)
            return self._predictors[method, enrich]

    def client(self, connection: Connection) -> tuple[ClientProfile, PurchaseAccounts]:
        """The client's profile and its accounts by kind, as this connection sees the books."""

        def load() -> tuple[ClientProfile, PurchaseAccounts]:
            profile = load_profile(connection)
            return profile, PurchaseAccounts(connection, chart(connection), load_chart(connection, profile))

        return self._client.get(version(connection), load)

    def _learn(
        self, connection: Connection, now: Version, method: Method, enrich: Enrichment, progress: Progress
    ) -> Predictor:
        knowledge = load_knowledge(connection)
        for_ranking = replace(knowledge, chart=self.client(connection)[1].suggestible())
        ranker: Ranker
        if (method, enrich) == _DEFAULT_VARIANT:
            ranker = self._combined_ranker(connection, now, for_ranking, progress)
            in_rows = self._splits_in_rows
        else:
            progress(ProgressStep.LEARNING, 0, 0)
            ranker = Predictor.learn(lines.training_lines(connection), for_ranking, method, enrich).ranker
            in_rows = splits_in_rows(connection, ranker.history, self.client(connection)[1].chart)
        return Predictor(ranker, knowledge, [*in_rows, *splits_in_codings(connection)])

    def _combined_ranker(
        self, connection: Connection, now: Version, knowledge: Knowledge, progress: Progress
    ) -> CombinedRanker:
        """The default ranker: updated from memory or from disk if possible, or else trained anew."""
        model_version = ModelVersion(now.epoch, cache_key(knowledge), now.revision)
        in_memory = self._model and self._model[0].can_update_to(model_version)
        if self._model and in_memory:
            ranker = self._updated_ranker(connection, *self._model, knowledge)
        elif cached := model_cache.load(self._store, model_version, knowledge):
            self._learned_lines = len(cached[1].settled)
            ranker = self._updated_ranker(connection, *cached, knowledge)
            # An older copy of the file may have been put in the books' place and worked on since.
            ranker = ranker if ranker and _checksum(ranker) == checksum(connection) else None
        else:
            ranker = None
        only_decided = in_memory and ranker is not None
        if ranker is None:
            self._model = None  # frees its memory first
            progress(ProgressStep.LEARNING, 0, 0)
            ranker = CombinedRanker.learn(lines.training_lines(connection), knowledge)
            self._learned_lines = len(ranker.settled)
            if self._learned_lines >= _MIN_LINES_FOR_DISK_CACHE:
                model_cache.save(self._store, model_version, ranker)
        if not only_decided:
            self._splits_in_rows = splits_in_rows(
                connection, ranker.settled, self.client(connection)[1].chart
            )
        self._model = model_version, ranker
        return ranker

    def _updated_ranker(
        self, connection: Connection, since: ModelVersion, ranker: CombinedRanker, knowledge: Knowledge
    ) -> CombinedRanker | None:
        """The ranker with the decisions made since, or None where the history has changed too much."""
        changed = lines.changed_since(connection, since.revision)
        booked = [line for line in changed if line.account]
        size = len(ranker.settled) + len(ranker.fresh) + len(booked)
        if size > self._learned_lines + min(self._learned_lines * _RETRAIN_SHARE, _RETRAIN_LINES) or any(
            line.origin is not Origin.DECISION for line in booked
        ):
            return None
        return replace(ranker.with_lines(changed), knowledge=knowledge)


def _checksum(ranker: CombinedRanker) -> tuple[int, int]:
    """The checksum of a ranker's training lines, to compare with `store.learned.checksum`."""
    columns, counted = ranker.settled.columns, ranker.settled.labels != FORGOTTEN
    ids = [*columns["id"][counted].tolist(), *(line.id for line in ranker.fresh)]
    revisions = [*columns["revision"][counted].tolist(), *(line.revision for line in ranker.fresh)]
    return len(ids), sum(map(mul, ids, revisions))
