"""Reading the split purchases that recurring splits are learned from."""

from sqlalchemy import Connection

from kontier.predict.history import History
from kontier.predict.purchases import MAX_ROWS, BookedRow, SplitPurchase, purchase_of_line, purchases_in_rows
from kontier.store import training_splits

_NEWEST_ROWS = 50_000
_NEWEST_SPLIT_LINES = 2000


def splits_in_rows(connection: Connection, history: History) -> list[SplitPurchase]:
    """The splits that histories and ledgers hold as several rows. No decision adds to them."""
    if not len(history):
        return []
    first_id = int(history.columns["id"][-_NEWEST_ROWS:].min())
    return purchases_in_rows(map(BookedRow._make, training_splits.mixed_rows(connection, first_id, MAX_ROWS)))


def splits_in_codings(connection: Connection) -> list[SplitPurchase]:
    """The splits that people or the journal gave to single lines."""
    split_lines = training_splits.split_lines(connection, _NEWEST_SPLIT_LINES)
    return list(filter(None, (purchase_of_line(*split_line) for split_line in split_lines)))
