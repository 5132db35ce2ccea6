"""fastText with word pairs and all cores, on the text, supplier, area and the amount's size."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import fasttext
from exchange import TOP, Answer, Row, serve, size


def suggest(history: list[Row], new: list[Row]) -> Iterator[Answer]:
    """Learn the history and rank accounts for the new rows."""
    labels = {
        account: f"__label__{n}" for n, account in enumerate(sorted({row["account"] for row in history}))
    }
    accounts = {label: account for account, label in labels.items()}
    with tempfile.TemporaryDirectory() as scratch:
        examples = Path(scratch, "history.txt")
        examples.write_text("".join(f"{labels[row['account']]} {_text(row)}\n" for row in history), "utf-8")
        epochs = max(50, 500_000 // len(history))  # 50 would leave it untrained on a short history
        model = fasttext.train_supervised(
            str(examples),
            epoch=epochs,
            lr=0.5,
            wordNgrams=2,
            bucket=200_000,
            thread=os.cpu_count(),
            verbose=0,
        )
    for best_labels, chances in zip(*model.predict([_text(row) for row in new], k=TOP), strict=True):
        yield [accounts[label] for label in best_labels], chances[0]


def _text(row: Row) -> str:
    text, supplier, area = (
        re.findall(r"[^\W_]+", row[column].lower()) for column in ("description", "supplier", "booking_area")
    )
    whole = "supplier=" + "_".join(supplier), "area=" + "_".join(area), f"size={size(row)}"
    return " ".join([*whole, *supplier, *area, *text])


if __name__ == "__main__":
    serve(suggest)
