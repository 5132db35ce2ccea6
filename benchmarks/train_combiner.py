"""Train the combiner that ships with Kontier, from folders that each hold a history.csv (or .csv.xz).

    python benchmarks/train_combiner.py DATA/one DATA/two DATA/three=DATA/big:10000

`three=big:10000` trains on big's history without its newest 10,000 lines, in place of three's own. No
later.csv is ever trained on. With --held-out nothing is saved: each folder's later.csv is scored with a
combiner that was trained without that folder.
"""

import argparse
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from folders import books_of, markdown, rows

from kontier import Line
from kontier.domain.accounts import Account
from kontier.domain.knowledge import Knowledge
from kontier.evaluate.figures import bands, coverage, thresholds
from kontier.predict.combined import CombinedRanker
from kontier.predict.combiner import Combiner
from kontier.predict.training import train
from kontier.predict.training_samples import TrainingSet, training_samples
from kontier.store import accounts, lines
from kontier.store.database import Store

EPISODES = 100
NEWEST_LINES = 20_000


def ledger(folder: Path, name: str) -> tuple[list[Line], dict[str, Account]]:
    """A table's booked lines in time order and its chart, as an import makes them."""
    with books_of(rows(folder, name)) as books:
        store = Store(books.location)
        with store.reading() as connection:
            found = lines.training_lines(connection), accounts.chart(connection)
        store.close()
    return found


def exercises(given: str, seed: int) -> TrainingSet:
    """The exercises that one argument stands for."""
    folder, _, stand_in = given.partition("=")
    source, _, skipped = stand_in.rpartition(":")
    history, chart = ledger(Path(source or folder), "history.csv")
    history = history[: len(history) - int(skipped or 0)][-NEWEST_LINES:]
    print(f"{source or folder}: {len(history):,} lines up to {history[-1].date}", flush=True)
    return TrainingSet.joined(list(training_samples(history, chart, EPISODES, seed)))


def score(folder: Path, combiner: Combiner) -> list[float]:
    """Learn history.csv, and judge the suggestions for later.csv."""
    (history, chart), (later, _) = ledger(folder, "history.csv"), ledger(folder, "later.csv")
    ranker = CombinedRanker.learn(history, Knowledge(chart), combiner=combiner)
    ranked = ranker.rank([replace(line, account="") for line in later], 3, reasons=False)
    hits = np.array(
        [
            [line.account in each.accounts[:k] for k in (1, 3)]
            for line, each in zip(later, ranked, strict=True)
        ]
    )
    chances, right = np.array([each.probabilities[0] for each in ranked]), hits[:, 0]
    error = sum(band.lines * abs(band.right - band.probability) for band in bands(chances, right)) / len(
        right
    )
    sure = right[[each.sure for each in ranked]]
    covered = coverage(thresholds(chances, right), 0.98)
    return [*hits.mean(axis=0), covered, error, len(sure) / len(right), sure.mean() if len(sure) else np.nan]


def main() -> None:
    """Train and save, or report the held-out figures."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    drawn = {given: exercises(given, seed) for seed, given in enumerate(options.folders)}
    if not options.held_out:
        np.savez(
            str(files("kontier.predict") / "combiner.npz"),
            **asdict(train(TrainingSet.joined([*drawn.values()]))),
        )
        return
    table = []
    for given in drawn:
        folder = Path(given.partition("=")[0])
        combiner = train(TrainingSet.joined([each for other, each in drawn.items() if other != given]))
        table.append([folder.name, *map(float, score(folder, combiner))])
    markdown(["", "hits@1", "hits@3", "cover@98", "ece", "sure", "sure right"], table)


if __name__ == "__main__":
    main()
