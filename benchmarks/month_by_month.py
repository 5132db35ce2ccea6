"""Import real ledgers month by month, and count the documents that are doubted and the lines that are lost.

python benchmarks/month_by_month.py DATA/books/*
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from folders import Row, as_csv, markdown, rows

from kontier import Books, Source

DUPLICATE_FLAGS = {"possible_duplicate", "possible_overlap", "correction", "corrected"}
WAYS = {
    "history": ((), False),
    "open": (("account", "account_name"), False),
    "open, no numbers": (("account", "account_name", "invoice_id"), False),
    "open, then booked": (("account", "account_name"), True),
}
"""The columns that are left out, and whether the ledger's export of each month follows a month later."""


def months(folder: Path) -> list[list[Row]]:
    """A ledger's rows by month, in time order."""
    by_month = defaultdict(list)
    for row in rows(folder, "history.csv") + rows(folder, "later.csv"):
        by_month[row["date"][:7]].append(row)
    return [by_month[month] for month in sorted(by_month)]


def as_file(month: list[Row], without: tuple[str, ...] = ()) -> Source:
    """A month's rows as a table without some columns."""
    table = [{name: cell for name, cell in row.items() if name not in without} for row in month]
    return Source(f"{month[0]['date'][:7]}.csv", as_csv(table))


def measure(ledger: list[list[Row]], without: tuple[str, ...], booked_later: bool) -> str:
    """The share of documents that were ever doubted, and the difference in lines."""
    doubted = set()
    with tempfile.TemporaryDirectory() as folder, Books(Path(folder, "books")) as books:
        for index, month in enumerate(ledger):
            files = [
                as_file(month, without),
                *([as_file(ledger[index - 1])] if booked_later and index else []),
            ]
            for file in files:
                if books.imports.add(file).files[0].warnings:
                    held = books.entries.list("held").items
                    doubted |= {
                        one.stored.id
                        for one in held
                        if DUPLICATE_FLAGS & {flag.code for flag in one.entry.flags}
                    }
        questions = sum(len(overlap.rows) for overlap in books.matches.overlaps())
        all_rows = [row for month in ledger for row in month]
        difference = books.lines.find(limit=1).total - len(all_rows)
    documents = len(all_rows) if "invoice_id" in without else len({row["invoice_id"] for row in all_rows})
    return f"{(len(doubted) + questions) / documents:.2%}, {difference:+}"


def main() -> None:
    """Print the share doubted and the lines gained or lost, for each ledger and way of importing it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--way", choices=WAYS, action="append")
    arguments = parser.parse_args()
    ways = arguments.way or list(WAYS)
    ledgers = {folder.name: months(folder) for folder in arguments.folders}
    table = [
        [name, len(ledger), *(measure(ledger, *WAYS[way]) for way in ways)]
        for name, ledger in ledgers.items()
    ]
    markdown(["ledger", "months", *ways], table)


if __name__ == "__main__":
    main()
