"""smart_importer's PredictPostings as it comes: it reads the text, the supplier and the day of the month."""

import datetime
from collections.abc import Iterator

from beancount.core.data import EMPTY_SET, Open, Posting, Transaction
from exchange import TOP, Answer, Row, serve
from smart_importer import PredictPostings

_PAYABLE = "Liabilities:Payable"


def suggest(history: list[Row], new: list[Row]) -> Iterator[Answer]:
    """Train through its hook. It names only one account, so the ranking is read from its model."""
    names = {
        account: f"Expenses:A{n}" for n, account in enumerate(sorted({row["account"] for row in history}))
    }
    accounts = {name: account for account, name in names.items()}
    opened = [Open({"lineno": 0}, datetime.date.min, name, [], None) for name in (_PAYABLE, *accounts)]
    booked = [_transaction(row, names[row["account"]]) for row in history]
    asked, predictor = [_transaction(row) for row in new], PredictPostings()
    predictor.hook([("new", [], _PAYABLE, None)], [*opened, *booked])
    labels = [accounts[targets.split()[0]] for targets in predictor.pipeline.classes_]
    for scores in predictor.pipeline.decision_function(asked):
        scores = scores if scores.ndim else scores.repeat(2) * [-1, 1]
        yield [labels[place] for place in (-scores).argsort()[:TOP]], scores.max()


def _transaction(row: Row, *accounts: str) -> Transaction:
    postings = [Posting(account, None, None, None, None, None) for account in (_PAYABLE, *accounts)]
    day, texts = datetime.date.fromisoformat(row["date"]), (row["supplier"], row["description"])
    return Transaction({"lineno": 0}, day, "*", *texts, EMPTY_SET, EMPTY_SET, postings)


if __name__ == "__main__":
    serve(suggest)
