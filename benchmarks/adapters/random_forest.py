"""As in Panichi and Lazzeri: a random forest on a bag of words, one-hot fields and the amount."""

import re
from collections import Counter
from collections.abc import Iterator

from exchange import Answer, Row, by_margin, serve
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer


def suggest(history: list[Row], new: list[Row]) -> Iterator[Answer]:
    """Learn the history and rank accounts for the new rows, with scikit-learn's defaults on all cores."""
    vectorizer = DictVectorizer()
    known, asked = (
        vectorizer.fit_transform(map(_features, history)),
        vectorizer.transform(map(_features, new)),
    )
    for matrix in (known, asked):
        matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    model = RandomForestClassifier(n_jobs=-1, random_state=0).fit(known, [row["account"] for row in history])
    return by_margin(model.classes_, model.predict_proba(asked))


def _features(row: Row) -> dict[str, float | str]:
    words = Counter(re.findall(r"\w\w+", row["description"].lower()))
    return {
        **words,
        "=supplier": row["supplier"],
        "=area": row["booking_area"],
        "=amount": float(row["amount"]),
    }


if __name__ == "__main__":
    serve(suggest)
