"""A journal in a table."""

from collections.abc import Sequence
from decimal import Decimal

from kontier.domain.journal import JournalEntry, Posting
from kontier.formats.tables.documents import documents, parties
from kontier.formats.tables.table import Table


def read_journal(table: Table, amounts: Sequence[Decimal | None]) -> tuple[JournalEntry, ...]:
    """One entry per document, with every row as it stands."""
    accounts, texts, areas, keys, centres = map(
        table.texts, ("account", "description", "booking_area", "tax_key", "cost_centre")
    )
    postings = [
        Posting(
            accounts[row],
            amount or Decimal(0),
            text=texts[row],
            area=areas[row],
            tax_key=keys[row],
            cost_centre=centres[row],
            row=table.numbers[row],
        )
        for row, amount in enumerate(amounts)
    ]
    return tuple(
        JournalEntry(each.number, each.date, each.supplier, tuple(postings[row] for row in each.rows))
        for each in documents(table.texts("invoice_id"), table.dates("date"), parties(table))
    )
