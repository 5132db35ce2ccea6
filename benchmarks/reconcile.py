"""Time the solvers on the paper's unsolved example, and score them on ledgers with known accounts.

    python benchmarks/reconcile.py [FOLDER...] [--solver default --solver astar]

Each folder holds invoices.csv, journal.csv and truth.csv (invoice_id, line, account). Seconds are those of
the commands, both imports included. Shares count the lines of invoices with several accounts.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from kontier.reconcile.astar import astar
from kontier.reconcile.solver import solve

LINES, ACCOUNTS, WRONG = 34, 4, 4


def papers_example(seed: int) -> tuple[list[int], list[int], np.ndarray, np.ndarray]:
    """A synthetic invoice of the paper's size: amounts, totals, pseudo-labels and true accounts."""
    random = np.random.default_rng(seed)
    amounts = random.lognormal(8.5, 1.2, LINES).astype(int) + 1
    truth = random.permutation(np.arange(LINES) % ACCOUNTS)
    labels, wrong = truth.copy(), random.choice(LINES, WRONG, replace=False)
    labels[wrong] = (labels[wrong] + random.integers(1, ACCOUNTS, WRONG)) % ACCOUNTS
    return (
        amounts.tolist(),
        [int(amounts[truth == account].sum()) for account in range(ACCOUNTS)],
        labels,
        truth,
    )


def time_example(solver: str, invoices: int) -> None:
    """Print the median time per invoice, and how often the true assignment came back."""
    seconds, recovered = [], 0
    for seed in range(invoices):
        amounts, totals, labels, truth = papers_example(seed)
        odds = np.where(labels[:, None] == np.arange(ACCOUNTS), LINES - WRONG, WRONG / (ACCOUNTS - 1))
        start = time.perf_counter()
        assignment = (
            astar(amounts, totals, labels.tolist())
            if solver == "astar"
            else solve(amounts, totals, odds).assignment
        )
        seconds.append(time.perf_counter() - start)
        recovered += np.array_equal(assignment, truth)
    print(f"{solver:8} median {np.median(seconds) * 1000:6.1f} ms, {recovered} of {invoices} recovered")


def score(folder: Path, solver: str) -> dict[str, float]:
    """Run the commands on one ledger, and compare their answer with the truth."""
    with (folder / "truth.csv").open(newline="", encoding="utf-8") as file:
        truth = {(row["invoice_id"], int(row["line"])): row["account"] for row in csv.DictReader(file)}
    accounts = defaultdict(set)
    for (invoice, _), account in truth.items():
        accounts[invoice].add(account)
    commands = [
        ["import", str(folder / "invoices.csv")],
        ["import", str(folder / "journal.csv"), "--as", "journal"],
        ["reconcile", "--solver", solver, "--format", "jsonl"],
    ]
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        for command in commands:
            words = [sys.executable, "-m", "kontier", *command, "--books", str(Path(scratch, "books"))]
            output = subprocess.run(words, capture_output=True, check=True).stdout
        seconds = time.perf_counter() - start
    findings = [
        finding for finding in map(json.loads, output.splitlines()) if len(accounts[finding["invoice"]]) > 1
    ]
    right = np.array(
        [finding["account"] == truth[finding["invoice"], finding["line"]] for finding in findings]
    )
    status, chance = (np.array([finding[name] for finding in findings]) for name in ("status", "probability"))
    kept = np.isin(status, ["certain", "likely"])
    return {
        "discarded": 1 - kept.mean(),
        "kept right": right[kept].mean(),
        "all right": right.mean(),
        "ece": np.abs(np.bincount(np.minimum(chance * 10, 9).astype(int), right - chance)).sum() / len(right),
        "certain": np.mean(status == "certain"),
        "certain wrong": np.sum((status == "certain") & ~right),
        "seconds": seconds,
    }


def main() -> None:
    """Run what the command line asks for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--solver", action="append", choices=["default", "astar"], help="default: both")
    parser.add_argument("--invoices", type=int, default=100, help="how many of the paper's example")
    options = parser.parse_args()
    solvers = options.solver or ["default", "astar"]
    print(f"Synthetic invoices of {LINES} lines and {ACCOUNTS} accounts, with {WRONG} wrong pseudo-labels")
    for solver in solvers:
        time_example(solver, options.invoices)
    for folder in options.folders:
        for solver in solvers:
            figures = ", ".join(f"{name} {value:.4g}" for name, value in score(folder, solver).items())
            print(f"{folder.name}, {solver}: {figures}", flush=True)


if __name__ == "__main__":
    main()
