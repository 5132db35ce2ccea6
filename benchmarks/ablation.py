"""Run the ablation of Panichi and Lazzeri on folders with invoices.csv, journal.csv, truth.csv.

    python benchmarks/ablation.py DATA/one DATA/two

truth.csv gives the `account` of each `invoice_id` and `line`. The totals are those accounts summed per
invoice. What bounds the work: only the newest 3,000 lines, as many as the paper had; 30 trees in the forest
and 8 in AdaBoost; and 20,000 nodes of A* per invoice, a fortieth of `kontier reconcile --solver astar`.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from folders import Row, books_of, markdown, rows

from kontier.domain.evaluation import ABLATION_LINES, Ablation, AblationSplit, Classifier, Framework


def labelled(folder: Path) -> list[Row]:
    """The invoices' lines with their true accounts."""
    truth = {(row["invoice_id"], int(row["line"])): row["account"] for row in rows(folder, "truth.csv")}
    names = {row["account"]: row["account_name"] for row in rows(folder, "journal.csv")}
    lines, sizes = rows(folder, "invoices.csv"), Counter()
    for row in lines:
        sizes[row["invoice_id"]] += 1
        row["account"] = truth[row["invoice_id"], sizes[row["invoice_id"]]]
        row["account_name"] = names[row["account"]]
    return lines


def show(result: Ablation) -> None:
    """A row per classifier and framework, with both splits side by side."""
    scores = {(score.split, score.classifier, score.framework): score for score in result.scores}
    table = [
        [
            classifier,
            framework,
            *(figure for score in both for figure in (score.accuracy, score.weighted_f1, score.macro_f1)),
            both[0].discarded,
            both[0].labels_right,
        ]
        for classifier in Classifier
        for framework in Framework
        if (AblationSplit.GROUPED, classifier, framework) in scores
        for both in [[scores[split, classifier, framework] for split in AblationSplit]]
    ]
    figures = [
        f"{name}, {split}" for split in AblationSplit for name in ("accuracy", "weighted F1", "macro F1")
    ]
    markdown(
        ["classifier", "labels", *figures, "discarded, grouped", "labels right, grouped"], table, labels=2
    )


def main() -> None:
    """Print a Markdown table per folder."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--newest", type=int, default=ABLATION_LINES, help="lines taken; 0 for all")
    options = parser.parse_args()
    for folder in options.folders:
        start = time.perf_counter()
        with books_of(labelled(folder)) as books:
            result = books.evaluation.ablation(newest=options.newest)
        print(
            f"{folder.name}: {result.lines:,} lines in {result.invoices:,} invoices, of which amounts alone "
            f"label {result.matched:,} lines ({time.perf_counter() - start:.0f} s)\n"
        )
        show(result)


if __name__ == "__main__":
    main()
