"""Reading the split purchases that recurring splits are learned from."""

from collections.abc import Collection
from decimal import Decimal

from sqlalchemy import Connection

from kontier.domain.money import infer_vat_rate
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
    rows = [BookedRow(*row) for row in training_splits.mixed_rows(connection, first_id, MAX_ROWS)]
    rates = _journal_rates(connection, {row.invoice_id for row in rows})
    if rates:
        rows = [
            row._replace(vat_rate=rates.get((row.invoice_id, row.account, row.amount), row.vat_rate))
            for row in rows
        ]
    return purchases_in_rows(rows)


def _journal_rates(
    connection: Connection, invoice_ids: Collection[int]
) -> dict[tuple[int, str, Decimal | None], Decimal | None]:
    """By invoice, account and amount, the rate of the VAT that the ledger took out of a row."""
    return {
        (invoice_id, account, net): infer_vat_rate(net, (gross or net) - net)
        for invoice_id, account, net, gross in training_splits.booked_grosses(connection, invoice_ids)
    }


def splits_in_codings(connection: Connection) -> list[SplitPurchase]:
    """The splits that people or the journal gave to single lines."""
    split_lines = training_splits.split_lines(connection, _NEWEST_SPLIT_LINES)
    return list(filter(None, (purchase_of_line(*split_line) for split_line in split_lines)))
