"""A linear SVM on TF-IDF of the text's letters and words, the supplier, the area and the amount's size."""

from collections.abc import Iterator
from operator import itemgetter

from exchange import Answer, Row, by_margin, serve, size
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion
from sklearn.svm import LinearSVC


def suggest(history: list[Row], new: list[Row]) -> Iterator[Answer]:
    """Learn the history and rank accounts for the new rows."""

    def text(row: Row) -> str:
        return f"{row['description'].lower()} __"  # a vocabulary must not be empty

    def name(row: Row) -> str:
        return row["supplier"].lower()

    def category(read):
        return {"analyzer": lambda row: [read(row)]}

    parts = {
        "letters": (1.0, {"preprocessor": text, "analyzer": "char_wb", "ngram_range": (3, 4)}),
        "words": (0.7, {"preprocessor": text, "ngram_range": (1, 2)}),
        "name": (0.5, {"preprocessor": name, "ngram_range": (1, 2)}),
        "supplier": (0.5, category(itemgetter("supplier"))),
        "area": (0.6, category(itemgetter("booking_area"))),
        "size": (0.3, category(size)),
    }
    features = FeatureUnion(
        [(key, TfidfVectorizer(sublinear_tf=True, **options)) for key, (_, options) in parts.items()],
        transformer_weights={key: weight for key, (weight, _) in parts.items()},
    )
    model = LinearSVC(C=0.5, tol=0.01, random_state=0)
    model.fit(features.fit_transform(history), [row["account"] for row in history])
    return by_margin(model.classes_, model.decision_function(features.transform(new)))


if __name__ == "__main__":
    serve(suggest)
