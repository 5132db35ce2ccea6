"""The classifiers of Panichi and Lazzeri (sections 5.1 and 5.2), and Kontier's own."""

import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from kontier.domain.evaluation import Classifier
from kontier.domain.knowledge import Knowledge
from kontier.domain.lines import Line
from kontier.evaluate.point_in_time import knowledge_as_of
from kontier.graph.codes import Array
from kontier.predict.combined import CombinedRanker

_WORD = re.compile(r"\w\w+")
_UNSEEN_ODDS = 1e-6

# The ensembles are small, since an ablation trains each classifier 42 times. AdaBoost's usual stumps
# cannot tell more than a few accounts apart, so it boosts larger trees.
_ESTIMATORS: dict[Classifier, Callable[[], Any]] = {
    Classifier.SVM: lambda: LinearSVC(tol=1e-2, dual=True, max_iter=200, random_state=0),
    Classifier.NAIVE_BAYES: lambda: MultinomialNB(alpha=0.01),
    Classifier.DECISION_TREE: lambda: DecisionTreeClassifier(random_state=0),
    Classifier.RANDOM_FOREST: lambda: RandomForestClassifier(30, random_state=0),
    Classifier.ADABOOST: lambda: AdaBoostClassifier(
        DecisionTreeClassifier(max_leaf_nodes=256), n_estimators=8, random_state=0
    ),
}


class TrainedClassifier(Protocol):
    """A classifier that has learned some booked lines."""

    def predict(self, lines: Sequence[Line]) -> list[str]:
        """Each line's likeliest account, or an empty text if none was learned."""
        ...

    def odds(self, lines: Sequence[Line], among: Sequence[Sequence[str]]) -> list[Array]:
        """Each line's odds for the accounts that `among` lists for it."""
        ...


def train(classifier: Classifier, lines: Sequence[Line], knowledge: Knowledge) -> TrainedClassifier:
    """Train a classifier on booked lines, given in time order."""
    return (
        _KontierModel(lines, knowledge)
        if classifier is Classifier.KONTIER
        else _BagOfWordsModel(classifier, lines)
    )


class _KontierModel:
    """Kontier's combined ranker as a classifier."""

    def __init__(self, lines: Sequence[Line], knowledge: Knowledge) -> None:
        self._ranker = CombinedRanker.learn(lines, knowledge_as_of(lines, knowledge), replay=False)

    def predict(self, lines: Sequence[Line]) -> list[str]:
        return ["".join(ranked.accounts) for ranked in self._ranker.rank(lines, 1, False)]

    def odds(self, lines: Sequence[Line], among: Sequence[Sequence[str]]) -> list[Array]:
        return self._ranker.odds(lines, among)


class _BagOfWordsModel:
    """A scikit-learn estimator on a line's words and other fields."""

    def __init__(self, classifier: Classifier, lines: Sequence[Line]) -> None:
        lines = lines or [Line()]
        accounts = [line.account for line in lines]
        self._vectorizer = DictVectorizer(dtype=np.float32).fit(map(_features, lines))
        self._estimator = _ESTIMATORS[classifier]() if len(set(accounts)) > 1 else DummyClassifier()
        with warnings.catch_warnings(action="ignore"):  # of rare accounts and bounded effort, both expected
            self._estimator.fit(self._matrix(lines), accounts)

    def predict(self, lines: Sequence[Line]) -> list[str]:
        return list(self._estimator.predict(self._matrix(lines)).tolist()) if lines else []

    def odds(self, lines: Sequence[Line], among: Sequence[Sequence[str]]) -> list[Array]:
        if isinstance(self._estimator, LinearSVC):
            margins = self._estimator.decision_function(self._matrix(lines))
            chances = softmax(margins if margins.ndim > 1 else np.column_stack([-margins, margins]), axis=1)
        else:
            chances = self._estimator.predict_proba(self._matrix(lines))
        rows = (dict(zip(self._estimator.classes_, row, strict=True)) for row in chances)
        return [
            np.array([row.get(account, 0) + _UNSEEN_ODDS for account in accounts])
            for row, accounts in zip(rows, among, strict=True)
        ]

    def _matrix(self, lines: Sequence[Line]) -> csr_array:
        matrix = self._vectorizer.transform(map(_features, lines))
        parts = (
            matrix.data,
            matrix.indices.astype(np.int32),
            matrix.indptr.astype(np.int32),
        )  # as the trees need
        return csr_array(parts, shape=matrix.shape)


def _features(line: Line) -> dict[str, float | str]:
    """A line's features. Texts become one-hot columns; numbers are about 1 and never negative."""
    amount = float(line.amount or 0)
    return {
        **Counter(f"word {word}" for word in _WORD.findall(line.description.casefold())),
        "supplier": line.supplier,
        "area": line.area,
        "payment method": line.payment_method,
        "size": math.log1p(abs(amount)) / 10,
        "credit": float(amount < 0),
        "vat rate": abs(float(line.vat_rate or 0)) / 20,
    }
