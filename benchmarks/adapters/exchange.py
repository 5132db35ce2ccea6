"""What every adapter does: read two tables, and print a line of JSON for each row of the second.

    python ADAPTER HISTORY.csv NEW.csv

Each line holds `accounts`, the best first, and a `confidence` that orders the rows from surest to least sure.
"""

import csv
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

TOP = 10
Row = dict[str, str]
Answer = tuple[Sequence[str], float]


def serve(suggest: Callable[[list[Row], list[Row]], Iterable[Answer]]) -> None:
    """Answer for the files on the command line."""
    for accounts, confidence in suggest(*map(_read, sys.argv[1:3])):
        print(json.dumps({"accounts": list(accounts), "confidence": float(confidence)}))


def by_margin(accounts: Any, scores: Any) -> Iterator[Answer]:
    """Answers from a table of scores. Confidence is the lead of the best account over the next."""
    for row in scores:
        row = row if row.ndim else row.repeat(2) * [-1, 1]  # two accounts come with one score
        best = (-row).argsort(kind="stable")[:TOP]
        yield accounts[best].tolist(), row[best[0]] - row[best[1]]


def size(row: Row) -> str:
    """The amount's order of magnitude, in thirds of a power of ten."""
    return str(int(3 * math.log10(abs(float(row["amount"])) + 1)))


def _read(path: str) -> list[Row]:
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
