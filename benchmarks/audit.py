"""Measure `kontier audit` by planting wrong accounts in the history.csv of some folders.

    python benchmarks/audit.py DATA/one DATA/two

One line in fifty gets a wrong account, of three kinds in turn: any account of the books, the account of a
random other line, or another account that its supplier has. The ledgers' own mistakes count as false alarms,
so the true precision is no lower than the one printed.
"""

import argparse
import random
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from folders import Row, books_of, markdown, rows

from kontier.domain.audit import SUSPICION

KINDS = ("any account", "a usual account", "the supplier's other")
FIRST = 20


def plant(history: list[Row], share: float, seed: int) -> dict[tuple[str, int], tuple[str, str]]:
    """Change some rows. Returns the kind of mistake and the true account, by invoice and position."""
    chance, names = random.Random(seed), {row["account"]: row["account_name"] for row in history}
    usual, by_supplier, sizes = [row["account"] for row in history], defaultdict(list), defaultdict(int)
    for row in history:
        by_supplier[row["supplier"]].append(row["account"])
    planted = {}
    for row in history:
        sizes[row["invoice_id"]] += 1
        if chance.random() < share:
            kind = len(planted) % len(KINDS)
            choices = list(names), usual, by_supplier[row["supplier"]]
            if wrong := [account for account in choices[kind] if account != row["account"]]:
                planted[row["invoice_id"], sizes[row["invoice_id"]]] = KINDS[kind], row["account"]
                row["account"] = chance.choice(wrong)
                row["account_name"] = names[row["account"]]
    return planted


def measure(history: list[Row], share: float, seed: int, suspicion: float) -> dict[str, float]:
    """Audit one ledger with planted mistakes."""
    planted = plant(history, share, seed)
    with books_of(history) as books:
        findings = books.evaluation.audit(newest=0, suspicion=suspicion).findings
    suggested = {(finding.line.invoice, finding.line.position): finding.account for finding in findings}
    hits = [key in planted for key in suggested]
    return {
        "listed": len(hits) / len(history),
        "precision": fmean(hits or [0]),
        f"of the first {FIRST}": fmean(hits[:FIRST] or [0]),
        "recall": sum(hits) / len(planted),
        **{
            kind: fmean([key in suggested for key, (its, _) in planted.items() if its == kind] or [0])
            for kind in KINDS
        },
        "true account named": fmean(
            [suggested[key] == planted[key][1] for key in planted if key in suggested] or [0]
        ),
    }


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--newest", type=int, default=0, help="lines of history kept; 0 for all")
    parser.add_argument("--share", type=float, default=0.02, help="of the lines that get a wrong account")
    parser.add_argument("--suspicion", type=float, default=SUSPICION)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    table = {}
    for folder in options.folders:
        print(folder.name, file=sys.stderr)
        history = rows(folder, "history.csv")[-options.newest :]
        table[folder.name] = measure(history, options.share, options.seed, options.suspicion)
    names = list(table[options.folders[0].name])
    table["mean"] = {name: fmean(row[name] for row in table.values()) for name in names}
    markdown(["", *names], ([book, *row.values()] for book, row in table.items()))


if __name__ == "__main__":
    main()
