"""Reading the split purchases that recurring splits are learned from."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import starmap
from typing import Any

from sqlalchemy import Connection

from kontier.books.posting.undeducted_parts import net_parts
from kontier.domain.charts import AccountKind, Chart
from kontier.domain.journal import PostingRole
from kontier.domain.money import infer_vat_rate
from kontier.predict.history import History
from kontier.predict.purchases import MAX_ROWS, BookedRow, SplitPurchase, purchase_of_line, purchases_in_rows
from kontier.store import training_splits

_NEWEST_ROWS = 50_000
_NEWEST_SPLIT_LINES = 2000


def splits_in_rows(connection: Connection, history: History, chart: Chart) -> list[SplitPurchase]:
    """The splits that histories and ledgers hold as several rows. No decision adds to them.

    A row of VAT that was not deducted is no part of the net amount.
    """
    if not len(history):
        return []
    first_id = int(history.columns["id"][-_NEWEST_ROWS:].min())
    documents: dict[int, list[BookedRow]] = defaultdict(list)
    for row in starmap(BookedRow, training_splits.mixed_rows(connection, first_id, MAX_ROWS)):
        if not chart.traits(row.account).holds_lost_vat:
            documents[row.invoice_id].append(row)
    postings = defaultdict(list)
    for posting in training_splits.stand_in_postings(connection, documents):
        postings[posting.stand_in_id].append(posting)
    for key, own in postings.items():
        documents[key] = _by_vat_rows(documents[key], own, chart) or _by_gross_amounts(documents[key], own)
    return purchases_in_rows(row for rows in documents.values() for row in rows)


def _by_gross_amounts(rows: Sequence[BookedRow], postings: Sequence[Any]) -> list[BookedRow]:
    """Each row with the rate of the VAT that the ledger took out of it."""
    rates = {
        (posting.account, posting.amount): infer_vat_rate(
            posting.amount, (posting.gross or posting.amount) - posting.amount
        )
        for posting in postings
    }
    return [row._replace(vat_rate=rates.get((row.account, row.amount), row.vat_rate)) for row in rows]


def _by_vat_rows(rows: Sequence[BookedRow], postings: Sequence[Any], chart: Chart) -> list[BookedRow]:
    """The rows with what their entry's input VAT shows of each, or none if it shows no difference.

    A row that deducted nothing keeps its amount, since it may as well have been exempt.
    """
    vat = [
        posting.amount
        for posting in postings
        if posting.role == PostingRole.VAT or chart.traits(posting.account).kind is AccountKind.VAT
    ]
    if not vat or any(chart.traits(posting.account).holds_lost_vat for posting in postings):
        return []
    costs = [row.amount or Decimal(0) for row in rows]
    for rate in filter(None, chart.vat_rates(postings[0].date)):
        if parts := net_parts(costs, sum(vat, Decimal(0)), rate):
            return [
                row._replace(vat_rate=Decimal(0))
                if treatment and not treatment.deductible
                else row._replace(amount=net, vat_rate=rate, treatment=treatment)
                for row, (net, treatment) in zip(rows, parts, strict=True)
            ]
    return []


def splits_in_codings(connection: Connection) -> list[SplitPurchase]:
    """The splits that people or the journal gave to single lines."""
    split_lines = training_splits.split_lines(connection, _NEWEST_SPLIT_LINES)
    return list(filter(None, (purchase_of_line(*split_line) for split_line in split_lines)))
