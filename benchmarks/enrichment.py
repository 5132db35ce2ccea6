"""Run the protocol of Schulze and Dengel on the history.csv of some folders: do topics help, as they found?

    python benchmarks/enrichment.py DATA/one DATA/two

Prints hits@1 per folder, as the mean of its eight runs, and hits@1, 3 and 10 over all folders.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from folders import books_of, markdown, rows

from kontier.domain.evaluation import FULL_LINES, Approach
from kontier.domain.suggestions import Enrichment


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--newest", type=int, default=FULL_LINES, help="lines taken; 0 for all")
    options = parser.parse_args()
    hits = defaultdict(list)
    for folder in options.folders:
        print(folder.name, file=sys.stderr)
        with books_of(rows(folder, "history.csv")) as books:
            comparison = books.evaluation.run(newest=options.newest).comparison
        for score in comparison.scores:
            hits[score.approach, score.enrichment].append(score.hits)
        for score in comparison.shuffled_optimistic:
            hits[score.approach, "full, shuffled (optimistic)"].append(score.hits)
    table = [
        [
            approach,
            topics,
            *(result[1] for result in by_book),
            *(fmean(result[k] for result in by_book) for k in (1, 3, 10)),
        ]
        for approach in Approach
        for (row_approach, topics), by_book in hits.items()
        if row_approach is approach and (approach is not Approach.LAST_ACCOUNT or topics is Enrichment.NONE)
    ]
    names = [folder.name for folder in options.folders]
    markdown(["method", "topics", *names, "hits@1", "hits@3", "hits@10"], table, labels=2)


if __name__ == "__main__":
    main()
