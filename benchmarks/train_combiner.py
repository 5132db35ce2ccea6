"""Train the combiner that ships with Kontier, from folders that each hold a history.csv (or .csv.xz).

    python benchmarks/train_combiner.py DATA/one DATA/two DATA/three=DATA/big:10000

`three=big:10000` trains on big's history without its newest 10,000 lines, in place of three's own. No
later.csv is ever trained on. With --held-out nothing is saved: each folder's later.csv is scored with a
combiner that was trained without that folder.
"""

import argparse
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
from folders import books_of, markdown, rows

from kontier import Line
from kontier.domain.accounts import Account
from kontier.domain.knowledge import Knowledge
from kontier.evaluate.metrics import calibration_bins, coverage_at_precision, coverage_curve
from kontier.predict.combined import CombinedRanker
from kontier.predict.combiner import Combiner
from kontier.predict.training import train
from kontier.predict.training_samples import TrainingSet, training_samples
from kontier.store import accounts, lines
from kontier.store.database import Store

SAMPLED_HISTORIES = 100
NEWEST_LINES = 20_000


def read_books(folder: Path, name: str) -> tuple[list[Line], dict[str, Account]]:
    """A table's booked lines in time order and its chart, as an import makes them."""
    with books_of(rows(folder, name)) as books:
        store = Store(books.location)
        with store.reading() as connection:
            history_and_chart = lines.training_lines(connection), accounts.chart(connection)
        store.close()
    return history_and_chart


def draw_samples(argument: str, seed: int) -> TrainingSet:
    """The training samples for one FOLDER or FOLDER=SOURCE:SKIPPED argument."""
    folder, _, substitute = argument.partition("=")
    source, _, skipped = substitute.rpartition(":")
    history, chart = read_books(Path(source or folder), "history.csv")
    history = history[: len(history) - int(skipped or 0)][-NEWEST_LINES:]
    print(f"{source or folder}: {len(history):,} lines up to {history[-1].date}", flush=True)
    return TrainingSet.joined(list(training_samples(history, chart, SAMPLED_HISTORIES, seed)))


def score(folder: Path, combiner: Combiner) -> list[float]:
    """Learn history.csv, and judge the suggestions for later.csv."""
    (history, chart), (later, _) = read_books(folder, "history.csv"), read_books(folder, "later.csv")
    ranker = CombinedRanker.learn(history, Knowledge(chart), combiner=combiner)
    ranked = ranker.rank([replace(line, account="") for line in later], 3, reasons=False)
    hits = np.array(
        [
            [line.account in ranking.accounts[:k] for k in (1, 3)]
            for line, ranking in zip(later, ranked, strict=True)
        ]
    )
    probabilities, right = np.array([ranking.probabilities[0] for ranking in ranked]), hits[:, 0]
    error = sum(
        band.lines * abs(band.right - band.probability) for band in calibration_bins(probabilities, right)
    ) / len(right)
    sure = right[[ranking.sure for ranking in ranked]]
    covered = coverage_at_precision(coverage_curve(probabilities, right), 0.98)
    return [*hits.mean(axis=0), covered, error, len(sure) / len(right), sure.mean() if len(sure) else np.nan]


def main() -> None:
    """Train and save, or report the held-out figures."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--held-out", action="store_true")
    options = parser.parse_args()
    samples_by_argument = {
        argument: draw_samples(argument, seed) for seed, argument in enumerate(options.folders)
    }
    if not options.held_out:
        np.savez(
            str(files("kontier.predict") / "combiner.npz"),
            **train(TrainingSet.joined([*samples_by_argument.values()])).to_arrays(),
        )
        return
    table = []
    for argument in samples_by_argument:
        folder = Path(argument.partition("=")[0])
        combiner = train(
            TrainingSet.joined(
                [samples for other, samples in samples_by_argument.items() if other != argument]
            )
        )
        table.append([folder.name, *map(float, score(folder, combiner))])
    markdown(["", "hits@1", "hits@3", "cover@98", "ece", "sure", "sure right"], table)


if __name__ == "__main__":
    main()
